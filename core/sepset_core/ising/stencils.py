"""The bonds of each spin, as offsets to its neighbours, for the kernels that take one spin at a time."""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Floats, Indices, Integers, Pairs, starts_of

LONGEST_RUN = 1024


class Stencils(NamedTuple):
    """Spins of one kind share a stencil: the same field, and the same couplings at the same offsets from them.

    In a graph each spin is a kind of its own. A uniform lattice has at most 27, so its bonds take no memory.
    """

    kinds: NDArray[np.uint8]  # [spin], and empty in a graph
    runs: Integers  # where each run of at most `LONGEST_RUN` spins of one kind starts, and where the last ends
    starts: Integers  # [kind]: its first bond
    forwards: Integers  # [kind]: its first bond with a positive offset, after all those with negative ones
    offsets: Indices  # [bond]
    couplings: Floats  # [bond]
    fields: Floats  # [kind]


def graph_stencils(pairs: Pairs, couplings: Floats, fields: Floats) -> Stencils:
    """Each pair has its lower number first."""
    lower, higher = pairs.T
    owners = np.concatenate([higher, lower])
    order = np.argsort(owners, kind="stable")
    starts = starts_of(np.bincount(owners, minlength=len(fields)))
    return Stencils(
        np.empty(0, np.uint8),
        np.arange(len(fields) + 1),
        starts,
        starts[:-1] + np.bincount(higher, minlength=len(fields)),
        np.concatenate([lower - higher, higher - lower]).astype(np.int32)[order],
        np.concatenate([couplings, couplings])[order],
        fields,
    )


def lattice_stencils(shape: Sequence[int], periodic: bool, couplings: Sequence[float], field: float) -> Stencils:
    """`shape` has no side of 1. A spin's kind says whether it is first, inside or last along each axis."""
    places, rows = [], []
    for axis, side in enumerate(shape):
        place = np.ones(side, np.uint8)
        place[[0, -1]] = 0, 2
        places.append(place * 3 ** (len(shape) - 1 - axis))
    for kind in product(range(3), repeat=len(shape)):
        row = []
        for axis, side in enumerate(shape):
            steps_by_place = ([1, side - 1], [-1, 1], [-1, 1 - side]) if periodic else ([1], [-1, 1], [-1])
            steps = steps_by_place[kind[axis]]
            row += [(step * math.prod(shape[axis + 1 :]), couplings[axis]) for step in steps]
        rows.append(sorted(row))
    starts = starts_of([len(row) for row in rows])
    kinds, cuts = reduce(np.add.outer, places).ravel(), np.unique([0, *range(1, shape[-1], LONGEST_RUN), shape[-1] - 1])
    return Stencils(
        kinds,
        np.append(np.add.outer(np.arange(0, len(kinds), shape[-1]), cuts), len(kinds)),
        starts,
        starts[:-1] + np.array([sum(offset < 0 for offset, _ in row) for row in rows]),
        np.array([offset for row in rows for offset, _ in row], np.int32),
        np.array([coupling for row in rows for _, coupling in row]),
        np.full(len(rows), field),
    )
