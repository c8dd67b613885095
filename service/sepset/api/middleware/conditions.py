"""HTTP's conditional requests (RFC 9110, section 13): `ETag`, `If-Match` and `If-None-Match`, on every route.

A read is judged by the `ETag` of its answer, and a change before it is made. Tags are compared weakly even for
`If-Match`: a proxy that compresses an answer puts `W/` before its tag, which names a state and not a string of bytes.
"""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from flask import Flask, Response, request, send_from_directory
from marshmallow import Schema, fields
from werkzeug.datastructures import ETags

from sepset.api.framework.schemas import Text
from sepset.api.middleware.access import View, caller
from sepset.api.middleware.errors import problem_response
from sepset.problems import Stale
from sepset.repository.changes import Intent

READS = ("GET", "HEAD")


def _header(name: str, description: str) -> dict[str, Any]:
    return {"name": name, "in": "header", "description": description, "schema": {"type": "string"}}


CONDITIONAL_READ = {
    "parameters": [
        _header("If-Match", "Answer only while this `ETag` is current; else 412."),
        _header("If-None-Match", "An `ETag` from an earlier answer. While it holds, the answer is 304."),
    ],
    "responses": {"304": {"description": "Nothing has changed."}},
}
CONDITIONAL_CHANGE = {
    "parameters": [
        _header("If-Match", "Go ahead only while this digest or `ETag`, in quotes, is current; else 412."),
        _header("If-None-Match", "Go ahead only if this `ETag` is not current, or with `*` if nothing is; else 412."),
    ]
}


class ChangeQuery(Schema):
    message = Text("Why the change is made.", load_default="")


class GuardedChangeQuery(ChangeQuery):
    force = fields.Boolean(
        load_default=False, metadata={"description": "Go past contracts. For admins; the audit trail shows it."}
    )


def evaluate_preconditions(app: Flask) -> None:
    """Cover the routes that say nothing of conditions. Install this after `observe_requests`, which logs the status."""

    @app.before_request
    def judge_change() -> None:
        if request.method in (*READS, "OPTIONS") or not request.endpoint:
            return
        if not hasattr(app.view_functions[request.endpoint], "is_conditional"):
            _require(None)

    @app.after_request
    def judge_read(response: Response) -> Response:
        if request.method not in READS or response.status_code != 200 or not _has_conditions():
            return response
        tag, _ = response.get_etag()
        try:
            if not _require([tag] if tag else []):
                response.status_code = 304
        except Stale as error:
            response.close()
            return problem_response(error)
        return response


def conditional(find: Callable[..., object] | None = None) -> Callable[[View], View]:
    """Mark a change to something that exists, and has no `ETag`. Put this under `requires`.

    `find` takes the path's variables, and raises if the thing is missing, since 404 comes before 412.
    """

    def check(**variables: str) -> None:
        if find:
            find(**variables)
        _require([])

    return _checked_by(check)


def conditional_on_entry(tags_of: Callable[..., Sequence[str]] | None = None) -> Callable[[View], View]:
    """Mark a change whose `intent_of` takes `If-Match` and `If-None-Match: *` to be judged under the entry's lock.

    `tags_of` takes the path's variables, and returns the tags that `If-None-Match` may name.
    """

    def check(**variables: str) -> None:
        if tags_of and not request.if_none_match.star_tag and request.if_none_match:
            _require_none_match(tags_of(**variables))

    return _checked_by(check)


def intent_of(query: dict[str, Any]) -> Intent:
    return Intent(caller(), query["message"], query.get("force", False), _if_match(), request.if_none_match.star_tag)


def tagged(tag: str, answer: Callable[[], Response]) -> Response:
    """Return the answer with its `ETag`, or 304 without making it if the caller has it already."""
    # The answer to a change carries the new tag, which its conditions were not about.
    response = answer() if request.method not in READS or _require([tag]) else Response(status=304)
    response.set_etag(tag)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


def static_file(folder: str, name: str) -> Response:
    """Return a file with its `ETag` and no date, to be judged like any other answer."""
    response = send_from_directory(folder, name, conditional=False)
    del response.headers["Last-Modified"]
    return response


def _checked_by(check: Callable[..., None]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def checked(**variables: str) -> Any:
            if _has_conditions():
                check(**variables)
            return view(**variables)

        checked.is_conditional = True  # type: ignore[attr-defined]
        return checked

    return decorate


def _has_conditions() -> bool:
    return "HTTP_IF_MATCH" in request.environ or "HTTP_IF_NONE_MATCH" in request.environ


def _if_match() -> ETags | None:
    if "HTTP_IF_MATCH" not in request.environ:
        return None
    return ETags(request.if_match.as_set(include_weak=True), star_tag=request.if_match.star_tag)


def _require(tags: Sequence[str] | None) -> bool:
    """Raise `Stale` if a condition fails, or return False where that means 304. `tags` is None if nothing exists."""
    if (wanted := _if_match()) is not None and not _matches(wanted, tags):
        if tags:
            raise Stale(f'If-Match is out of date: the ETag is now "{tags[0]}".')
        raise Stale("If-Match cannot hold, since there is no ETag here; leave the header out.")
    if request.method in READS:
        return not _matches(request.if_none_match, tags)
    _require_none_match(tags)
    return True


def _require_none_match(tags: Sequence[str] | None) -> None:
    if _matches(request.if_none_match, tags):
        raise Stale("If-None-Match names what is here now; leave the header out to change it.")


def _matches(given: ETags, tags: Sequence[str] | None) -> bool:
    return tags is not None and (given.star_tag or any(map(given.contains_weak, tags)))
