"""When two names, or two ways of writing a value, mean the same."""

import math
import re
import unicodedata
from collections.abc import Hashable, Sequence
from decimal import Decimal
from functools import lru_cache

Value = str | bool | int | float
"""A variable's value as people hold it: a state's name, or the number or truth value that the name spells."""

_BETWEEN_WORDS = re.compile(r"(?<=[^\W_])[\s_.-]+(?=[^\W\d_])")
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]{1,3})?")


def folded(text: str) -> str:
    """Return what is left of a name without its letter case, its accents' encoding and the marks between words."""
    return _BETWEEN_WORDS.sub(" ", unicodedata.normalize("NFKC", text).casefold())


def written_number(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0")


def spelt_number(value: Value) -> float | None:
    """Return the finite number that a value is or spells, if there is one. A truth value is none."""
    meaning = _meaning(value)
    return float(meaning) if isinstance(meaning, Decimal) and math.isfinite(meaning) else None


def find_spelling(states: tuple[str, ...], value: Value) -> int | None:
    """Return the place of the state that is `value`, or else of the only one that is another spelling of it.

    >>> find_spelling(("False", "True"), True), find_spelling(("-1", "+1"), 1.0), find_spelling(("no", "yes"), 1)
    (1, 1, None)
    """
    if (text := str(value)) in states:
        return states.index(text)
    return _places_by_meaning(states).get(_meaning(value))


@lru_cache(maxsize=1024)
def _places_by_meaning(states: Sequence[str]) -> dict[Hashable, int | None]:
    places: dict[Hashable, int | None] = {}
    for place, meaning in enumerate(map(_meaning, states)):
        places[meaning] = None if meaning in places else place
    return places


def _meaning(value: Value) -> Decimal | str:
    """Drop letter case, the apostrophe that guards a spreadsheet's cell, and the way a number is written."""
    text = str(value).strip().removeprefix("'").casefold()
    return Decimal(text) if _NUMBER.fullmatch(text) else folded(text)
