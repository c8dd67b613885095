"""Finds names with spaces that were not put in quotes, which DOT and dagitty would read as several variables."""

import re
from collections import Counter

from sepset_core.errors import shown
from sepset_core.formats.scanner import malformed

_SYMBOL = re.compile(r"[A-Za-z]{1,2}[\d_.]*|[\d.]+|[α-ωΑ-Ω]\d*")


class AdjacentWords:
    """Notes the words that end one statement and begin the next, with one space between them.

    In `a -> b b -> c` that is no slip. It is taken for one if the words go only together, as in `smoke -> blood
    pressure`, unless both are mere symbols, as in `x -> y z -> x`. `mentions` counts every use of each name.
    """

    def __init__(self) -> None:
        self.mentions = Counter[str]()
        self._pairs = Counter[tuple[str, str]]()
        self._lines: dict[tuple[str, str], int] = {}

    def add(self, first: str, second: str, line: int, first_is_bare: bool, second_is_bare: bool) -> None:
        """A word is bare if it is a whole statement. Bare names may well be listed, but seldom right after an edge."""
        self._pairs[first, second] += 1
        are_symbols = _SYMBOL.fullmatch(first) and _SYMBOL.fullmatch(second)
        is_numbered = second.isdigit() and not first.isdigit()
        if first == second or (are_symbols and not is_numbered) or (first_is_bare and second_is_bare):
            return
        if second_is_bare:
            raise _cut_in_two(first, second, line)
        self._lines.setdefault((first, second), line)

    def refuse_cut_names(self) -> None:
        as_first, as_ending = Counter[str](), Counter[str]()
        for (first, _), count in self._pairs.items():
            as_first[first] += count
        for (first, second), count in self._pairs.items():
            if count > 1 or as_first[first] == self.mentions[first]:
                as_ending[second] += count
        for (first, second), line in self._lines.items():
            if as_ending[second] == self.mentions[second]:
                raise _cut_in_two(first, second, line)


def _cut_in_two(first: str, second: str, line: int) -> Exception:
    return malformed(
        line,
        f"{shown(f'{first} {second}')} would be two variables; put the name in double quotes, or if they are two, put "
        "';' between them",
    )
