"""Independences that one model implies and another does not, each with its open path and the edge to blame."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Pairs
from sepset_core.comparison.alignment import Alignment
from sepset_core.comparison.inclusion import Inclusion
from sepset_core.graphs.graph import Dag
from sepset_core.independence import OpenPath, are_independent, prove
from sepset_core.models import Model
from sepset_core.statement import Statement

MAX_WITNESSES = 50
_MOST_NAMES = 500_000
_MOST_PRUNED = 12


class Witness(NamedTuple):
    """`path` and `edge` are in the model where the statement fails."""

    statement: Statement
    path: OpenPath
    edge: list[str] | None


class Losses:
    """What `alignment.model` implies of the shared variables, and `alignment.other` does not."""

    def __init__(self, alignment: Alignment) -> None:
        self._forwards, self._backwards = alignment, alignment.reversed()

    @property
    def wanted(self) -> int:
        """How many witnesses to look for: one for each edge that could be to blame."""
        return min(max(len(self._new_edges), 1), MAX_WITNESSES)

    def expected_steps(self) -> float:
        return self._inclusion.expected_steps() if self._inclusion else 0

    def witnesses(self, progress: Callable[[float], None]) -> list[Witness]:
        """Return one statement for each edge found to blame, and none only if nothing is lost."""
        if not self._inclusion:
            return []
        failing = self._inclusion.failing(lambda done: progress(0.9 * done))
        found: dict[tuple[str, ...], Witness] = {}
        wanted, names = self.wanted, 0
        for number, statement in enumerate(islice(self._statements(self._inclusion, failing), 2 * wanted)):
            progress(0.9 + 0.05 * number / wanted)
            witness = explained(self._backwards, self._pruned(statement))
            cause, names = tuple(witness.edge or ()), names + len(witness.statement.given)
            if cause not in found or _length(witness) < _length(found[cause]):
                found[cause] = witness
            if len(found) == wanted or names > _MOST_NAMES:
                break
        return list(found.values())

    @cached_property
    def _new_edges(self) -> Pairs:
        """The edges of the other model that the first lacks. Between kinds, that is all of them."""
        first, edges = self._forwards.model.graph, self._forwards.other.graph.edges
        return edges[~self._backwards.shares(edges)] if type(first) is type(self._forwards.other.graph) else edges

    @cached_property
    def _inclusion(self) -> Inclusion | None:
        """None where the other graph is part of the first, since dropping edges opens no path."""
        first, second = self._forwards.model.graph.adjacency, self._forwards.other.graph.adjacency
        twin, own = self._forwards.twin, self._forwards.compared
        if not self._new_edges.size and set(twin[first.selected]) == set(second.selected):
            return None
        return Inclusion(first, second, own, twin[own])

    def _statements(self, inclusion: Inclusion, failing: Indices) -> Iterator[Statement]:
        """Yield first the statements about the two ends of a new edge, and then one for each other failure."""
        ends, named = self._backwards.twin[self._new_edges], self._forwards.model.variables.named
        for variable in failing[np.argsort(~np.isin(failing, ends), kind="stable")].tolist():
            others, given = inclusion.witnesses(variable)
            joined = others[np.isin(others, ends[(ends == variable).any(axis=1)])]
            for other in (joined if joined.size else others[-1:]).tolist():
                x, y = named(np.array(sorted([variable, other])))
                yield Statement([x], [y], named(given))

    def _pruned(self, statement: Statement) -> Statement:
        """Drop given variables for as long as the statement still tells the two models apart."""
        x, y, given = statement
        while 0 < len(given) <= _MOST_PRUNED:
            shorter = [Statement(x, y, [name for name in given if name != dropped]) for dropped in given]
            first, second = self._forwards.model.graph, self._forwards.other.graph
            telling = are_independent(first, shorter) & ~are_independent(second, shorter)
            if not telling.any():
                break
            given = shorter[int(telling.argmax())].given
        return Statement(x, y, given)


def explained(alignment: Alignment, statement: Statement) -> Witness:
    """Explain a statement that fails in `alignment.model` and holds in `alignment.other`."""
    path = prove(alignment.model.graph, statement)
    assert not path.independent
    return Witness(statement, path, _blamed(alignment, path))


def witness_between(model: Model, other: Model, statement: Statement) -> Witness:
    """Explain one statement that fails in `model` and holds in `other`. A large lattice is not listed for this."""
    if not model.graph.slow_to_list and not other.graph.slow_to_list:
        return explained(Alignment(model, other), statement)
    path = prove(model.graph, statement)
    assert not path.independent
    for at, ends in enumerate(pairwise(path.variables)):
        first, second = map(other.variables.find, ends)
        if first is None or second is None or not other.graph.adjacent(first, second):
            return Witness(statement, path, list(ends[::-1] if path.forwards and not path.forwards[at] else ends))
    return Witness(statement, path, None)


def _length(witness: Witness) -> tuple[int, int]:
    return len(witness.path.variables), len(witness.statement.given)


def _blamed(alignment: Alignment, path: OpenPath) -> list[str] | None:
    """Return an edge for lack of which the other model blocks the path; None if what is selected explains that."""
    model = alignment.model
    route = model.variables.indices(path.variables)
    edges = np.stack([route[:-1], route[1:]], axis=1)
    along, against = alignment.shares(edges), alignment.shares(edges[:, ::-1])
    rank = model.graph.adjacency.rank[edges]
    edges = np.where(rank[:, :1] > rank[:, 1:], edges[:, ::-1], edges)
    collides = np.array([name in path.openers for name in path.variables[1:-1]], np.bool_)
    turned = np.flatnonzero(collides != (along & ~against)[:-1] & (against & ~along)[1:])
    if not (along | against).all():
        suspects = edges[~(along | against)]
    elif turned.size:
        suspects = edges[turned[0] : turned[0] + 2]
    else:
        descents = [_descent(alignment, collider, opener) for collider, opener in path.openers.items()]
        suspects = np.concatenate([np.empty((0, 2), np.int32), *descents])
        suspects = suspects[~alignment.shares(suspects)]
    return model.variables.named(suspects[alignment.shares(suspects).argmin()]) if suspects.size else None


def _descent(alignment: Alignment, collider: str, opener: str) -> Pairs:
    """Return the edges of a directed path from a collider down to the variable that opens it."""
    graph, (top, bottom) = alignment.model.graph, alignment.model.variables.indices([collider, opener]).tolist()
    assert isinstance(graph, Dag)
    below, queue = {bottom: bottom}, [bottom]
    for variable in queue:
        if top in below:
            break
        fresh = [parent for parent in graph.parents[variable].tolist() if parent not in below]
        below |= dict.fromkeys(fresh, variable)
        queue += fresh
    route = [top]
    while route[-1] != bottom:
        route.append(below[route[-1]])
    return np.array(list(pairwise(route)), np.int32).reshape(-1, 2)
