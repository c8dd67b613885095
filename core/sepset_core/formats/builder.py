"""Gathers what a reader finds into a model, and gives every fault the line that it came from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.errors import InvalidModel, listed, shown, suggestion
from sepset_core.formats.scanner import Numbers, malformed, unsupported
from sepset_core.models import Document, Model, build_model
from sepset_core.models.limits import MAX_NAME_LENGTH, MAX_TABLE_ENTRIES, MAX_VARIABLES, check_size

Shape = Sequence[int]
Family = Sequence[Sequence[str]]
"""The states of each parent of a table, and then those of its variable."""


@dataclass
class Table:
    """A conditional table: `numbers` for the whole of it, or labelled rows and a `default` one, or a `rule`.

    `numbers` has the last parent and then the variable varying fastest, unless `variable_slowest`.
    """

    variable: str
    parents: Sequence[str]
    line: int
    numbers: "Numbers | None" = None
    variable_slowest: bool = False
    default: "Numbers | None" = None
    rule: Callable[[Family], Floats] | None = None
    labelled_by_index: bool = False
    _labels: list[Sequence[str]] = field(default_factory=list)
    _rows: "list[Numbers]" = field(default_factory=list)
    _lines: list[int] = field(default_factory=list)
    _line_of_row: dict[int, int] = field(default_factory=dict)

    def add_row(self, labels: Sequence[str], numbers: Numbers, line: int) -> None:
        self._labels.append(labels)
        self._rows.append(numbers)
        self._lines.append(line)

    def set_numbers(self, numbers: Numbers, line: int, variable_slowest: bool = False) -> None:
        if self.numbers is not None:
            raise malformed(line, f"the probabilities of {shown(self.variable)} are given a second time; keep one set")
        self.numbers, self.variable_slowest, self.line = numbers, variable_slowest, line

    def line_of(self, row: int | None) -> int:
        return self.line if row is None else self._line_of_row.get(row, self.line)

    def probabilities(self, family: Family, size: int) -> Floats:
        """Return the `size` entries of the table, in the document's order."""
        if self.rule:
            return self.rule(family)
        width = len(family[-1])
        if self.numbers is None:
            return self._from_rows(family, size // width, width)
        if self._rows:
            raise malformed(self._lines[0], f"{shown(self.variable)} has both a whole table and rows; keep one of them")
        self._check_length(self.numbers, size, self.line, "the table")
        numbers = np.frombuffer(self.numbers)
        return numbers.reshape(width, -1).T.ravel() if self.variable_slowest else numbers

    def _from_rows(self, family: Family, height: int, width: int) -> Floats:
        places = self._places(family)
        self._line_of_row = dict(zip(places, self._lines, strict=True))
        if len(self._line_of_row) < len(places):
            first = next(row for row, place in enumerate(places) if self._line_of_row[place] != self._lines[row])
            line = self._line_of_row[places[first]]
            raise malformed(line, f"{shown(self.variable)} has a second row for {listed(self._labels[first])}")
        for numbers, line in zip(self._rows, self._lines, strict=True):
            if len(numbers) != width:
                self._check_length(numbers, width, line, "a row")
        if self.default is None and len(places) < height:
            rest, labels = next(row for row in range(height) if row not in self._line_of_row), []
            for states in family[-2::-1]:
                rest, state = divmod(rest, len(states))
                labels.append(states[state])
            missing = f"no row for {listed(reversed(labels))}" if places else "no probabilities"
            raise malformed(self.line, f"the table of {shown(self.variable)} has {missing}")
        table = np.empty((height, width))
        if self.default is not None:
            self._check_length(self.default, width, self.line, "the default row")
            table[:] = self.default
        table[places] = np.frombuffer(b"".join(self._rows)).reshape(-1, width)
        return table

    def _places(self, family: Family) -> list[int]:
        for labels, line in zip(self._labels, self._lines, strict=True):
            if len(labels) != len(self.parents):
                raise malformed(
                    line,
                    f"a row of {shown(self.variable)} is labelled {listed(labels) or 'with nothing'}, "
                    f"but needs one state for each of its parents ({listed(self.parents) or 'it has none'})",
                )
        places = [0] * len(self._labels)
        for parent, states, column in zip(self.parents, family, zip(*self._labels, strict=True), strict=False):
            count = len(states)
            index = dict(zip(map(str, range(count)) if self.labelled_by_index else states, range(count), strict=True))
            try:
                places = [place * count + index[label] for place, label in zip(places, column, strict=True)]
            except KeyError as error:
                label = error.args[0]
                problem = f"{shown(parent)} has no state {shown(label)}; its states are {listed(index)}"
                raise malformed(self._lines[column.index(label)], problem) from None
        return places

    def _check_length(self, numbers: Numbers, needed: int, line: int, what: str) -> None:
        if len(numbers) != needed:
            raise malformed(line, f"{what} of {shown(self.variable)} has {len(numbers):,} numbers, not {needed:,}")


class Builder:
    """Variables, edges and tables may come in any order. `variables` holds each one's entry of the document."""

    def __init__(self) -> None:
        self.kind = "bayesian_network"
        self.variables: dict[str, dict[str, Any]] = {}
        self.warnings: list[str] = []
        self._lines: dict[str, int] = {}
        self._edges: dict[str, dict[tuple[str, str], int]] = {"edges": {}, "bidirected": {}}
        self._tables: dict[str, Table] = {}

    def variable(self, name: str, line: int) -> dict[str, Any]:
        """Declare a variable, and return its entry for the reader to fill."""
        if name in self.variables:
            raise malformed(line, f"{shown(name)} is declared again, after line {self._lines[name]}; keep one")
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise malformed(line, f"the name {shown(name)} must have 1 to {MAX_NAME_LENGTH:,} characters")
        check_size(len(self.variables) + 1, MAX_VARIABLES, "variables")
        self._lines[name] = line
        return self.variables.setdefault(name, {"name": name})

    def mention(self, name: str, line: int) -> dict[str, Any]:
        """Return a variable's entry, declaring it if this is its first mention."""
        return self.variables.get(name) or self.variable(name, line)

    def label(self, name: str, label: str) -> None:
        if len(label := label.strip()) > MAX_NAME_LENGTH:
            self.warnings.append(f"The label of {shown(name)} is cut to {MAX_NAME_LENGTH:,} characters.")
        self.variables[name]["label"] = label[:MAX_NAME_LENGTH] if label != name else ""

    def edge(self, tail: str, head: str, line: int, bidirected: bool = False) -> None:
        if tail == head:
            raise unsupported(line, f"{shown(tail)} is joined to itself, which no DAG or Markov network allows")
        self._edges["bidirected" if bidirected else "edges"].setdefault((tail, head), line)

    def table(self, variable: str, parents: Sequence[str], line: int) -> Table:
        if variable in self._tables:
            raise malformed(line, f"{shown(variable)} has a second table; keep one")
        return self._tables.setdefault(variable, Table(variable, parents, line))

    def model(self) -> Model:
        if not self.variables:
            raise malformed(1, "a model begins that has no variables")
        document: Document = {"kind": self.kind, "variables": list(self.variables.values())}
        if any(table.numbers or table.default or table.rule or table._rows for table in self._tables.values()):
            document["tables"] = list(self._table_entries())
        else:
            for table in self._tables.values():
                self._check_declared([table.variable], table.line)
                for parent in table.parents:
                    self.edge(parent, table.variable, table.line)
            for name, edges in self._edges.items():
                for ends, line in edges.items():
                    self._check_declared(ends, line)
                document |= {name: list(edges)} if edges else {}
        with located(self._line_of):
            model = build_model(document)
        model.warnings = (*self.warnings, *model.warnings)
        return model

    def _table_entries(self) -> Iterator[Document]:
        total = 0
        for table in self._tables.values():
            members = [*table.parents, table.variable]
            self._check_declared(members, table.line)
            family = [self.variables[member].get("states", ()) for member in members]
            size = 1
            for member, states in zip(members, family, strict=True):
                if not states:
                    raise malformed(self._lines[member], f"{shown(member)} has no states; list them")
                size *= len(states)
                check_size(total + size, MAX_TABLE_ENTRIES, "table entries")
            total += size
            probabilities = table.probabilities(family, size)
            yield {"variable": table.variable, "parents": table.parents, "probabilities": probabilities}

    def _check_declared(self, names: Sequence[str], line: int) -> None:
        for name in names:
            if name not in self.variables:
                hint = suggestion(name, self.variables)
                raise InvalidModel(f"On line {line}, {shown(name)} is used but never declared.{hint}", line=line)

    def _line_of(self, figures: Mapping[str, Any]) -> int:
        if edge := figures.get("edge"):
            return self._edges["edges"].get(tuple(edge)) or self._tables[edge[1]].line
        if table := self._tables.get(figures.get("table", "")):
            return table.line_of(figures.get("row"))
        return self._lines.get(figures.get("variable", ""), 1)


@contextmanager
def located(line_of: Callable[[Mapping[str, Any]], int]) -> Iterator[None]:
    """Give the line to a fault that the model itself finds, from the figures that say where it is."""
    try:
        yield
    except InvalidModel as error:
        line = line_of(error.figures)
        raise InvalidModel(f"{error.detail} See line {line}.", **error.figures, line=line) from None
