"""The JSON Schemas of requests and results, from which come the command's options and the client's types."""

from collections.abc import Iterable
from typing import Any

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema

from sepset.analyses.fields import StatementSchema

Shape = dict[str, Any]
MODEL_DOCUMENT = "ModelDocument"


class Shapes:
    """`named` has the given schemas under their class names, and all those that they refer to."""

    def __init__(self, schemas: Iterable[type[Schema]]) -> None:
        spec = APISpec("", "", "3.1.0", [MarshmallowPlugin()])
        spec.components.schema("Statement", schema=StatementSchema)
        for schema in schemas:
            spec.components.schema(schema.__name__, schema=schema)
        self.named: dict[str, Shape] = spec.to_dict()["components"]["schemas"]

    def choices(self, shape: Shape) -> list[Shape]:
        """Return the forms that a value may take, each with at most one `type`; a referred one gets its `title`."""
        if "$ref" in shape:
            name = shape["$ref"].rpartition("/")[2]
            return [{"type": "object", **self.named.get(name, {}), "title": name}]
        if forms := shape.get("oneOf") or shape.get("anyOf") or shape.get("allOf"):
            return [choice for form in forms for choice in self.choices(form)]
        if isinstance(shape.get("type"), list):
            return [shape | {"type": kind} for kind in shape["type"]]
        return [shape]
