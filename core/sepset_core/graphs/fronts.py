"""The tree of cliques on which a sparse matrix is factorized, one small dense matrix at a time (Liu 1992)."""

from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers, Ragged, grouped, pair_keys, starts_of
from sepset_core.errors import TooLarge
from sepset_core.graphs._minimum_degree import Elimination, minimum_degree
from sepset_core.kernels.compiler import accessor, nonallocating


class Fronts(NamedTuple):
    """Cliques, each straight after its descendants, so that what children leave for their parents fits on a stack.

    A front's members are in the order of elimination. It eliminates the first `pivots` of them, and hands the rest,
    its separator, to its parent. Each factor is in one front that has all its variables.
    """

    member_starts: Integers
    members: Indices
    pivots: Integers
    child_starts: Integers
    children: Indices
    factor_starts: Integers
    factors: Indices

    @property
    def sizes(self) -> Integers:
        return np.diff(self.member_starts)

    @property
    def width(self) -> int:
        return int(self.sizes.max())

    @property
    def entries(self) -> int:
        """The numbers in the pivots' rows."""
        return int(self.sizes @ self.pivots)

    @property
    def products(self) -> float:
        """Roughly the multiplications of one Cholesky factorization, with the copying of separators."""
        sizes = self.sizes.astype(np.float64)
        return float(((sizes**3 - (sizes - self.pivots) ** 3) / 6 + sizes**2).sum())

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)

    def stack_height(self, extra: int = 0) -> int:
        """The most numbers on the stack, if each separator has a square matrix with `extra` more columns."""
        separators = self.sizes - self.pivots
        pushed = separators * (separators + extra)
        popped = starts_of(pushed[self.children])[self.child_starts[1:]]
        return int((np.cumsum(pushed) - popped).max())


def find_fronts(scopes: Ragged[np.int32], count: int) -> Fronts:
    """Return small fronts for factors over `count` variables. Raises `TooLarge` if there seem to be none."""
    elimination = minimum_degree(scopes, count)
    if elimination is None:
        raise TooLarge(
            "The continuous variables are too densely connected: eliminating them would take tens of millions of "
            "coefficients, in the best order that was found. Use a sparser model."
        )
    return _in_postorder(elimination)


def fronts_of_families(scopes: Ragged[np.int32], families: Ragged[np.int32]) -> Fronts:
    """Return a front for each of a triangulation's families, which are in the order of elimination."""
    count, ends = len(families), families.starts[1:] - 1
    steps = np.argsort(families.items[ends]).astype(np.int32)
    separators = Ragged(
        np.append(families.starts - np.arange(count + 1), ends[-1] + 1 - count), np.delete(families.items, ends)
    )
    homes = np.full(len(scopes) + count, count, np.int32)
    np.minimum.at(homes, scopes.owners, steps[scopes.items])
    np.minimum.at(homes, len(scopes) + separators.owners, steps[separators.items])
    return _in_postorder(Elimination(steps, separators, homes))


def _in_postorder(elimination: Elimination) -> Fronts:
    steps, separators, homes = elimination
    count, total = len(steps), len(separators)
    factor_homes, parents = np.split(homes, [len(homes) - total + 1])
    places = np.empty(total, np.int32)
    _number_in_postorder(parents, np.ones(total, np.int32), places)
    order = np.argsort(places[steps], kind="stable").astype(np.int32)
    ranks = np.empty(count, np.int32)
    ranks[order] = np.arange(count)
    owners = places[np.concatenate([steps, separators.owners])]
    keys = np.sort(pair_keys(owners, np.concatenate([ranks, ranks[separators.items]])))
    children = grouped(places[parents][np.argsort(places[:-1])], np.arange(total - 1, dtype=np.int32), total)
    factors = grouped(places[factor_homes], np.arange(len(factor_homes), dtype=np.int32), total)
    return Fronts(
        starts_of(np.bincount(owners, minlength=total)),
        order[keys & 0xFFFFFFFF],
        np.bincount(places[steps], minlength=total),
        children.starts,
        children.items,
        factors.starts,
        factors.items,
    )


@accessor
def members_of(fronts: Fronts, front: int) -> Indices:
    return fronts.members[fronts.member_starts[front] : fronts.member_starts[front + 1]]


@accessor
def separator_of(fronts: Fronts, front: int) -> Indices:
    return fronts.members[fronts.member_starts[front] + fronts.pivots[front] : fronts.member_starts[front + 1]]


@nonallocating
def _number_in_postorder(parents: Indices, sizes: Indices, places: Indices) -> None:
    """Every node comes before its parent, and the root is last. `sizes` starts as ones."""
    for node in range(len(parents)):
        sizes[parents[node]] += sizes[node]
    # Once a node has its place, its size gives way to the last place that is still free below it.
    places[-1], sizes[-1] = len(parents), len(parents) - 1
    for node in range(len(parents) - 1, -1, -1):
        places[node] = sizes[parents[node]]
        sizes[parents[node]] -= sizes[node]
        sizes[node] = places[node] - 1
