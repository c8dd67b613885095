"""The bonds of each spin, as offsets to its neighbours, for the kernels that take one spin at a time."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Floats, Indices, Integers, Pairs, starts_of
from sepset_core.graphs import Lattice

LONGEST_RUN = 1024


class Stencils(NamedTuple):
    """Spins of one kind share a stencil: the same field, and the same couplings at the same offsets from them.

    In a graph each spin is a kind of its own. A uniform lattice has few, so its bonds take no memory.
    """

    kinds: NDArray[np.uint16]  # [spin], and empty in a graph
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
        np.empty(0, np.uint16),
        np.arange(len(fields) + 1),
        starts,
        starts[:-1] + np.bincount(higher, minlength=len(fields)),
        np.concatenate([lower - higher, higher - lower]).astype(np.int32)[order],
        np.concatenate([couplings, couplings])[order],
        fields,
    )


def lattice_stencils(lattice: Lattice, couplings: Sequence[float], field: float) -> Stencils:
    """Return the stencils of a lattice whose spins are numbered `in_rows`, with a coupling for each bond of its cell.

    A spin's kind says which site of its cell it is, and how near that is to each end of each axis.
    """
    shape, sites = lattice.shape, lattice.cell.sites
    places, samples = zip(*map(places_along, shape, lattice.reach, lattice.reach), strict=True)
    cells = np.array(list(product(*samples))).T
    kinds, offsets, strengths = [], [], []
    for bond, coupling in zip(lattice.directed_bonds, np.repeat(couplings, 2), strict=True):
        moved = cells + np.array(bond.offset)[:, None]
        (bonded,) = lattice.contains(moved).nonzero()
        kinds.append(bonded * sites + bond.source)
        offsets.append((_in_row(lattice, moved, bond.target) - _in_row(lattice, cells, bond.source))[bonded])
        strengths.append(np.full(len(bonded), coupling))
    owners, steps = np.concatenate(kinds), np.concatenate(offsets)
    order, count = np.lexsort((steps, owners)), cells.shape[1] * sites
    starts = starts_of(np.bincount(owners, minlength=count))
    of_spins = combined([*places, np.arange(sites)], [*map(len, samples), sites])
    cuts = np.union1d(samples[-1], np.arange(0, shape[-1], LONGEST_RUN))
    return Stencils(
        in_rows(lattice, of_spins),
        np.append(np.add.outer(np.arange(0, lattice.size, shape[-1]), cuts), lattice.size),
        starts,
        starts[:-1] + np.bincount(owners[steps < 0], minlength=count),
        steps[order].astype(np.int32),
        np.concatenate(strengths)[order],
        np.full(count, field),
    )


def places_along(side: int, first: int, last: int) -> tuple[NDArray[np.uint8], Integers]:
    """Give each of the `first` and `last` few positions along a side a place of its own, and all the rest one place.

    Return the place of each position, and the first position of each place.
    """
    starts = np.unique([*range(min(first + 1, side)), *range(max(side - last, 0), side)])
    return np.arange(len(starts), dtype=np.uint8).repeat(np.diff(starts, append=side)), starts


def combined(digits: Sequence[NDArray[Any]], bases: Sequence[int]) -> NDArray[np.uint16]:
    """Return the number that each combination of digits spells, with the last digit varying fastest."""
    numbers = np.zeros((), np.uint16)
    for digit, base in zip(digits, bases, strict=True):
        numbers = np.add.outer(numbers * base, digit.astype(np.uint16))
    return numbers.ravel()


def in_rows(lattice: Lattice, values: NDArray[Any]) -> NDArray[Any]:
    """Reorder a value for each site, so that along the last axis like sites of the cells follow one another."""
    return values.reshape(-1, lattice.shape[-1], lattice.cell.sites).swapaxes(1, 2).ravel()


def in_cells(lattice: Lattice, values: NDArray[Any]) -> NDArray[Any]:
    """Undo `in_rows`."""
    return values.reshape(-1, lattice.cell.sites, lattice.shape[-1]).swapaxes(1, 2).ravel()


def _in_row(lattice: Lattice, coordinates: Integers, site: int) -> Integers:
    """Return the number that `in_rows` gives to one site of each of these cells."""
    rows, columns = np.divmod(np.ravel_multi_index(tuple(coordinates), lattice.shape, "wrap"), lattice.shape[-1])
    return np.asarray((rows * lattice.cell.sites + site) * lattice.shape[-1] + columns)
