"""A Bayesian network's tables, estimated from counts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sepset_core.arrays import Floats, Integers, index_rows
from sepset_core.costs import Cost
from sepset_core.datasets.dataset import Column
from sepset_core.errors import InvalidRequest, UnsupportedModel, listed, shown
from sepset_core.limits import MAX_TABLE_ENTRIES, check_size
from sepset_core.models import Document, Model
from sepset_core.models.checks import a_name
from sepset_core.models.plates import Plates
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.statistics.counting import BYTES_PER_ROW_SCANNED, SECONDS_PER_VALUE_TALLIED, table_of
from sepset_core.statistics.plans import SECONDS_TO_START
from sepset_core.variables import States, Variables

SECONDS_PER_TABLE = 1e-4
SECONDS_PER_VALUE_RECODED = 2e-9
SECONDS_PER_ENTRY, BYTES_PER_ENTRY = 8e-8, 60


@dataclass(frozen=True, eq=False)
class FittedTable:
    """`counts` has a row for each combination of the parents' states, with the last parent's varying fastest."""

    variable: str
    parents: dict[str, States]
    counts: Integers

    def probabilities(self, prior: float) -> Floats:
        """Return the posterior mean under a Dirichlet prior. A row with no data is uniform, even with no prior."""
        weights = self.counts.astype(np.float64)
        weights += np.where(self.counts.any(axis=1, keepdims=True), prior, 1.0)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights.ravel()

    def empty_rows(self) -> Integers:
        return np.flatnonzero(~self.counts.any(axis=1))

    def condition(self, row: int) -> dict[str, str]:
        """Return the parents' states in one row."""
        found = []
        for parent, states in reversed(self.parents.items()):
            row, state = divmod(row, len(states))
            found.append((parent, states[state]))
        return dict(reversed(found))


def require_countable(model: Model) -> tuple[Variables, Plates]:
    """Return a Bayesian network's declared variables and plates, or refuse a model whose tables cannot be counted."""
    if not model.graph.directed or model.declared is None or model.plates is None:
        raise UnsupportedModel(f"Only a bayesian_network can be fitted; convert this {model.kind} model first.")
    if (latent := np.flatnonzero(model.variables.latent)).size:
        raise UnsupportedModel(
            f"The tables of the hidden {listed(model.variables.named(latent))} cannot be counted from data; "
            "fit a model in which every variable is observed."
        )
    return model.declared, model.plates


class Fitting:
    """Estimates a network's tables by counting. The copies on a plate share their table.

    `columns` has one for each variable of the unrolled network, with its states as levels if it lists any.
    """

    def __init__(self, network: Model, columns: Sequence[Column]) -> None:
        declared, plates = require_countable(network)
        self._columns = [_discrete(column) for column in columns]
        self._declared, self._document = declared, network.document()
        parents: list[list[int]] = [[] for _ in range(len(declared))]
        for table in self._document.get("tables", ()):
            parents[declared.index(table["variable"])] = declared.indices(table["parents"]).tolist()
        if network.distribution is None:
            for parent, child in self._document["edges"]:
                parents[declared.index(child)].append(declared.index(parent))
        self._families = index_rows([[*own, child] for child, own in enumerate(parents)])
        self._scopes, self._origins = plates.scopes(self._families)
        if len(self._scopes) > len(network.variables):
            raise UnsupportedModel("A variable has a parent on a plate that it is not on itself; unroll that plate.")
        check_size(self.entries, MAX_TABLE_ENTRIES, "table entries")

    @cached_property
    def states(self) -> list[States]:
        """Each declared variable's states: those that the model lists, or else the levels of its columns."""
        seen: list[dict[str, None]] = [{} for _ in range(len(self._families))]
        for origin, column in zip(self._origins.tolist(), self._columns, strict=True):
            seen[origin] |= dict.fromkeys(column.levels or ())
        declared = self._declared
        for name, states, levels in zip(declared.names, declared.states, seen, strict=True):
            if states:
                continue
            if not levels:
                raise InvalidRequest(f"The column of {shown(name)} is empty; list the variable's states in the model.")
            for level in levels:
                a_name(level, f"A state of {shown(name)}")
        return [states or tuple(levels) for states, levels in zip(declared.states, seen, strict=True)]

    @cached_property
    def entries(self) -> int:
        return sum(math.prod(len(self.states[member]) for member in family.tolist()) for family in self._families)

    @property
    def cost(self) -> Cost:
        variables, rows = len(self._columns), len(self._columns[0].values)
        per_row = SECONDS_PER_VALUE_RECODED * variables + SECONDS_PER_VALUE_TALLIED * len(self._scopes.items)
        return Cost(
            SECONDS_TO_START + SECONDS_PER_TABLE * variables + rows * per_row + SECONDS_PER_ENTRY * self.entries,
            rows * (variables + BYTES_PER_ROW_SCANNED) + BYTES_PER_ENTRY * self.entries,
        )

    def tables(self, progress: Progress = UNWATCHED) -> Iterator[FittedTable]:
        """Count each declared variable's family, over the rows in which it is complete."""
        names, origins = self._declared.names, self._origins.tolist()
        columns = [_in_states(column, self.states[at]) for column, at in zip(self._columns, origins, strict=True)]
        copies = iter(self._scopes)
        for variable, count in enumerate(np.bincount(origins).tolist()):
            family = self._families[variable].tolist()
            counts = np.zeros(math.prod(len(self.states[member]) for member in family), np.int64)
            for _ in range(count):
                progress.report(variable / len(names))
                counts += table_of([columns[member] for member in next(copies).tolist()])
            parents = {names[parent]: self.states[parent] for parent in family[:-1]}
            yield FittedTable(names[variable], parents, counts.reshape(-1, len(self.states[variable])))

    def document(self, tables: Sequence[FittedTable], prior: float) -> Document:
        """Return the network's document with these tables, and with the states that they are over."""
        variables = [
            (entry if isinstance(entry, dict) else {"name": entry}) | {"states": states}
            for entry, states in zip(self._document["variables"], self.states, strict=True)
        ]
        entries = [
            {"variable": table.variable, "parents": list(table.parents), "probabilities": table.probabilities(prior)}
            for table in tables
        ]
        return self._document | {"variables": variables, "tables": entries}


def _discrete(column: Column) -> Column:
    counted = column.counted()
    if counted.levels is None:
        raise InvalidRequest(
            f"The column {shown(column.name)} is continuous, and tables need states; group its values, or upload it "
            "with the type 'discrete'."
        )
    return counted


def _in_states(column: Column, states: States) -> Column:
    """Recode a column by states that include all its levels."""
    if column.levels == states:
        return column
    places = {state: place for place, state in enumerate(states)}
    codes = [*(places[level] for level in column.levels or ()), len(states)]
    return Column(column.name, np.array(codes, np.min_scalar_type(len(states)))[column.values], states)
