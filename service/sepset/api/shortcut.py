"""A short way round Flask for the commonest request: a small, plain call of an analysis that is answered at once.

Flask's contexts, routing and header objects take longer than such an analysis does. Whatever is not plain, or does not
go plainly, is handed on untouched, so this module decides nothing that the view would decide otherwise.
"""

import io
from collections.abc import Iterable
from typing import Any

import orjson
from flask import Flask

from sepset.analyses import catalog
from sepset.api.errors import problem_response
from sepset.api.exchange import Exchange
from sepset.api.turns import Turn
from sepset.encoding import to_json
from sepset.jobs.submission import Terms, ask
from sepset.problems import RateLimited
from sepset.repository.tokens import authenticate, hash_of

MAX_BYTES = 16 << 10


def take_shortcuts(app: Flask) -> None:
    """Install this inside `observe_requests`, and after `guard` and `share_threads`."""
    inner, definitions = app.wsgi_app, {f"/v1/analyses/{name}": each for name, each in catalog().items()}
    queue, turns, admin_hash = (app.extensions[name] for name in ("queue", "turns", "admin_hash"))

    def answer(environ: dict[str, Any], exchange: Exchange) -> bytes:
        path = environ["PATH_INFO"]
        caller = authenticate(queue.database, hash_of(environ["HTTP_AUTHORIZATION"][7:]), admin_hash)
        exchange.facts.update(method="POST", route=path, owner=caller.name)
        turn = Turn(turns, caller.name, light=False)
        try:
            turn.start()
            environ["wsgi.input"] = io.BytesIO(body := environ["wsgi.input"].read())
            terms = Terms(caller.name, as_of=caller.as_of)
            return to_json(ask(queue, definitions[path], orjson.loads(body), terms, as_job=False))
        finally:
            turn.end()

    def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if environ["PATH_INFO"] not in definitions or not _is_plain(environ):
            return inner(environ, start_response)
        exchange = environ["sepset.exchange"]
        try:
            result = answer(environ, exchange)
        except RateLimited as refusal:
            # Handing this on would make it wait in line twice.
            exchange.facts["status"] = refusal.status
            return problem_response(refusal)(environ, start_response)
        except Exception:  # nothing has been stored, and the view will say what is wrong or make a job
            return inner(environ, start_response)
        exchange.facts["status"] = 200
        start_response("200 OK", [("Content-Type", "application/json"), ("Content-Length", str(len(result)))])
        return [result]

    app.wsgi_app = application  # type: ignore[method-assign]


def _is_plain(environ: dict[str, Any]) -> bool:
    length = environ.get("CONTENT_LENGTH", "")
    return (
        environ["REQUEST_METHOD"] == "POST"
        and not environ["QUERY_STRING"]
        and "HTTP_PREFER" not in environ
        and "HTTP_IDEMPOTENCY_KEY" not in environ
        and environ.get("HTTP_AUTHORIZATION", "").startswith("Bearer ")
        and length.isdecimal()
        and int(length) <= MAX_BYTES
    )
