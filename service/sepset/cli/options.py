"""An analysis's request as a command line: an argument or an option for each field, by the field's shape."""

import csv
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from sepset.catalog import Entry, Shape, choices_of
from sepset.cli.scalars import scalar
from sepset.cli.values import is_file, structured
from sepset_core.uploads import decoded

_SCALARS = {"string", "number", "integer"}
_TYPES: dict[str, "click.ParamType[Any]"] = {"string": click.STRING, "number": click.FLOAT, "integer": click.INT}


def parameters_for(entry: Entry) -> list[click.Parameter]:
    """Models and datasets are arguments, and so is a list that is marked, or alone required. The rest are options."""
    request = entry.request
    # As with any diff, the older model comes first; and a model comes before a dataset.
    references = sorted(entry.references, key=lambda name: (name != "against", entry.references[name] == "dataset"))
    readers: dict[str, Callable[[str], Any]] = {"model": _model, "dataset": _dataset}
    parameters: list[click.Parameter] = [
        click.Argument([name], callback=_converting(readers[entry.references[name]])) for name in references
    ]
    required = [name for name in request.get("required", ()) if name not in references]
    for name, shape in request["properties"].items():
        if shape.get("x-argument") or (required == [name] and shape.get("type") == "array"):
            parameters.append(click.Argument([name], nargs=-1, required=name in required, callback=_converting(_lines)))
        elif name not in references:
            parameters.append(_option(name, shape, name in required))
    return parameters


def _option(name: str, shape: Shape, required: bool) -> click.Option:
    flag, choices = f"--{name.replace('_', '-')}", choices_of(shape)
    form = choices[0]
    default = f"  [default: {shape['default']}]" if shape.get("default") not in (None, [], {}) else ""
    words = shape.get("description") or form.get("description", "")
    common: dict[str, Any] = {"help": words.replace("`", "") + default, "required": required}
    inner = form.get("items") or form.get("additionalProperties")
    items = choices_of(inner) if isinstance(inner, dict) else [{}]
    item_kinds = {item.get("type") for item in items}
    if any(choice.get("title") == "ModelDocument" for choice in choices):
        return click.Option([flag], metavar="MODEL", callback=_converting(_model), **common)
    if form.get("type") == "boolean":
        return click.Option([f"{flag}/--no-{flag[2:]}"], default=None, **common)
    if form.get("type") in _SCALARS:
        kind = click.Choice(form["enum"]) if "enum" in form else _TYPES[form["type"]]
        return click.Option([flag], type=kind, **common)
    if form.get("type") == "array" and item_kinds <= _SCALARS:
        read = _converting(lambda texts: [scalar(text, items) for each in texts for text in _split(each)])
        return click.Option([flag], multiple=True, metavar="A,B,…", callback=read, **common)
    if form.get("type") == "array" and "string" in item_kinds:
        return click.Option([flag], multiple=True, callback=_converting(_lines), **common)
    if form.get("type") == "object" and item_kinds <= {*_SCALARS, "boolean", "null"}:
        read = _converting(lambda texts: {key: scalar(text, items) for key, text in _pairs(texts).items()})
        return click.Option([flag], multiple=True, metavar="NAME=VALUE", callback=read, **common)
    read = _converting(lambda text: structured(text, shape))
    return click.Option([flag], metavar="FILE|YAML", callback=read, **common)


def _converting(convert: Callable[[Any], Any]) -> Callable[[click.Context, click.Parameter, Any], Any]:
    return lambda _, __, given: None if given in (None, ()) else convert(given)


def _model(text: str) -> str | Path:
    return Path(text) if is_file(text) else text


def _dataset(text: str) -> str:
    if is_file(text):
        raise click.BadParameter(f"store the data first, with `sepset push --dataset NAME {text}`, and give NAME.")
    return text


def _lines(texts: tuple[str, ...]) -> list[str]:
    """`-` stands for the lines of standard input."""
    if texts != ("-",):
        return list(texts)
    return [line.strip() for line in decoded(sys.stdin.buffer.read())[0].split("\n") if line.strip()]


def _split(text: str) -> list[str]:
    """Split at commas, except within double quotes."""
    return next(csv.reader([text], skipinitialspace=True))


def _pairs(texts: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals or pairs.setdefault(name, value) != value:
            raise click.BadParameter(f"{text!r} must be NAME=VALUE, with one value for each name.")
    return pairs
