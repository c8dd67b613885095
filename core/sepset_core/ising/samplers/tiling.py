"""A lattice cut into at most 512 tiles, which are stacked so that each has one lane of a vector of bits.

A cell is the vector that holds one site of every tile. The neighbours of its spins are the next cells, except at the
tiles' edges, where they are the bits of other tiles in the cell at the opposite edge. No two spins of one cell are
neighbours, so any order of cells is a valid order of updates, whatever the sides. Along each axis the first tiles may
be one site longer than the rest; the bits for which there is no site stay zero.
"""

import math
from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Integers, Words
from sepset_core.kernels.simd import LANES, WORDS, aligned_words

PLACES = 4
"""Along each axis a cell is inside its tile, first, last but one, or last."""
SOURCES = 3
"""The most cells-and-shifts from which the neighbours of one cell in one direction come."""
_ODD = PLACES**3
_CELLS_PER_SLAB = 512
_MOST_SLABS = 32


class Geometry(NamedTuple):
    """A tiling as the kernels read it. A direction is 2 × axis, plus 1 if forwards.

    A cell's kind holds its place along each axis in two bits, and then the parity of its position.
    """

    kinds: NDArray[np.uint8]
    steps: Integers  # [direction]: from a cell to the next
    crossings: Integers  # [kind]: a bit for each direction in which some neighbour is in another tile, or missing
    shifts: Integers  # [direction, place, source]: from the cell's first bit to its neighbour's
    masks: Words  # [direction, place, source]: the bits that take their neighbour from there
    rims: Integers  # [kind]: a bit for each axis along which some neighbour is missing
    exposed: Words  # [axis, place]: the bits that miss a neighbour
    occupied: Words  # [kind]: the bits that are sites
    odd: Words  # [kind]: the sites whose coordinates have an odd sum
    slabs: Integers  # where each of an even number of runs of cells starts; a run touches only the two beside it


class Tiling:
    """`shape` has no side of 1. Arrays of cells have a spare one at each end, which shifted reads may touch."""

    def __init__(self, shape: Sequence[int], periodic: bool) -> None:
        self.shape, self.periodic = tuple(shape), periodic
        self.counts = _best_counts(self.shape)
        self.tile = tuple(-(-side // count) for side, count in zip(shape, self.counts, strict=True))
        self.cells = math.prod(self.tile)

    def empty(self) -> Words:
        return aligned_words(self.cells + 2, WORDS)

    def fold(self, sites: Flags) -> Words:
        """Return the cells that hold a flag for each site."""
        bits = np.zeros((self.cells + 2) * LANES, np.bool_)
        bits[self._addresses([np.arange(side) for side in self.shape])] = sites.reshape(self.shape)
        return _as_words(bits.reshape(-1, LANES))

    def read(self, cells: Words, coordinates: Sequence[Integers]) -> Flags:
        """Return the flags of the grid of sites that has these coordinates along each axis."""
        addresses = self._addresses(coordinates)
        holders = cells.view(np.uint8).ravel()[addresses >> 3]
        flags: Flags = (holders >> (addresses.astype(np.uint8) & 7) & 1).view(np.bool_)
        return flags

    def alternating(self, axes: Sequence[int]) -> tuple[NDArray[np.uint8], Words]:
        """Return the parity of the sum of these coordinates, as that of each cell and that of each tile's corner."""
        cells = _outer_sum([(np.arange(side) & (axis in axes)).astype(np.uint8) for axis, side in enumerate(self.tile)])
        corners = sum((self._start(axis, self._tiles[axis]) for axis in axes), np.zeros(LANES, np.int64))
        return cells.ravel() & 1, _as_words(corners % 2 == 1)

    @cached_property
    def geometry(self) -> Geometry:
        axes = len(self.shape)
        steps = np.array([way * math.prod(self.tile[axis + 1 :]) for axis in range(axes) for way in (-1, 1)])
        shifts = np.zeros((2 * axes, PLACES, SOURCES), np.int64)
        masks = np.zeros((2 * axes, PLACES, SOURCES, LANES), np.bool_)
        crosses = np.zeros((2 * axes, PLACES), np.int64)
        present = np.ones((axes, PLACES, LANES), np.bool_)
        exposed = np.zeros((axes, PLACES, LANES), np.bool_)
        places = [_places(side) for side in self.tile]
        for axis, side in enumerate(self.tile):
            tiles = self._tiles[axis]
            for position in {0, 1, side - 2, side - 1}:
                place, sites = places[axis][position], self._start(axis, tiles) + position
                here = present[axis, place] = (sites < self._start(axis, tiles + 1)) & self._used
                for direction, targets in ((2 * axis, sites - 1), (2 * axis + 1, sites + 1)):
                    bonded = here & (self.periodic | (targets % self.shape[axis] == targets))
                    exposed[axis, place] |= here & ~bonded
                    distances = self._address(axis, targets % self.shape[axis]) - self._address(axis, sites)
                    crosses[direction, place] = (here & ~(bonded & (distances == steps[direction] * LANES))).any()
                    for source, shift in enumerate(set(distances[bonded].tolist())):
                        shifts[direction, place, source] = shift
                        masks[direction, place, source] = bonded & (distances == shift)
        kinds = np.arange(2 * _ODD)
        place_of = [kinds >> 2 * axis & PLACES - 1 for axis in range(axes)]
        occupied = _as_words(np.all([present[axis, place_of[axis]] for axis in range(axes)], axis=0))
        odd_cells, odd_corners = self.alternating(range(axes))
        odd = occupied & np.where(kinds[:, None] >= _ODD, ~odd_corners, odd_corners)
        return Geometry(
            np.pad(_outer_sum([place << 2 * axis for axis, place in enumerate(places)]).ravel() + _ODD * odd_cells, 1),
            steps,
            np.sum([crosses[way, place_of[way // 2]] << way for way in range(2 * axes)], axis=0),
            shifts,
            _as_words(masks),
            np.sum([exposed[axis].any(axis=1)[place_of[axis]] << axis for axis in range(axes)], axis=0),
            _as_words(exposed),
            occupied,
            odd,
            self._slabs(),
        )

    def _slabs(self) -> Integers:
        # A short tile ends one row early, so the last slab must hold two rows for only it to touch the first.
        rows = self.tile[0]
        count = 2 * max(1, min(rows // 2, self.cells // _CELLS_PER_SLAB, _MOST_SLABS) // 2)
        return 1 + np.arange(count + 1) * rows // count * (self.cells // rows)

    @cached_property
    def _used(self) -> Flags:
        return np.arange(LANES) < math.prod(self.counts)

    @cached_property
    def _tiles(self) -> tuple[Integers, ...]:
        """The position of each bit's tile along each axis."""
        return np.unravel_index(np.arange(LANES) * self._used, self.counts)

    def _start(self, axis: int, tiles: Integers) -> Integers:
        length, longer = divmod(self.shape[axis], self.counts[axis])
        return tiles * length + np.minimum(tiles, longer)

    def _address(self, axis: int, coordinates: Integers) -> Integers:
        """What a coordinate adds to the number of a site's bit."""
        starts = self._start(axis, np.arange(self.counts[axis]))
        tiles = np.searchsorted(starts, coordinates, side="right") - 1
        within = (coordinates - starts[tiles]) * (math.prod(self.tile[axis + 1 :]) * LANES)
        return within + tiles * math.prod(self.counts[axis + 1 :])

    def _addresses(self, coordinates: Sequence[Integers]) -> Integers:
        first, *rest = (self._address(axis, along) for axis, along in enumerate(coordinates))
        return _outer_sum([first + LANES, *rest])


def _best_counts(shape: tuple[int, ...]) -> tuple[int, ...]:
    """Return how many tiles to cut each side into, for few cells and few of them at an edge."""
    options = np.ones((1, 0), np.int64)
    for side in shape:
        most = np.minimum(LANES // options.prod(axis=1), side // 2)
        rows, counts = np.nonzero(np.arange(most.max()) < most[:, None])
        options = np.column_stack([options[rows], counts + 1])
    tiles = -(-np.array(shape) // options)
    return tuple(options[np.argmin(tiles.prod(axis=1) * (1 + (0.5 / tiles).sum(axis=1)))].tolist())


def _places(side: int) -> NDArray[np.uint8]:
    places = np.zeros(side, np.uint8)
    places[-2:] = 2, 3
    places[0] = 1
    return places


def _outer_sum(hamiltonian: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return reduce(np.add.outer, hamiltonian)


def _as_words(bits: Flags) -> Words:
    words = aligned_words(*bits.shape[:-1], WORDS)
    words[:] = np.packbits(bits, axis=-1, bitorder="little").view(np.uint64)
    return words
