"""JSON and CSV as the service writes them."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import orjson

_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


def to_json(value: Any) -> bytes:
    """Takes contiguous numpy arrays and `orjson.Fragment`s too. NaN and infinity become null."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z)


def timestamp(seconds: float) -> str:
    """Write a time since 1970 as in RFC 3339."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Plain numbers such as -1 need none."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text) else text


def csv_lines(rows: Iterable[Iterable[Any]]) -> bytes:
    """Return rows as UTF-8 CSV in which users' text stays text."""
    lines = io.StringIO()
    csv.writer(lines).writerows(
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return lines.getvalue().encode()


def whole_if_it_is(number: float) -> float:
    """Return a count as an integer where it is one, which with weights it need not be. JSON then has no `.0`."""
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
