"""`questions.pyi`, from which editors and type checkers learn the types of the client's methods."""

import inspect
import keyword
from pathlib import Path

from sepset.analyses import catalog
from sepset.analyses.definition import Analysis
from sepset.catalog import Shape, choices_of
from sepset.generation.shapes import Shapes

STUB_FILE = Path(__file__).parents[1] / "client" / "questions.pyi"

_HEAD = """# Generated from the analyses' definitions by `make generated`; do not edit.

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, NotRequired, Protocol, TypedDict

class Graph(Protocol):
    def is_directed(self) -> bool: ...
"""
_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


class _Writer:
    """What is sent is typed as loosely as the client takes it, and what comes back as exactly as it is known."""

    def __init__(self, definitions: list[type[Analysis]]) -> None:
        self._shapes = Shapes(schema for each in definitions for schema in (each.request_schema, each.result_schema))
        self.dictionaries: dict[str, str] = {}

    def method(self, definition: type[Analysis]) -> str:
        request = self._shapes.named[definition.request_schema.__name__]
        parameters = [
            f"{name}: {self._type(shape, sent=True)}{'' if name in request.get('required', ()) else ' | None = ...'}"
            for name, shape in request["properties"].items()
        ]
        result = self._type({"$ref": definition.result_schema.__name__}, sent=False)
        summary = inspect.cleandoc(definition.__doc__ or "").partition("\n")[0]
        head = f"def {definition.name.replace('-', '_')}(self, *, {', '.join(parameters)}) -> {result}:"
        return f'    {head}\n        """{summary}"""\n'

    def _type(self, shape: Shape, sent: bool) -> str:
        choices = map(self._shapes.followed, choices_of(shape))
        return " | ".join(dict.fromkeys(self._single(choice, sent) for choice in choices))

    def _single(self, shape: Shape, sent: bool) -> str:
        kind = shape.get("type")
        if "enum" in shape and kind != "null":
            return f"Literal{[choice for choice in shape['enum'] if choice is not None]!r}"
        if kind == "array":
            return f"{'Iterable' if sent else 'list'}[{self._type(shape.get('items', {}), sent)}]"
        if kind != "object":
            return _SCALARS.get(kind or "", "Any")
        if sent and shape.get("title") == "ModelDocument":
            return "Mapping[str, Any] | Graph | PathLike[str]"
        if not sent and "title" in shape and "properties" in shape:
            return self._dictionary(shape)
        values = shape.get("additionalProperties")
        return (
            f"{'Mapping' if sent else 'dict'}[str, {self._type(values, sent) if isinstance(values, dict) else 'Any'}]"
        )

    def _dictionary(self, shape: Shape) -> str:
        name: str = shape["title"]
        if name not in self.dictionaries:
            self.dictionaries[name] = ""  # claimed first, since a schema may refer to itself
            members = {key: self._type(member, sent=False) for key, member in shape["properties"].items()}
            for key in members.keys() - shape.get("required", ()):
                members[key] = f"NotRequired[{members[key]}]"
            if all(key.isidentifier() and not keyword.iskeyword(key) for key in members):
                text = f"class {name}(TypedDict):\n" + "".join(f"    {key}: {kind}\n" for key, kind in members.items())
            else:
                text = f'{name} = TypedDict("{name}", {{{", ".join(f"{k!r}: {v}" for k, v in members.items())}}})\n'
            self.dictionaries[name] = text
        return name


def stub_text() -> str:
    """Return the stub, unformatted. It is in alphabetical order, so that two additions seldom touch the same lines."""
    definitions = list(catalog().values())
    writer = _Writer(definitions)
    methods = [writer.method(definition) for definition in definitions]
    dictionaries = [text for _, text in sorted(writer.dictionaries.items())]
    return "\n".join([_HEAD, *dictionaries, "class Questions:", *methods])
