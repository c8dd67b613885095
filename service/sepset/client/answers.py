"""A result, with what the service says of it."""

from typing import NamedTuple, Self

import httpx
import orjson

from sepset.client.connection import Json, body_of


class Answer(NamedTuple):
    """`can_pass` says that the result is of a kind that passes or fails.

    `passed` is None if it is not, or if nothing could be tested.
    """

    result: Json
    can_pass: bool
    passed: bool | None

    @classmethod
    def of(cls, response: httpx.Response) -> Self:
        passed = response.headers.get("Sepset-Passed")
        return cls(body_of(response), passed is not None, orjson.loads(passed or "null"))
