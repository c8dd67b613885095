"""The edges of a lattice, computed from its shape so that its size costs nothing."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sepset_core.arrays import Indices, Integers, starts_of
from sepset_core.graphs import Grid
from sepset_core.models import IsingModel, Model


def site_numbers(model: Model, names: Sequence[str]) -> Integers:
    """A lattice may have more sites than 32 bits can number."""
    return np.array(list(map(model.variables.index, names)), np.int64)


def sketch_size(grid: Grid, named: int) -> int:
    """Return the most sites that the sketch of this many named sites has."""
    return math.prod(min(2 * named + 1, side) for side in grid.shape)


def neighboring_sites(grid: Grid, sites: Integers) -> Integers:
    """Return two rows: each of `sites` beside each of its neighbours, perhaps more than once."""
    places, found = np.array(np.unravel_index(sites, grid.shape)), [np.empty((2, 0), np.int64)]
    for axis in grid.coupled:
        for step in (-1, 1):
            moved = places.copy()
            moved[axis] += step
            # On an open lattice, a step off the edge stays where it was.
            ends = np.ravel_multi_index(tuple(moved), grid.shape, mode="wrap" if grid.periodic else "clip")
            found.append(np.stack([sites, ends])[:, ends != sites])
    return np.concatenate(found, axis=1)


class Sketch:
    """A small lattice that is connected as a large one is, once the `named` sites are taken out.

    Along each axis, every run of layers that holds no named site shrinks to one layer.
    """

    def __init__(self, grid: Grid, named: Integers) -> None:
        self._grid = grid
        self._bounds = [
            np.unique(np.concatenate([[0, side], places, places + 1]))
            for side, places in zip(grid.shape, np.unravel_index(named, grid.shape), strict=True)
        ]
        self._shape = [len(bounds) - 1 for bounds in self._bounds]
        lattice = {"shape": self._shape, "boundary": "periodic" if grid.periodic else "open"}
        couplings = [float(axis in grid.coupled) for axis in range(len(grid.shape))]
        self.model = IsingModel({"kind": "ising", "lattice": lattice, "coupling": couplings})

    def cells(self, sites: Integers) -> Indices:
        """Return the site of the sketch that stands for each of `sites`."""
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
        """Follow a path of the sketch from a named site. Return up to `most` of its sites, and how many it has."""
        layers = np.array(np.unravel_index(cells, self._shape)).T.tolist()
        place = [int(bounds[layer]) for bounds, layer in zip(self._bounds, layers[0], strict=True)]
        places, length = [tuple(place)], 1
        for before, after in pairwise(layers):
            axis = next(axis for axis, layer in enumerate(before) if layer != after[axis])
            bounds, layer = self._bounds[axis], before[axis]
            turn = after[axis] - layer
            step = turn if abs(turn) == 1 else -1 if turn > 0 else 1
            crossed = range(place[axis] + step, bounds[layer + 1] + 1 if step > 0 else bounds[layer] - 2, step)
            for at in crossed[: max(most - length, 0)]:
                place[axis] = at % self._grid.shape[axis]
                places.append(tuple(place))
            place[axis], length = crossed[-1] % self._grid.shape[axis], length + len(crossed)
        return np.ravel_multi_index(tuple(np.array(places).T), self._grid.shape), length
