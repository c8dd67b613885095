"""JSON as the service writes it."""

from typing import Any

import orjson


def to_json(value: Any) -> bytes:
    """Takes contiguous numpy arrays and `orjson.Fragment`s too. NaN and infinity become null."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z)
