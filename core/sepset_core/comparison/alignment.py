"""Two models side by side, with their variables matched by name."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Pairs, pair_keys
from sepset_core.models import Model


class Alignment:
    """`twin` gives each variable of `model` its number in `other`, or -1."""

    def __init__(self, model: Model, other: Model, twin: Indices | None = None) -> None:
        self.model, self.other = model, other
        self.twin = _twins(model, other) if twin is None else twin

    def reversed(self) -> "Alignment":
        back, shared = np.full(len(self.other.variables), -1, np.int32), np.flatnonzero(self.twin >= 0)
        back[self.twin[shared]] = shared
        return Alignment(self.other, self.model, back)

    @cached_property
    def compared(self) -> Indices:
        """The variables of `model` that are observed in both."""
        both = self.model.variables.observed & (self.twin >= 0) & self.other.variables.observed[self.twin]
        return np.flatnonzero(both).astype(np.int32)

    def shares(self, edges: Pairs) -> Flags:
        """Say of pairs of `model`'s variables whether `other` has an edge from the first to the second."""
        ends = self.twin[edges]
        keys = pair_keys(*(ends if self.other.graph.directed else np.sort(ends, axis=1)).T)
        return np.asarray((ends >= 0).all(axis=1) & (self._edge_keys[np.searchsorted(self._edge_keys, keys)] == keys))

    @cached_property
    def _edge_keys(self) -> Integers:
        return np.append(pair_keys(*self.other.graph.edges.T), 2**63 - 1)


def named_count(model: Model) -> int:
    """How many variables have a name of their own; the hidden causes of bidirected edges come after them."""
    return len(model.variables) - len(model.graph.bidirected)


def _twins(model: Model, other: Model) -> Indices:
    own, others = _identities(model), _identities(other)
    if own == others:
        return np.arange(len(own), dtype=np.int32)
    numbers = dict(zip(others, range(len(others)), strict=True))
    return np.fromiter((numbers.get(identity, -1) for identity in own), np.int32, len(own))


def _identities(model: Model) -> Sequence[object]:
    """A hidden cause is known by its two effects, since its generated name depends on the order of the variables."""
    names = model.variables.names
    causes = [frozenset((names[first], names[second])) for first, second in model.graph.bidirected.tolist()]
    return [*names[: named_count(model)], *causes]
