"""Fields and schemas that several resources share."""

from datetime import UTC, datetime
from typing import Any

from marshmallow import Schema, fields, validate

NO_NUL = validate.ContainsNoneOf("\0", error="Must not contain the character NUL.")


class Time(fields.AwareDateTime):
    """RFC 3339 outside, and seconds since 1970 inside."""

    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(metadata={"description": description}, **options)

    def _serialize(self, value: Any, *_: Any, **__: Any) -> str | None:
        if value is None:
            return None
        return datetime.fromtimestamp(value, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def _deserialize(self, value: Any, *arguments: Any, **named: Any) -> Any:
        return super()._deserialize(value, *arguments, **named).timestamp()


class Text(fields.String):
    """Text that both databases can store."""

    def __init__(self, description: str, most: int = 10_000, **options: Any) -> None:
        super().__init__(validate=[validate.Length(max=most), NO_NUL], metadata={"description": description}, **options)


class PageQuery(Schema):
    limit = fields.Integer(
        load_default=100, validate=validate.Range(1, 1000), metadata={"description": "The most items on a page."}
    )


def page_of(item: type[Schema]) -> type[Schema]:
    members: dict[str, fields.Field[Any]] = {
        "items": fields.List(fields.Nested(item), required=True),
        "next": fields.String(required=True, allow_none=True, metadata={"description": "The path of the next page."}),
    }
    return type(f"{item.__name__.removesuffix('Schema')}Page", (Schema,), members)
