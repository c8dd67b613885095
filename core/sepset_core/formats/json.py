"""The JSON document, which holds everything that a model can say."""

from typing import Any

import orjson

from sepset_core.formats.scanner import malformed
from sepset_core.models import Model, build_model


def read(text: str) -> Model:
    return build_model(parsed(text))


def parsed(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise malformed(error.lineno, f"this is not JSON (column {error.colno}: {error.msg})") from None


def write(model: Model) -> tuple[str, list[str]]:
    return orjson.dumps(model.document(), option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE).decode(), []
