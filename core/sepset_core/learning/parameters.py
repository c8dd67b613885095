"""A Bayesian network's tables, estimated from counts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sepset_core.arrays import Floats, Integers, index_rows
from sepset_core.datasets.dataset import Column, folded, written_number
from sepset_core.errors import InvalidRequest, UnknownState, UnsupportedModel, listed, shown
from sepset_core.limits import MAX_TABLE_ENTRIES, check_size
from sepset_core.models import BayesianNetwork, Document, Model
from sepset_core.models.checks import a_name
from sepset_core.statistics.counting import table_of
from sepset_core.statistics.findings import Progress
from sepset_core.variables import States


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


def network_to_fit(model: Model) -> BayesianNetwork:
    if not isinstance(model, BayesianNetwork):
        raise UnsupportedModel(f"Only a bayesian_network can be fitted; convert this {model.kind} model first.")
    if (latent := np.flatnonzero(model.variables.latent)).size:
        raise UnsupportedModel(
            f"The tables of the hidden {listed(model.variables.named(latent))} cannot be counted from data; "
            "fit a model in which every variable is observed."
        )
    return model


class Fitting:
    """`columns` has one for each variable of the unrolled network. The copies on a plate share their table."""

    def __init__(self, network: BayesianNetwork, columns: Sequence[Column]) -> None:
        self._network, self._columns = network, [_discrete(column) for column in columns]
        declared = network.declared
        self._document = network.document()
        parents: list[list[int]] = [[] for _ in range(len(declared))]
        for table in self._document.get("tables", ()):
            parents[declared.index(table["variable"])] = declared.indices(table["parents"]).tolist()
        for parent, child in () if network.has_numbers else self._document["edges"]:
            parents[declared.index(child)].append(declared.index(parent))
        self._families = index_rows([[*own, child] for child, own in enumerate(parents)])
        self._scopes, self._origins = network.plates.scopes(self._families)
        if len(self._scopes) > len(network.variables):
            raise UnsupportedModel("A variable has a parent on a plate that it is not on itself; unroll that plate.")
        check_size(self.entries, MAX_TABLE_ENTRIES, "table entries")

    @cached_property
    def states(self) -> list[States]:
        """Each declared variable's states: those that the model lists, or else the levels of its columns."""
        seen: list[dict[str, None]] = [{} for _ in range(len(self._families))]
        for origin, column in zip(self._origins.tolist(), self._columns, strict=True):
            seen[origin] |= dict.fromkeys(column.levels or ())
        declared = self._network.declared
        for name, states, levels in zip(declared.names, declared.states, seen, strict=True):
            if not states and not levels:
                raise InvalidRequest(f"The column of {shown(name)} is empty; list the variable's states in the model.")
            for level in () if states else levels:
                a_name(level, f"A state of {shown(name)}")
        return [states or tuple(levels) for states, levels in zip(declared.states, seen, strict=True)]

    @cached_property
    def entries(self) -> int:
        return sum(math.prod(len(self.states[member]) for member in family.tolist()) for family in self._families)

    @property
    def members(self) -> int:
        """How many passes over a column the counting takes."""
        return len(self._scopes.items)

    def tables(self, report: Progress) -> Iterator[FittedTable]:
        names, origins = self._network.declared.names, self._origins.tolist()
        columns = [
            _in_states(column, self.states[origin], name)
            for name, column, origin in zip(self._network.variables.names, self._columns, origins, strict=True)
        ]
        copies = iter(self._scopes)
        for variable, count in enumerate(np.bincount(origins).tolist()):
            family = self._families[variable].tolist()
            counts = np.zeros(math.prod(len(self.states[member]) for member in family), np.int64)
            for _ in range(count):
                report(variable / len(names))
                counts += table_of([columns[member] for member in next(copies).tolist()])
            parents = {names[parent]: self.states[parent] for parent in family[:-1]}
            yield FittedTable(names[variable], parents, counts.reshape(-1, len(self.states[variable])))

    def document(self, tables: Sequence[FittedTable], prior: float) -> Document:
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


def _in_states(column: Column, states: States, variable: str) -> Column:
    """Recode a column by a variable's states. A level that is no state may be another spelling of just one."""
    if column.levels == states:
        return column
    places = {state: place for place, state in enumerate(states)}
    alike: dict[str, list[int]] = {}
    for state, place in places.items():
        alike.setdefault(_gist(state), []).append(place)
    codes = []
    for level in column.levels or ():
        matches = [places[level]] if level in places else alike.get(_gist(level), [])
        if len(matches) != 1:
            raise UnknownState(
                f"The column {shown(column.name)} holds {shown(level)}, but the states of {shown(variable)} are "
                f"{listed(states)}; add the state, correct the data, or upload it with that text in 'missing'.",
                variable=variable,
            )
        codes += matches
    return Column(column.name, np.array([*codes, len(states)], np.min_scalar_type(len(states)))[column.values], states)


def _gist(text: str) -> str:
    """Drop letter case, the apostrophe that guards a spreadsheet's cell, and the way a number is written."""
    try:
        return written_number(float(text))
    except ValueError:
        return folded(text).strip().removeprefix("'")
