"""The short cut for a large lattice: a question about a few sites is asked of a small one that is connected alike."""

import math
from itertools import pairwise

import numpy as np

from sepset_core.arrays import Indices, Integers, Ragged, starts_of
from sepset_core.costs import Cost
from sepset_core.graphs import Grid, LatticeGraph
from sepset_core.limits import MAX_VARIABLES
from sepset_core.numbered import NumberedStatements

_SECONDS_PER_CELL = 5e-7
_BYTES_PER_CELL = 300


def coarsening_cost(grid: Grid, named: int) -> Cost:
    """The most that it costs to coarsen a lattice around so many named sites, and to search the result."""
    cells = min(math.prod(min(2 * named + 1, side) for side in grid.shape), MAX_VARIABLES)
    return Cost(_SECONDS_PER_CELL * cells, _BYTES_PER_CELL * cells)


def widest_gaps(grid: Grid, named: Indices | Integers) -> Integers:
    """Return for each axis of a periodic lattice the layer in the middle of the longest run with no named site."""
    middles = []
    for side, places in zip(grid.shape, np.unravel_index(named, grid.shape), strict=True):
        layers = np.unique(places)
        gaps = np.diff(layers, append=layers[0] + side)
        middles.append(layers[gaps.argmax()] + (gaps.max() + 1) // 2)
    return np.array(middles)


def shifted(grid: Grid, sites: Indices | Integers, layers: Integers) -> Integers:
    """Move sites round a periodic lattice, by so many layers along each axis."""
    places = np.array(np.unravel_index(sites, grid.shape)) + layers[:, None]
    return np.asarray(np.ravel_multi_index(tuple(places), grid.shape, mode="wrap"))


class CoarsenedLattice:
    """A small lattice that is connected as a large one is, whichever of the `named` sites are taken out.

    Along each axis, every run of layers that holds no named site shrinks to one layer. A site of the small `graph` is a
    cell, which stands for a block of the large one's sites; a named site has a cell to itself.
    """

    def __init__(self, grid: Grid, named: Indices | Integers) -> None:
        self._grid = grid
        self._bounds = [
            np.unique(np.concatenate([[0, side], places, places + 1]))
            for side, places in zip(grid.shape, np.unravel_index(named, grid.shape), strict=True)
        ]
        self._shape = tuple(len(bounds) - 1 for bounds in self._bounds)
        self.graph = LatticeGraph.of(grid._replace(shape=self._shape))

    def restated(self, statements: NumberedStatements) -> NumberedStatements:
        """Return statements about named sites as statements about their cells."""
        return NumberedStatements(Ragged(statements.sets.starts, self.cells(statements.sets.items)))

    def cells(self, sites: Indices | Integers) -> Indices:
        """Return the cell that stands for each of `sites`."""
        places = zip(self._bounds, np.unravel_index(sites, self._grid.shape), strict=True)
        layers = tuple(bounds.searchsorted(place, side="right") - 1 for bounds, place in places)
        return np.ravel_multi_index(layers, self._shape).astype(np.int32)

    def sites(self, cells: Indices | Integers, most: int) -> tuple[Integers, int]:
        """Return up to `most` of the sites that `cells` stand for, and how many there are in all."""
        layers = list(zip(self._bounds, np.unravel_index(cells, self._shape), strict=True))
        sizes = np.prod([np.diff(bounds)[layer] for bounds, layer in layers], axis=0)
        starts = starts_of(sizes)
        ranks = np.arange(min(starts[-1], most))
        owners = starts.searchsorted(ranks, side="right") - 1
        rest, places = ranks - starts[owners], []
        for bounds, layer in reversed(layers):
            rest, within = np.divmod(rest, np.diff(bounds)[layer[owners]])
            places.append(bounds[layer[owners]] + within)
        return np.sort(np.ravel_multi_index(tuple(reversed(places)), self._grid.shape)), int(starts[-1])

    def route(self, cells: Indices, most: int) -> tuple[Integers, int]:
        """Follow a path of cells from a named site. Return up to `most` of its sites, and how many it has."""
        layers = np.array(np.unravel_index(cells, self._shape)).T.tolist()
        place = [int(bounds[layer]) for bounds, layer in zip(self._bounds, layers[0], strict=True)]
        places, length = [tuple(place)], 1
        for before, after in pairwise(layers):
            axis = next(axis for axis, layer in enumerate(before) if layer != after[axis])
            bounds, layer = self._bounds[axis], before[axis]
            turn = after[axis] - layer
            if turn == 1 or turn < -1:  # A longer turn goes the other way, across the periodic boundary.
                crossed = range(place[axis] + 1, bounds[layer + 1] + 1)
            else:
                crossed = range(place[axis] - 1, bounds[layer] - 2, -1)
            for at in crossed[: max(most - length, 0)]:
                place[axis] = at % self._grid.shape[axis]
                places.append(tuple(place))
            place[axis], length = crossed[-1] % self._grid.shape[axis], length + len(crossed)
        return np.ravel_multi_index(tuple(np.array(places).T), self._grid.shape), length
