"""Each request's id, its line in the log and its time in the metrics, and the headers that every answer has."""

import logging
import random
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any

from flask import Flask, Response, g, request
from werkzeug.wsgi import ClosingIterator

from sepset.api.middleware.latency import Latencies
from sepset.logs import LogContext, log_soon

MAX_BUFFERED_BYTES = 4 << 20
"""An answer up to this size goes to the server in one piece, which is much quicker than as a stream."""
PROBES = ("/healthz", "/readyz", "/metrics")

_GIVEN_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)

log = logging.getLogger(__name__)


class RequestRecord:
    """What is noted of a request until its answer's last byte. `facts` go into its line in the log."""

    def __init__(self, environ: dict[str, Any], is_relayed: bool = False) -> None:
        """A helper keeps one too, for a request that `is_relayed` to it, and sends its facts back."""
        environ["sepset.request_record"], self.is_relayed = self, is_relayed
        given = environ.get("HTTP_X_REQUEST_ID")
        self.id = given if given and _GIVEN_ID.fullmatch(given) else f"{random.getrandbits(64):016x}"
        self.facts: dict[str, Any] = {"request": self.id, "method": "", "route": "", "status": 500}
        self.on_close: list[Callable[[], None]] = []
        self.is_buffered = False
        self._began = time.perf_counter()

    def close(self, latencies: Latencies) -> None:
        while self.on_close:
            self.on_close.pop()()
        facts, seconds = self.facts, time.perf_counter() - self._began
        latencies.observe(facts["method"], facts["route"], facts["status"], seconds)
        if facts["route"] not in PROBES or facts["status"] != 200:
            log_soon("Request", facts | {"seconds": round(seconds, 6)})


def request_record() -> RequestRecord:
    found: RequestRecord = request.environ["sepset.request_record"]
    return found


def log_requests(app: Flask, latencies: Latencies) -> None:
    inner = app.wsgi_app

    def logged(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        record = RequestRecord(environ)

        def start(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
            return start_response(
                status, [*headers, ("X-Request-Id", record.id), ("X-Content-Type-Options", "nosniff")]
            )

        with ExitStack() as cleanup, LogContext(request=record.id):
            cleanup.callback(record.close, latencies)
            body = inner(environ, start)
            if hasattr(body, "close"):
                cleanup.callback(body.close)
            if record.is_buffered:
                return list(body)
            return ClosingIterator(_stream(body, record), cleanup.pop_all().close)

    @app.after_request
    def describe(response: Response) -> Response:
        record = request_record()
        record.is_buffered = response.is_sequence or _is_small(response.content_length)
        record.facts["status"] = response.status_code
        # Only what the service defines becomes a label, and a stranger's path may hold a secret.
        if rule := request.url_rule:
            record.facts.update(method=request.method, route=rule.rule)
        if caller := g.get("caller"):
            record.facts.update(owner=caller.name, path=request.path[:300])
        return response

    app.wsgi_app = logged  # type: ignore[method-assign]


def _is_small(size: int | None) -> bool:
    return size is not None and size <= MAX_BUFFERED_BYTES


def _stream(body: Iterable[bytes], record: RequestRecord) -> Iterator[bytes]:
    try:
        yield from body
    except Exception:
        log.exception("An answer failed after it had begun", extra={"request": record.id})
        raise
