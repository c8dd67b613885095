"""The blueprint that every view hangs on, with its parsing of requests and writing of answers."""

import codecs
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NoReturn, TypeVar
from urllib.parse import urlencode

import flask_smorest
import orjson
from flask import Response, request
from flask.json.provider import JSONProvider
from marshmallow import RAISE, Schema, ValidationError
from webargs.flaskparser import FlaskParser
from werkzeug.datastructures import FileStorage

from sepset.analyses.running import invalid_request
from sepset.encoding import to_json
from sepset_core.collector import collector_paused
from sepset_core.errors import InvalidRequest

MAX_JSON_BYTES = 256 << 20
MAX_UPLOAD_BYTES = 1 << 30

Item = TypeVar("Item")


class OrjsonProvider(JSONProvider):
    def dumps(self, obj: Any, **_: Any) -> str:
        return to_json(obj).decode()

    def loads(self, s: str | bytes, **_: Any) -> Any:
        return orjson.loads(s)


class Parser(FlaskParser):
    DEFAULT_UNKNOWN_BY_LOCATION: ClassVar[dict[str, Any]] = FlaskParser.DEFAULT_UNKNOWN_BY_LOCATION | {"query": RAISE}

    def load_json(self, *_: Any) -> Any:
        return json_body()

    def handle_error(self, error: ValidationError, _: Any, schema: Schema, **__: Any) -> NoReturn:
        (messages,) = error.messages_dict.values()
        raise invalid_request(messages, schema)


class Blueprint(flask_smorest.Blueprint):
    ARGUMENTS_PARSER = Parser()


@collector_paused()
def json_body() -> Any:
    """Read the body as JSON whatever its stated type, which `curl -d` gets wrong."""
    request.max_content_length = MAX_JSON_BYTES
    try:
        return orjson.loads(request.get_data(cache=False).removeprefix(codecs.BOM_UTF8))
    except orjson.JSONDecodeError as error:
        where = f"at line {error.lineno}, column {error.colno}"
        raise InvalidRequest(f"The body is not JSON: {error.msg}, {where}. Send a JSON object in UTF-8.") from None


def uploaded_file() -> FileStorage:
    if list(request.files) != ["file"] or request.form:
        raise InvalidRequest(
            "An upload is one multipart file named 'file', as in `curl -F file=@NAME`; options go in the URL."
        )
    return request.files["file"]


def json_response(value: Any, status: int = 200) -> Response:
    """For answers too large or too frequent to dump through their schema."""
    return Response(to_json(value), status, content_type="application/json")


def page(found: Sequence[Item], limit: int, cursor: Callable[[Item], dict[str, Any]]) -> dict[str, Any]:
    """Make a list's page from up to `limit + 1` items; `cursor` gives the query that continues after one."""
    if len(found) <= limit:
        return {"items": found, "next": None}
    return {"items": found[:limit], "next": continued(cursor(found[limit - 1]))}


def continued(cursor: dict[str, Any]) -> str:
    """Return this request's path and query, with the cursor's values in place."""
    return f"{request.path}?{urlencode(request.args.to_dict(flat=False) | cursor, doseq=True)}"
