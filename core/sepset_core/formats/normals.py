"""A continuous node's `data` in Hugin's NET language: `normal (1 + 0.5 * parent, variance)` for each discrete state."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.errors import shown
from sepset_core.formats.attributes import Value
from sepset_core.formats.scanner import NUMBER, malformed
from sepset_core.formats.tables import Family, Table

_NORMAL = re.compile(rf"normal\s*+\((?P<mean>[^(),]*+),\s*+(?P<variance>{NUMBER})\s*+\)|(?P<stray>[^\s(),]++)", re.I)
_TERM = re.compile(
    rf"\s*+(?P<signs>[-+\s]*+)(?:(?P<factor>{NUMBER})(?:\s*+\*\s*+(?P<parent>\w++))?|(?P<alone>\w++))\s*+"
)


def give_normals(table: Table, data: Value) -> None:
    """Give a table the rows of its regression, with the coefficients in the order of its continuous parents."""

    def rule(family: Family, height: int) -> Floats:
        parents = [parent for parent, states in zip(table.parents, family, strict=False) if not states]
        columns, normals = {parent: column for column, parent in enumerate(["", *parents])}, list(_normals(data))
        table.check_count(len(normals), height, data.line, "the table")
        rows = np.zeros((height, len(columns) + 1))
        for row, (mean, variance) in zip(rows, normals, strict=True):
            row[-1] = variance
            for parent, factor in _terms(mean, data.line):
                if parent not in columns:
                    raise malformed(data.line, f"{shown(parent)} is no continuous parent of {shown(table.variable)}")
                row[columns[parent]] += factor
        return rows

    table.give(rule, data.line)


def written_normal(row: str, parents: Sequence[str]) -> str:
    """Write one row, which has the intercept, a coefficient for each of `parents`, and the variance."""
    intercept, *factors, variance = row.split()
    terms = "".join(f" + {factor} * {parent}" for factor, parent in zip(factors, parents, strict=True))
    return f"normal ( {intercept}{terms.replace('+ -', '- ')}, {variance} )"


def _normals(data: Value) -> Iterator[tuple[str, float]]:
    for found in _NORMAL.finditer(data.text):
        if found["stray"]:
            line = data.line + data.text.count("\n", 0, found.start())
            raise malformed(line, f"'normal (mean, variance)' should come at {shown(found['stray'])}")
        yield found["mean"], float(found["variance"])


def _terms(mean: str, line: int) -> Iterator[tuple[str, float]]:
    """Yield each term's parent, which is "" for a constant, and its factor."""
    at = 0
    while at < len(mean) or not at:
        term = _TERM.match(mean, at)
        if not term or (at and not term["signs"]):
            raise malformed(line, f"the mean {shown(mean.strip())} is not a sum of terms such as 0.5 * parent")
        yield term["parent"] or term["alone"] or "", float(term["factor"] or 1) * (-1) ** term["signs"].count("-")
        at = term.end()
