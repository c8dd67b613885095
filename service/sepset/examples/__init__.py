"""The models that `sepset serve --examples` stores, each with a description and a question worth asking."""

from importlib.resources import files
from typing import Any

import orjson


def shipped() -> dict[str, dict[str, Any]]:
    found = sorted((file for file in files(__name__).iterdir() if file.name.endswith(".json")), key=str)
    return {file.name.removesuffix(".json"): orjson.loads(file.read_bytes()) for file in found}
