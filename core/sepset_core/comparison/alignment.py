"""Two graphs side by side, with their variables matched by name."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Pairs, pair_keys
from sepset_core.graphs import Graph


class Alignment:
    """`twin` gives each variable of `graph` its number in `other`, or -1."""

    def __init__(self, graph: Graph, other: Graph, twin: Indices | None = None) -> None:
        self.graph, self.other = graph, other
        self.twin = _twins(graph, other) if twin is None else twin

    def reversed(self) -> "Alignment":
        back, shared = np.full(len(self.other), -1, np.int32), np.flatnonzero(self.twin >= 0)
        back[self.twin[shared]] = shared
        return Alignment(self.other, self.graph, back)

    @cached_property
    def compared(self) -> Indices:
        """The variables of `graph` that are observed in both."""
        both = self.graph.variables.observed & (self.twin >= 0) & self.other.variables.observed[self.twin]
        return np.flatnonzero(both).astype(np.int32)

    @property
    def observe_the_same(self) -> bool:
        return all(graph.variables.observed.sum() == len(self.compared) for graph in (self.graph, self.other))

    def shares(self, edges: Pairs) -> Flags:
        """Say of pairs of `graph`'s variables whether `other` has an edge from the first to the second."""
        ends = self.twin[edges]
        keys = pair_keys(*(ends if self.other.directed else np.sort(ends, axis=1)).T)
        return np.asarray((ends >= 0).all(axis=1) & (self._edge_keys[np.searchsorted(self._edge_keys, keys)] == keys))

    @cached_property
    def _edge_keys(self) -> Integers:
        """Sorted, and closed by a key that no search can pass."""
        return np.append(pair_keys(*self.other.edges.T), np.iinfo(np.int64).max)


def named_count(graph: Graph) -> int:
    """How many variables have a name of their own; the hidden causes of bidirected edges come after them."""
    return len(graph) - len(graph.bidirected)


def _twins(graph: Graph, other: Graph) -> Indices:
    own, others = _identities(graph), _identities(other)
    if own == others:
        return np.arange(len(own), dtype=np.int32)
    numbers = dict(zip(others, range(len(others)), strict=True))
    return np.fromiter((numbers.get(identity, -1) for identity in own), np.int32, len(own))


def _identities(graph: Graph) -> Sequence[object]:
    """A hidden cause is known by its two effects, since its generated name depends on the order of the variables."""
    names = graph.variables.names
    causes = [frozenset((names[first], names[second])) for first, second in graph.bidirected.tolist()]
    return [*names[: named_count(graph)], *causes]
