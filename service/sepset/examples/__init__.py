"""What `sepset serve --examples` stores: models, each with a description and a question, and a dataset."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import orjson

CHILDREN_DESCRIPTION = "500 made-up children, sampled from the model of the same name and rounded."


def children_data() -> Traversable:
    return files(__name__) / "children.csv"


def shipped() -> dict[str, dict[str, Any]]:
    found = sorted((file for file in files(__name__).iterdir() if file.name.endswith(".json")), key=str)
    return {file.name.removesuffix(".json"): orjson.loads(file.read_bytes()) for file in found}
