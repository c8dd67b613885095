"""The short cut for a large lattice: a question about a few sites is asked of a small one that is connected alike."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers, Ragged, starts_of
from sepset_core.costs import Cost
from sepset_core.graphs import Lattice, LatticeGraph
from sepset_core.limits import MAX_VARIABLES
from sepset_core.numbered import NumberedStatements

_SECONDS_PER_SITE = 5e-7
_BYTES_PER_SITE = 300


class Route(NamedTuple):
    """The first `sites` of a path. Unless it `is_counted`, `length` is only the least that the whole can have."""

    sites: Integers
    length: int
    is_counted: bool = True


def can_coarsen(grid: Lattice) -> bool:
    """Whether no bond skips a layer, and a block of cells is connected in itself or along every axis that has bonds."""
    if max(grid.reach) > 1:
        return False
    if grid.cell.sites == 1 and all(np.count_nonzero(bond.offset) == 1 for bond in grid.cell.bonds):
        return True
    return grid.has_hypercubic_minor


def coarsening_cost(grid: Lattice, named: int) -> Cost:
    """The most that it costs to coarsen a lattice around so many named sites, and to search the result."""
    sites = min(grid.cell.sites * math.prod(min(2 * named + 1, side) for side in grid.shape), MAX_VARIABLES)
    return Cost(_SECONDS_PER_SITE * sites, _BYTES_PER_SITE * sites)


def widest_gaps(grid: Lattice, named: Indices | Integers) -> Integers:
    """Return for each axis of a periodic lattice the layer in the middle of the longest run with no named site."""
    middles = []
    for side, places in zip(grid.shape, grid.locate(named)[0], strict=True):
        layers = np.unique(places)
        gaps = np.diff(layers, append=layers[0] + side)
        middles.append(layers[gaps.argmax()] + (gaps.max() + 1) // 2)
    return np.array(middles)


def shifted(grid: Lattice, sites: Indices | Integers, layers: Integers) -> Integers:
    """Move sites round a periodic lattice, by so many layers along each axis."""
    coordinates, within = grid.locate(sites)
    return grid.number(coordinates + layers[:, None], within)


class CoarsenedLattice:
    """A small lattice that is connected as a large one is, whichever of the `named` sites are taken out.

    Along each axis, every run of layers that holds no named site shrinks to one layer. So a unit cell of the small
    `graph` stands for a block of the large one's, and that of a named site for itself alone. The large one must be
    such that it `can_coarsen`.
    """

    def __init__(self, grid: Lattice, named: Indices | Integers) -> None:
        self._grid, self._named = grid, named
        self._bounds = [
            np.unique(np.concatenate([[0, side], places, places + 1]))
            for side, places in zip(grid.shape, grid.locate(named)[0], strict=True)
        ]
        self._small = replace(grid, shape=tuple(len(bounds) - 1 for bounds in self._bounds))
        self.graph = LatticeGraph.of(self._small)

    def restated(self, statements: NumberedStatements) -> NumberedStatements:
        """Return statements about named sites as statements about the small lattice."""
        return NumberedStatements(Ragged(statements.sets.starts, self.shrunk(statements.sets.items)))

    def shrunk(self, sites: Indices | Integers) -> Indices:
        """Return the site of the small lattice that stands for each of `sites`."""
        coordinates, within = self._grid.locate(sites)
        places = zip(self._bounds, coordinates, strict=True)
        layers = np.array([bounds.searchsorted(place, side="right") - 1 for bounds, place in places])
        return self._small.number(layers, within).astype(np.int32)

    def sites(self, small_sites: Indices | Integers, most: int) -> tuple[Integers, int]:
        """Return up to `most` of the sites that `small_sites` stand for, and how many there are in all."""
        blocks, within = self._small.locate(small_sites)
        layers = list(zip(self._bounds, blocks, strict=True))
        starts = starts_of(np.prod([np.diff(bounds)[layer] for bounds, layer in layers], axis=0))
        ranks = np.arange(min(starts[-1], most))
        owners = starts.searchsorted(ranks, side="right") - 1
        rest, places = ranks - starts[owners], []
        for bounds, layer in reversed(layers):
            rest, steps = np.divmod(rest, np.diff(bounds)[layer[owners]])
            places.append(bounds[layer[owners]] + steps)
        return np.sort(self._grid.number(np.array(places[::-1]), within[owners])), int(starts[-1])

    def route(self, path: Indices, most: int) -> Route:
        """Follow a path of the small lattice from a named site, and return up to `most` sites of the large one."""
        grid, (cells, length) = self._grid, self._cells_along(path, most)
        if grid.cell.sites == 1:
            return Route(grid.number(cells, 0), length)
        is_whole = length <= most
        first, last = grid.number(cells[:, [0, -1]], self._small.locate(path[[0, -1]])[1]).tolist()
        corridor = np.unique(grid.number(cells, 0)[:, None] + np.arange(grid.cell.sites))
        avoided = self._named[~np.isin(self.shrunk(self._named), path)]
        goals = {last} if is_whole else set((grid.number(cells[:, -1], 0) + np.arange(grid.cell.sites)).tolist())
        sites = _shortest_path(grid, np.setdiff1d(corridor, avoided), first, goals)
        return Route(sites[:most], len(sites) if is_whole else length, is_whole)

    def _cells_along(self, path: Indices, most: int) -> tuple[Integers, int]:
        """Return the coordinates of up to `most` cells that lead through the path's blocks, and how many do in all."""
        blocks, within = self._small.locate(path)
        place = [int(bounds[layer]) for bounds, layer in zip(self._bounds, blocks[:, 0], strict=True)]
        places, length = [tuple(place)], 1
        for (before, after), (source, target) in zip(pairwise(blocks.T), pairwise(within), strict=True):
            offset = self._offset(before, after, source, target)
            for axis in np.flatnonzero(offset).tolist():
                bounds, layer, step = self._bounds[axis], before[axis], offset[axis]
                edge = int(bounds[layer + 1] - 1 if step > 0 else bounds[layer])
                crossed = range(place[axis] + step, edge + step, step)
                places += [(*place[:axis], at, *place[axis + 1 :]) for at in crossed[: max(most - length, 0)]]
                place[axis], length = edge, length + len(crossed)
            if any(offset):
                place, length = np.mod(np.add(place, offset), self._grid.shape).tolist(), length + 1
                places.append(tuple(place))
        return np.array(places[:most]).T, length

    def _offset(self, before: Integers, after: Integers, source: int, target: int) -> tuple[int, ...]:
        """Return the offset of a bond between two sites of the small lattice: if possible, one that does not wrap."""
        offsets = [bond.offset for bond in self._small.directed_bonds if bond[:2] == (source, target)]
        if (direct := tuple((after - before).tolist())) in offsets:
            return direct
        return next(offset for offset in offsets if not np.mod(np.subtract(offset, direct), self._small.shape).any())


def _shortest_path(grid: Lattice, allowed: Integers, start: int, goals: set[int]) -> Integers:
    """Search breadth first among the `allowed` sites, which must lead to a goal."""
    pairs, neighbors = grid.neighbors(allowed), defaultdict(list)
    for site, neighbor in pairs[:, np.isin(pairs[1], allowed)].T.tolist():
        neighbors[site].append(neighbor)
    previous, queue = {start: start}, [start]
    for site in queue:
        for neighbor in neighbors[site]:
            if neighbor not in previous:
                previous[neighbor] = site
                queue.append(neighbor)
    path = [next(site for site in queue if site in goals)]
    while path[-1] != start:
        path.append(previous[path[-1]])
    return np.array(path[::-1])
