"""HTTP's conditional requests: `ETag`, `If-None-Match` and `If-Match`."""

from collections.abc import Callable
from typing import Any

from flask import Response, request
from marshmallow import Schema, fields

from sepset.api.access import caller
from sepset.api.schemas import Text
from sepset.repository.changes import Intent


def _header(name: str, description: str) -> dict[str, Any]:
    return {"name": name, "in": "header", "description": description, "schema": {"type": "string"}}


CONDITIONAL_READ = {
    "parameters": [_header("If-None-Match", "An `ETag` from an earlier answer. While it holds, the answer is 304.")],
    "responses": {"304": {"description": "Nothing has changed."}},
}
CONDITIONAL_CHANGE = {
    "parameters": [
        _header("If-Match", "Go ahead only while this digest or `ETag`, in quotes, is current; else 412."),
        _header("If-None-Match", "`*`: go ahead only if the thing does not exist yet; else 412."),
    ]
}


class ChangeQuery(Schema):
    message = Text("Why the change is made.", load_default="")


class GuardedChangeQuery(ChangeQuery):
    force = fields.Boolean(
        load_default=False, metadata={"description": "Go past contracts. For admins; the audit trail shows it."}
    )


def intent_of(query: dict[str, Any]) -> Intent:
    if_match = request.if_match if "If-Match" in request.headers else None
    return Intent(caller(), query["message"], query.get("force", False), if_match, request.if_none_match.star_tag)


def tagged(tag: str, answer: Callable[[], Response]) -> Response:
    """Return the answer with its `ETag`, or 304 without making it if the caller has it already."""
    response = Response(status=304) if request.if_none_match.contains_weak(tag) else answer()
    response.set_etag(tag)
    response.headers["Cache-Control"] = "private, no-cache"
    return response
