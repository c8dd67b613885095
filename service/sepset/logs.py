"""Logs: a line of JSON for each event, or of plain words on a terminal, with the ids of its request and job."""

import logging
import os
import traceback
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

_STANDARD_ERROR = 2
_PLAIN = os.isatty(_STANDARD_ERROR)
_OF_EVERY_RECORD = {*vars(logging.makeLogRecord({})), "message"}

_context: ContextVar[dict[str, Any] | None] = ContextVar("log_context", default=None)


class LogContext:
    """Adds `facts` to whatever this thread logs within the block."""

    def __init__(self, **facts: Any) -> None:
        self._facts = facts

    def __enter__(self) -> None:
        self._token = _context.set(self._facts)

    def __exit__(self, *_: object) -> None:
        _context.reset(self._token)


def configure_logging() -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[_Handler()], force=True)
    logging.captureWarnings(True)
    for package in ("sepset", "sepset_workers"):
        logging.getLogger(package).setLevel(logging.INFO)


def write_event(message: str, facts: dict[str, Any], level: str = "info", trace: str = "") -> None:
    """Called directly only for what happens at every request, since `logging` takes several times as long."""
    now = datetime.now(UTC)
    if _PLAIN:
        pairs = " ".join(f"{key}={value!r}" for key, value in facts.items())
        line = f"{now.astimezone():%X} {message} {pairs}\n{trace}".encode(errors="replace")
    else:
        event = {"time": now, "level": level, "message": message, "process": os.getpid(), **facts}
        line = orjson.dumps(event | {"trace": trace} if trace else event, str, orjson.OPT_APPEND_NEWLINE)
    # One write keeps the lines of several processes apart. A full disk or a closed pipe must not stop the work.
    with suppress(OSError):
        os.write(_STANDARD_ERROR, line)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            facts = {key: value for key, value in vars(record).items() if key not in _OF_EVERY_RECORD}
            trace = "".join(traceback.format_exception(record.exc_info[1])) if record.exc_info else ""
            write_event(record.getMessage(), (_context.get() or {}) | facts, record.levelname.lower(), trace)
        except Exception:
            self.handleError(record)
