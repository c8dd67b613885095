"""A short way round Flask for the commonest request: a small, plain call of an analysis that is answered at once.

Flask's contexts, routing and header objects take longer than such an analysis does. A request is handed on untouched
unless its token and its JSON are plainly good. After that it is never begun again, and whatever is not a result is
answered by the application's own code.
"""

import io
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import orjson
from flask import Flask, Response

from sepset.analyses import catalog
from sepset.api.exchange import Exchange
from sepset.api.polling import job_response
from sepset.api.turns import Turn
from sepset.encoding import to_json
from sepset.jobs.records import Job
from sepset.jobs.submission import Terms, ask
from sepset.problems import Unauthorized
from sepset.repository.tokens import authenticate, hash_of

MAX_BYTES = 16 << 10


def take_shortcuts(app: Flask) -> None:
    """Install this inside `observe_requests`, and after `guard` and `share_threads`."""
    inner, definitions = app.wsgi_app, {f"/v1/analyses/{name}": each for name, each in catalog().items()}
    queue, turns, admin_hash = (app.extensions[name] for name in ("queue", "turns", "admin_hash"))

    def answer(environ: dict[str, Any], exchange: Exchange) -> bytes | Job | None:
        """Return None for a request that the view reads more leniently, or else explains."""
        path = environ["PATH_INFO"]
        try:
            caller = authenticate(queue.database, hash_of(environ["HTTP_AUTHORIZATION"][7:]), admin_hash)
        except Unauthorized:
            return None
        exchange.facts.update(owner=caller.name, path=path)
        turn = Turn(turns, caller.name, light=False)
        try:
            turn.start()
            environ["wsgi.input"] = io.BytesIO(text := environ["wsgi.input"].read())
            try:
                body = orjson.loads(text)
            except orjson.JSONDecodeError:
                return None
            outcome = ask(queue, definitions[path], body, Terms(caller.name, as_of=caller.as_of))
            return outcome if isinstance(outcome, Job) else to_json(outcome)
        finally:
            turn.end()

    def in_flask(environ: dict[str, Any], respond: Callable[[], Any]) -> Response:
        with app.request_context(environ):
            return app.finalize_request(respond())

    def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if environ["PATH_INFO"] not in definitions or not _is_plain(environ):
            return inner(environ, start_response)
        exchange = environ["sepset.exchange"]
        try:
            outcome = answer(environ, exchange)
        except Exception as error:
            return in_flask(environ, partial(app.handle_user_exception, error))(environ, start_response)
        if outcome is None:
            return inner(environ, start_response)
        if isinstance(outcome, Job):
            return in_flask(environ, partial(job_response, outcome, 202))(environ, start_response)
        exchange.facts.update(method="POST", route=environ["PATH_INFO"], status=200)
        start_response("200 OK", [("Content-Type", "application/json"), ("Content-Length", str(len(outcome)))])
        return [outcome]

    app.wsgi_app = application  # type: ignore[method-assign]


def _is_plain(environ: dict[str, Any]) -> bool:
    length = environ.get("CONTENT_LENGTH", "")
    return (
        environ["REQUEST_METHOD"] == "POST"
        and not environ["QUERY_STRING"]
        and "HTTP_PREFER" not in environ
        and "HTTP_IDEMPOTENCY_KEY" not in environ
        and "HTTP_TRANSFER_ENCODING" not in environ  # which would outrank the stated length
        and environ.get("HTTP_AUTHORIZATION", "").startswith("Bearer ")
        and length.isdecimal()
        and int(length) <= MAX_BYTES
    )
