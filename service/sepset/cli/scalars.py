"""A word from the command line or from YAML, as the text, number or boolean that a request wants there."""

from contextlib import suppress
from typing import Any

from sepset.catalog import Shape


def scalar(text: str, choices: list[Shape]) -> Any:
    """Keep `text` as it is if text will do, and otherwise read it as the number or boolean that is wanted."""
    kinds = {choice.get("type") for choice in choices}
    if "string" in kinds:
        return text
    for parse in (int, float):
        with suppress(ValueError):
            return parse(text)
    return {"true": True, "false": False, "null": None}.get(text.lower(), text)
