"""Logs: a line of JSON for each event, or of plain words on a terminal, with the ids of its request and job."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

_context: ContextVar[dict[str, Any] | None] = ContextVar("log_context", default=None)
_STANDARD = {*vars(logging.makeLogRecord({})), "message"}


@contextmanager
def log_context(**facts: Any) -> Iterator[None]:
    """Add `facts` to whatever this thread logs meanwhile."""
    token = _context.set(facts)
    try:
        yield
    finally:
        _context.reset(token)


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(plain=sys.stderr.isatty()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in ("sepset", "sepset_workers"):
        logging.getLogger(package).setLevel(logging.INFO)


class _Formatter(logging.Formatter):
    def __init__(self, plain: bool) -> None:
        super().__init__()
        self._plain = plain

    def format(self, record: logging.LogRecord) -> str:
        facts = (_context.get() or {}) | {key: value for key, value in vars(record).items() if key not in _STANDARD}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._plain:
            pairs = " ".join(f"{key}={value!r}" for key, value in facts.items())
            return f"{self.formatTime(record, '%X')} {record.getMessage()} {pairs}\n{trace}".rstrip()
        event = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "process": record.process,
        }
        return orjson.dumps(event | facts | ({"trace": trace} if trace else {}), default=str).decode()
