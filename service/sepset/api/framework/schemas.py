"""Fields and schemas that several resources share."""

from functools import cache
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from sepset.analyses.fields import described
from sepset.encoding import timestamp

NO_NUL = validate.ContainsNoneOf("\0", error="Must not contain the character NUL.")


class Time(fields.AwareDateTime):
    """RFC 3339 outside, and seconds since 1970 inside."""

    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(metadata={"description": description}, **options)

    def _serialize(self, value: Any, *_: Any, **__: Any) -> str | None:
        return None if value is None else timestamp(value)

    def _deserialize(self, value: Any, *arguments: Any, **named: Any) -> Any:
        moment = super()._deserialize(value, *arguments, **named)
        if not 1970 <= moment.year < 9999:
            raise ValidationError("Must be in the years 1970 to 9998.")
        return moment.timestamp()


class Text(fields.String):
    """Text that both databases can store."""

    def __init__(self, description: str, most: int = 2_000, **options: Any) -> None:
        super().__init__(validate=[validate.Length(max=most), NO_NUL], metadata={"description": description}, **options)


class PageQuery(Schema):
    limit = fields.Integer(
        load_default=100, validate=validate.Range(1, 1000), metadata={"description": "The most items on a page."}
    )


class NewestFirstQuery(PageQuery):
    before = fields.Integer(
        load_default=2**31 - 1,
        validate=validate.Range(1, 2**31 - 1),
        metadata={"description": "List the items with numbers below this one."},
    )


@cache
def page_of(item: type[Schema]) -> type[Schema]:
    members: dict[str, fields.Field[Any]] = {
        "items": fields.List(fields.Nested(item), **described("The items on this page.")),
        "next": fields.String(**described("The path of the next page.", allow_none=True)),
    }
    return type(f"{item.__name__.removesuffix('Schema')}Page", (Schema,), {"__doc__": "A page of a list.", **members})
