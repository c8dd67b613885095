"""A request's values from the command line: references or files, and YAML or JSON in a file or in place."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import orjson
import yaml

from sepset.analyses import catalog
from sepset.shapes import Shape, Shapes

# Outside its requests, all that a batch or a schedule holds is text.
_WORK: Shape = {"type": "string"}


def is_file(text: str) -> bool:
    """A bare word is a stored name even if a file has that name; write `./word` for the file."""
    return os.sep in text or ("." in text and os.path.isfile(text))  # noqa: PTH113


def structured(text: str, shapes: Shapes, shape: Shape) -> Any:
    """Read YAML or JSON from the file `text`, from standard input for `-`, or from `text` itself.

    YAML alone would turn the states `yes` and `01` into a boolean and a number, so `shape` says what each value is.
    """
    in_place = text.lstrip().startswith(("{", "["))
    source = text.encode() if in_place else _contents(text)
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(source)
    try:
        document = yaml.compose(source, yaml.BaseLoader)
    except yaml.YAMLError as error:
        reason = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        raise click.UsageError(f"{'The value' if in_place else text} is neither JSON nor YAML: {reason}") from None
    if document is None:
        raise click.UsageError(f"{text} is empty.")
    return _value(document, shapes, shape)


def request_in(text: str) -> dict[str, Any]:
    """Read a batch or a schedule. Wherever it names an `analysis`, its `request` has that one's shape."""
    definitions = catalog().values()
    shapes = Shapes(definition.request_schema for definition in definitions)
    request = structured(text, shapes, _WORK)
    if not isinstance(request, dict):
        raise click.UsageError(f"{text} must hold an object, with a name for each value.")
    return request


def contract_in(text: str) -> Any:
    request = catalog()["check"].request_schema
    shapes = Shapes([request])
    return structured(text, shapes, shapes.named[request.__name__]["properties"]["contract"])


def scalar(text: str, choices: list[Shape]) -> Any:
    """Keep `text` as it is if text will do, and otherwise read it as the number or boolean that is wanted."""
    kinds = {choice.get("type") for choice in choices}
    if "string" in kinds:
        return text
    for parse in (int, float):
        with suppress(ValueError):
            return parse(text)
    return {"true": True, "false": False, "null": None}.get(text.lower(), text)


def _contents(file: str) -> bytes:
    return sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()


def _value(node: yaml.Node, shapes: Shapes, shape: Shape) -> Any:
    choices = shapes.choices(shape)
    if isinstance(node, yaml.ScalarNode):
        return node.value if node.style else scalar(node.value, choices)
    wanted = "array" if isinstance(node, yaml.SequenceNode) else "object"
    own = next((choice for choice in choices if choice.get("type") == wanted), {})
    if wanted == "array":
        return [_value(item, shapes, own.get("items", _WORK if shape is _WORK else {})) for item in node.value]
    members: dict[str, Any] = {}
    if not own.keys() & {"properties", "additionalProperties"}:
        own = _shape_of_work(node) if shape is _WORK else {}
    for key, member in node.value:
        if not isinstance(key, yaml.ScalarNode) or key.value in members:
            raise click.UsageError(f"The key on line {key.start_mark.line + 1} must be text, and occur once.")
        inner = own.get("properties", {}).get(key.value) or own.get("additionalProperties")
        members[key.value] = _value(member, shapes, inner if isinstance(inner, dict) else {})
    return members


def _shape_of_work(node: yaml.Node) -> Shape:
    named = next((str(member.value) for key, member in node.value if key.value == "analysis"), "")
    known = {"request": {"$ref": catalog()[named].request_schema.__name__}} if named in catalog() else {}
    return {"properties": known, "additionalProperties": _WORK}
