"""A lattice cut into at most 512 tiles, which are stacked so that each has one lane of a vector of bits.

A stack is the vector that holds the same site of every tile. The neighbours of its spins are other stacks, except at
the tiles' edges, where they are the bits of other tiles in a stack at the opposite edge. Tiles are longer than any
bond, so no two spins of one stack are neighbours, and any order of stacks is a valid order of updates, whatever the
sides. Along each axis the first tiles may be one cell longer than the rest; the bits that have no site stay zero.
"""

import math
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Indices, Integers, Words, starts_of
from sepset_core.graphs import Lattice
from sepset_core.graphs.unit_cells import Bond
from sepset_core.ising.patterns import Pattern
from sepset_core.ising.stencils import combined, places_along
from sepset_core.kernels.simd import LANES, WORDS, aligned_words

BATCH = 16
"""The most stacks that are updated together."""
_STACKS_PER_SLAB = 512
_MOST_SLABS = 32


class Tiling:
    """`lattice` has no side of 1. Arrays of stacks have a spare one at each end, which shifted reads may touch.

    A stack's kind says which site of the cell it holds, and how near that cell is to each edge of its tile. Stacks of
    one kind have their neighbours at the same distances.
    """

    def __init__(self, lattice: Lattice) -> None:
        self.lattice, self._reach = lattice, lattice.reach
        self.counts = _best_counts(lattice.shape, self._reach)
        self.tile = tuple(-(-side // count) for side, count in zip(lattice.shape, self.counts, strict=True))
        self.stacks = math.prod(self.tile) * lattice.cell.sites
        self._places, self._samples = zip(*map(self._places_along, range(len(self.tile))), strict=True)

    def empty(self) -> Words:
        return aligned_words(self.stacks + 2, WORDS)

    def fold(self, flags: Flags, site: int) -> Words:
        """Return the stacks of one site of the cell, in order, given a flag for that site in each cell."""
        bits = np.zeros((self.stacks + 2, LANES), np.bool_)
        addresses = self._addresses([*map(np.arange, self.lattice.shape), np.array([site])])
        bits.ravel()[addresses] = flags.reshape(addresses.shape)
        return as_words(bits[1 + site : -1 : self.lattice.cell.sites])

    def read(self, stacks: Words, coordinates: Sequence[Integers]) -> Flags:
        """Return the flags of every site of the cells that have these coordinates along each axis."""
        addresses = self._addresses([*coordinates, np.arange(self.lattice.cell.sites)])
        holders = stacks.view(np.uint8).ravel()[addresses >> 3]
        flags: Flags = (holders >> (addresses.astype(np.uint8) & 7) & 1).view(np.bool_)
        return flags

    def down_in(self, pattern: Pattern) -> tuple[NDArray[np.uint8], Flags]:
        """Return whether each stack is down in the first tile, and the tiles in which it is the opposite."""
        first_tile = pattern.spins(Lattice(self.tile, False, self.lattice.cell))
        corners = sum((self._start(axis, self._tiles[axis]) for axis in pattern.axes), np.zeros(LANES, np.int64))
        return (first_tile < 0).view(np.uint8), corners % 2 == 1

    @cached_property
    def kinds(self) -> NDArray[np.uint16]:
        """The kind of each stack, without the spare ones."""
        sites = self.lattice.cell.sites
        return combined([*self._places, np.arange(sites)], [*map(len, self._samples), sites])

    @cached_property
    def occupied(self) -> Flags:
        """For each kind, the lanes that hold a site."""
        inside = (
            self._cells < np.array([self._start(axis, tiles + 1) for axis, tiles in enumerate(self._tiles)])[:, None]
        )
        used = inside.all(axis=0) & (np.arange(LANES) < math.prod(self.counts))
        return np.repeat(used, self.lattice.cell.sites, axis=0)

    def neighbors(self, bond: Bond) -> tuple[Flags, Integers]:
        """For each kind of the bond's source, return which lanes have the bond, and how many bits away it ends."""
        moved = self._cells + np.array(bond.offset)[:, None, None]
        distances = np.full(moved.shape[1:], (bond.target - bond.source) * LANES)
        for axis, side in enumerate(self.lattice.shape):
            distances += self._address(axis, moved[axis] % side) - self._address(axis, self._cells[axis])
        return self.occupied[:: self.lattice.cell.sites] & self.lattice.contains(moved), distances

    @cached_property
    def slabs(self) -> Integers:
        """The layer at which each of an even number of slabs starts. A slab touches only the two beside it."""
        # A short tile ends one layer early, so a slab must be thicker than a bond for only the last to touch the first.
        most = min(self.tile[0] // (self._reach[0] + 1), self.stacks // _STACKS_PER_SLAB, _MOST_SLABS)
        count = 2 * max(1, most // 2)
        return np.arange(count + 1) * self.tile[0] // count

    @cached_property
    def batches(self) -> tuple[Indices, Integers, Integers]:
        """The stacks in their order of update, where each batch of them starts, and the first batch of each slab.

        The stacks of a batch are of one kind and one colour. Those of a colour are an even number of cells apart along
        each axis, and further than any bond. So they are no neighbours, and are alike in every `Pattern`.
        """
        periods = [reach // 2 * 2 + 2 for reach in self._reach]
        order, starts = np.empty(self.stacks, np.int32), []
        for first, last in pairwise(self.slabs.tolist()):
            layers = [np.arange(first, last), *map(np.arange, self.tile[1:])]
            colours = combined([along % period for along, period in zip(layers, periods, strict=True)], periods)
            slab = slice(*(layer * (self.stacks // self.tile[0]) for layer in (first, last)))
            keys = colours.repeat(self.lattice.cell.sites).astype(np.int32) * len(self.occupied) + self.kinds[slab]
            order[slab] = 1 + slab.start + keys.argsort(kind="stable")
            alike = pairwise(slab.start + starts_of(np.unique(keys, return_counts=True)[1]))
            starts.append(np.concatenate([np.arange(0), *(np.arange(*bounds, BATCH) for bounds in alike)]))
        return order, np.concatenate([*starts, [self.stacks]]), starts_of(list(map(len, starts)))

    def _places_along(self, axis: int) -> tuple[NDArray[np.uint8], Integers]:
        has_short_tiles = self.lattice.shape[axis] % self.counts[axis] > 0
        return places_along(self.tile[axis], self._reach[axis], self._reach[axis] + has_short_tiles)

    @cached_property
    def _cells(self) -> Integers:
        """The coordinates of the cells in one stack of each place, by axis, place and lane."""
        corners = np.array([self._start(axis, tiles) for axis, tiles in enumerate(self._tiles)])
        return np.asarray(np.array(list(product(*self._samples))).T[:, :, None] + corners[:, None])

    @cached_property
    def _tiles(self) -> tuple[Integers, ...]:
        """The position of each lane's tile along each axis."""
        return np.unravel_index(np.arange(LANES) % math.prod(self.counts), self.counts)

    def _start(self, axis: int, tiles: Integers) -> Integers:
        length, longer = divmod(self.lattice.shape[axis], self.counts[axis])
        return tiles * length + np.minimum(tiles, longer)

    def _address(self, axis: int, coordinates: Integers) -> Integers:
        """What a coordinate adds to the number of a site's bit."""
        starts = self._start(axis, np.arange(self.counts[axis]))
        tiles = np.searchsorted(starts, coordinates, side="right") - 1
        within = (coordinates - starts[tiles]) * (math.prod(self.tile[axis + 1 :]) * self.lattice.cell.sites * LANES)
        return within + tiles * math.prod(self.counts[axis + 1 :])

    def _addresses(self, coordinates: Sequence[Integers]) -> Integers:
        """Take coordinates along each axis, and then sites of the cell."""
        *along_axes, sites = coordinates
        parts: list[NDArray[Any]] = [self._address(axis, along) for axis, along in enumerate(along_axes)]
        parts[-1] = np.add.outer(parts[-1], (1 + sites) * LANES)
        return reduce(np.add.outer, parts)


def as_words(bits: Flags) -> Words:
    """Pack flags whose last axis is the lanes."""
    words = aligned_words(*bits.shape[:-1], WORDS)
    words[:] = np.packbits(bits, axis=-1, bitorder="little").view(np.uint64)
    return words


def _best_counts(shape: tuple[int, ...], reach: list[int]) -> tuple[int, ...]:
    """Return how many tiles to cut each side into, for few stacks and few of them at an edge."""
    options = np.ones((1, 0), np.int64)
    for side, longest in zip(shape, reach, strict=True):
        most = np.minimum(LANES // options.prod(axis=1), max(side // (longest + 1), 1))
        rows, counts = np.nonzero(np.arange(most.max()) < most[:, None])
        options = np.column_stack([options[rows], counts + 1])
    tiles = -(-np.array(shape) // options)
    return tuple(options[np.argmin(tiles.prod(axis=1) * (1 + (0.5 / tiles).sum(axis=1)))].tolist())
