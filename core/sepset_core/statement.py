"""Statements of conditional independence, and their written form: `A, B _||_ C | D, E`."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sepset_core.errors import InvalidRequest, shown

_QUOTED = r'"(?:[^"]|"")*"'
_TOKEN = re.compile(
    rf'\s*(?:(?P<mark>_\|\|_|⊥|[|,])|(?P<quoted>{_QUOTED})|(?P<bare>(?:(?!_\|\|_)[^",|⊥])+)|(?P<stray>"))'
)
_GRAMMAR = re.compile(r"n(,n)*⊥n(,n)*(\|(n(,n)*)?)?")
_PUNCTUATION = re.compile(r'[",|⊥]|^\s|\s$')


class Statement(NamedTuple):
    """The claim that the variables `x` are independent of `y` once `given` are known."""

    x: Sequence[str]
    y: Sequence[str]
    given: Sequence[str] = ()

    def __str__(self) -> str:
        x, y, given = (", ".join(map(written_name, names)) for names in self)
        return f"{x} _||_ {y} | {given}" if given else f"{x} _||_ {y}"

    @property
    def size(self) -> int:
        """How many variables it names."""
        return len(self.x) + len(self.y) + len(self.given)

    def checked(self) -> "Statement":
        """Return the statement, unless a side is empty or a variable occurs twice."""
        names = [*self.x, *self.y, *self.given]
        if not self.x or not self.y:
            raise InvalidRequest(f"The statement {shown(str(self))} needs at least one variable in both x and y.")
        if len(set(names)) < len(names):
            ordered = sorted(names)
            twice = next(name for name, following in pairwise(ordered) if name == following)
            raise InvalidRequest(f"{shown(twice)} occurs twice in {shown(str(self))}; the three sets must not overlap.")
        return self


def written_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if _PUNCTUATION.search(name) else name


def parse_statement(text: str) -> Statement:
    """Read the written form. A name with punctuation goes in double quotes, where a quote is doubled.

    >>> parse_statement('rain ⊥ "hose, garden" | wet grass')
    Statement(x=['rain'], y=['hose, garden'], given=['wet grass'])
    """
    return _plain(text) or _by_tokens(text).checked()


def _plain(text: str) -> Statement | None:
    """Read a well-formed statement that has no quotes, several times faster than by tokens."""
    x, _, rest = text.partition("⊥" if "⊥" in text else "_||_")
    y, _, given = rest.partition("|")
    if '"' in text or "|" in x or "|" in given or "⊥" in rest:
        return None
    left = [name.strip() for name in x.split(",")] if "," in x else [x.strip()]
    right = [name.strip() for name in y.split(",")] if "," in y else [y.strip()]
    known = [name.strip() for name in given.split(",")] if given else []
    if len({"", *left, *right, *known}) <= len(left) + len(right) + len(known):
        return None  # A name is empty, or occurs twice.
    return tuple.__new__(Statement, (left, right, known))


def _by_tokens(text: str) -> Statement:
    sides: list[list[str]] = [[]]
    outline = []
    for mark, quoted, bare, stray in _TOKEN.findall(text.strip()):
        outline.append("⊥" if mark == "_||_" else mark or stray or "n")
        if quoted or bare:
            sides[-1].append(quoted[1:-1].replace('""', '"') if quoted else bare.rstrip())
        elif mark != ",":
            sides.append([])
    if not _GRAMMAR.fullmatch("".join(outline)):
        raise InvalidRequest(
            f"Cannot read the statement {shown(text)}; write it as 'A, B _||_ C | D, E', "
            "with a name that has a comma, a bar or a quote in double quotes."
        )
    return Statement(*sides)
