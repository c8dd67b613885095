"""Independences that one graph implies and another does not, each with its open path and the edge to blame."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Pairs
from sepset_core.comparison.alignment import Alignment
from sepset_core.comparison.inclusion import Inclusion
from sepset_core.graphs import Graph
from sepset_core.independence import OpenPath, are_independent, prove
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.statement import Statement

MAX_WITNESSES = 50
_MOST_GIVEN_IN_ALL = 500_000
_MOST_GIVEN_TO_PRUNE = 12
_SECONDS_PER_WITNESS = 3e-4


class Witness(NamedTuple):
    """A statement that holds in one graph alone. `path` and `edge` are in the graph where it fails.

    `edge` is None if what is selected is to blame, or if the edge lies past the end of a truncated path.
    """

    statement: Statement
    path: OpenPath
    edge: list[str] | None


class Losses:
    """What `alignment.graph` implies of the variables that both observe, and `alignment.other` does not."""

    def __init__(self, alignment: Alignment) -> None:
        self._forwards, self._backwards = alignment, alignment.reversed()

    def expected_seconds(self) -> float:
        testing = self._inclusion.expected_seconds() if self._inclusion else 0
        return testing + self._wanted * _SECONDS_PER_WITNESS

    def witnesses(self, progress: Progress = UNWATCHED) -> list[Witness]:
        """Return the shortest statement found for each edge to blame, and none only if nothing is lost."""
        if not self._inclusion:
            return []
        failing = self._inclusion.failing(progress.within(0, 0.9))
        found: dict[tuple[str, ...], Witness] = {}
        tries, given_in_all = 2 * self._wanted, 0
        for number, statement in enumerate(islice(self._statements(self._inclusion, failing), tries)):
            progress.report(0.9 + 0.1 * number / tries)
            witness = _explained(self._backwards, self._pruned(statement))
            cause = tuple(witness.edge or ())
            if cause not in found or _length(witness) < _length(found[cause]):
                found[cause] = witness
            given_in_all += len(witness.statement.given)
            if len(found) == self._wanted or given_in_all > _MOST_GIVEN_IN_ALL:
                break
        return list(found.values())

    @property
    def _wanted(self) -> int:
        """How many witnesses to look for: one for each edge that could be to blame."""
        return min(max(len(self._new_edges), 1), MAX_WITNESSES)

    @cached_property
    def _new_edges(self) -> Pairs:
        """The edges of the other graph that the first lacks. If only one is directed, that is all of them."""
        graph, other = self._forwards.graph, self._forwards.other
        if graph.directed != other.directed:
            return other.edges
        return other.edges[~self._backwards.shares(other.edges)]

    @cached_property
    def _inclusion(self) -> Inclusion | None:
        """None where the other graph is part of the first, since dropping edges opens no path."""
        alignment = self._forwards
        if not self._new_edges.size and set(alignment.twin[alignment.graph.selected]) == set(alignment.other.selected):
            return None
        return Inclusion(alignment)

    def _statements(self, inclusion: Inclusion, failing: Indices) -> Iterator[Statement]:
        """Yield first the statements about the two ends of a new edge, and then one for each other failure."""
        ends, named = self._backwards.twin[self._new_edges], self._forwards.graph.variables.named
        for variable in failing[np.argsort(~np.isin(failing, ends), kind="stable")].tolist():
            others, given = inclusion.lost_at(variable)
            joined = others[np.isin(others, ends[(ends == variable).any(axis=1)])]
            partners = joined if joined.size else others[-1:]
            for partner in partners.tolist():
                x, y = named(np.array(sorted([variable, partner])))
                yield Statement([x], [y], named(given))

    def _pruned(self, statement: Statement) -> Statement:
        """Drop given variables for as long as the statement still tells the two graphs apart."""
        x, y, given = statement
        while 0 < len(given) <= _MOST_GIVEN_TO_PRUNE:
            shorter = [Statement(x, y, [name for name in given if name != dropped]) for dropped in given]
            telling = are_independent(self._forwards.graph, shorter) & ~are_independent(self._forwards.other, shorter)
            if not telling.any():
                break
            given = shorter[int(telling.argmax())].given
        return Statement(x, y, given)


def witness_between(graph: Graph, other: Graph, statement: Statement) -> Witness:
    """Explain one statement that fails in `graph` and holds in `other`. A large lattice is not listed for this."""
    if not graph.slow_to_list and not other.slow_to_list:
        return _explained(Alignment(graph, other), statement)
    path = _open_path(graph, statement)
    for at, ends in enumerate(pairwise(path.variables)):
        first, second = map(other.variables.find, ends)
        if first is None or second is None or not other.adjacent(first, second):
            return Witness(statement, path, list(ends[::-1] if path.forwards and not path.forwards[at] else ends))
    return Witness(statement, path, None)


def _explained(alignment: Alignment, statement: Statement) -> Witness:
    """Explain a statement that fails in `alignment.graph` and holds in `alignment.other`."""
    path = _open_path(alignment.graph, statement)
    suspects = _suspects(alignment, path)
    if not suspects.size:
        return Witness(statement, path, None)
    return Witness(statement, path, alignment.graph.variables.named(suspects[alignment.shares(suspects).argmin()]))


def _open_path(graph: Graph, statement: Statement) -> OpenPath:
    proof = prove(graph, statement)
    assert not proof.independent
    return proof


def _length(witness: Witness) -> tuple[int, int]:
    return len(witness.path.variables), len(witness.statement.given)


def _suspects(alignment: Alignment, path: OpenPath) -> Pairs:
    """Return edges among which is one for lack of which the other graph blocks the path.

    Either that graph lacks an edge of the path, or it has a collider where the path has none or the other way round, or
    it lacks an edge on the way down from a collider to the variable that opens it.
    """
    graph = alignment.graph
    route = graph.variables.indices(path.variables)
    steps = np.stack([route[:-1], route[1:]], axis=1)
    along, against = alignment.shares(steps), alignment.shares(steps[:, ::-1])
    rank = graph.adjacency.rank[steps]
    edges: Pairs = np.where(rank[:, :1] > rank[:, 1:], steps[:, ::-1], steps)
    if (missing := ~along & ~against).any():
        return edges[missing]

    collides = np.array([name in path.openers for name in path.variables[1:-1]], np.bool_)
    collides_in_other = (along & ~against)[:-1] & (against & ~along)[1:]
    if (turned := np.flatnonzero(collides != collides_in_other)).size:
        return edges[turned[0] : turned[0] + 2]

    descents = np.concatenate([edges[:0], *(_descent(graph, *ends) for ends in path.openers.items())])
    return descents[~alignment.shares(descents)]


def _descent(graph: Graph, collider: str, opener: str) -> Pairs:
    """Return the edges of a directed path from a collider down to the variable that opens it."""
    parents, (top, bottom) = graph.adjacency.up, graph.variables.indices([collider, opener]).tolist()
    below, queue = {bottom: bottom}, [bottom]
    for variable in queue:
        if top in below:
            break
        fresh = [parent for parent in parents[variable].tolist() if parent not in below]
        below |= dict.fromkeys(fresh, variable)
        queue += fresh
    route = [top]
    while route[-1] != bottom:
        route.append(below[route[-1]])
    return np.array(list(pairwise(route)), np.int32).reshape(-1, 2)
