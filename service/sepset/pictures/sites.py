"""Which sites of a lattice a picture shows, and where. The lattice's size costs nothing."""

from itertools import product

import numpy as np

from sepset_core.arrays import Floats, Integers
from sepset_core.graphs.lattice import Lattice

Place = tuple[float, ...]
"""To the right, downwards and backwards, in units of the least distance between two sites."""

_LONGEST_SIDES = {1: 12, 2: 17, 3: 3}
_MOST_SITES = {1: 48, 2: 289, 3: 64}
_CLOSEST = 0.05
"""Of the longest vector. Sites that are closer do not stretch the picture further."""


def window(lattice: Lattice, center: int | None, limit: int) -> Integers:
    """Return up to `limit` sites: those of a block of cells around `center`, or else in the first corner."""
    axes, sites = len(lattice.shape), lattice.cell.sites
    fitting = min(limit, _MOST_SITES[axes])
    most = max((side for side in range(1, _LONGEST_SIDES[axes] + 1) if side**axes * sites <= fitting), default=1)
    spans = []
    for side, (at,) in zip(lattice.shape, lattice.locate(np.array([center or 0]))[0], strict=True):
        length = min(side, most)
        wraps = lattice.periodic and center is not None
        first = at - length // 2 if wraps else np.clip(at - length // 2, 0, side - length)
        spans.append((first + np.arange(length)) % side)
    cells = np.ravel_multi_index(np.ix_(*spans), lattice.shape)
    return np.add.outer(cells * sites, np.arange(sites)).ravel()[:limit]


def places_of(lattice: Lattice, sites: Integers) -> list[Place]:
    """Return where each site lies, once the layers of cells that hold none of them are taken out."""
    ranks, within = _ranks(lattice, sites)
    points = ranks.T @ np.array(lattice.cell.vectors) + np.array(lattice.cell.positions)[within]
    return _as_places(lattice, points - points.min(axis=0, initial=np.inf))


def stubs(lattice: Lattice, sites: Integers, pairs: Integers) -> list[Place | None]:
    """For each pair of places in `sites`, return the way that its bond leads, unless it joins the two as they lie."""
    (coordinates, within), ranks = lattice.locate(sites), _ranks(lattice, sites)[0]
    vectors, positions = np.array(lattice.cell.vectors), np.array(lattice.cell.positions)
    ways, is_direct = np.zeros((len(pairs), positions.shape[1])), np.zeros(len(pairs), np.bool_)
    tails, heads = pairs.T
    for bond in lattice.directed_bonds:
        offset = np.array(bond.offset)[:, None]
        joins = (within[tails] == bond.source) & (
            lattice.number(coordinates[:, tails] + offset, bond.target) == sites[heads]
        )
        ways[joins] = bond.offset @ vectors + positions[bond.target] - positions[bond.source]
        is_direct |= joins & (ranks[:, heads] - ranks[:, tails] == offset).all(axis=0)
    return [None if direct else way for direct, way in zip(is_direct, _as_places(lattice, ways), strict=True)]


def _ranks(lattice: Lattice, sites: Integers) -> tuple[Integers, Integers]:
    """Locate the sites in a lattice that skips the layers with none of them."""
    (coordinates, within), ranks = lattice.locate(sites), []
    for side, along in zip(lattice.shape, coordinates, strict=True):
        used, rank = np.unique(along, return_inverse=True)
        if lattice.periodic and used.size:
            # Cut the ring at its widest gap, so that a window across the boundary stays in one piece.
            rank = (rank - np.diff(used, prepend=used[-1] - side).argmax()) % len(used)
        ranks.append(rank)
    return np.array(ranks), within


def _as_places(lattice: Lattice, points: Floats) -> list[Place]:
    vectors, positions = np.array(lattice.cell.vectors), np.array(lattice.cell.positions)
    around = (np.array(list(product((-1, 0, 1), repeat=len(vectors)))) @ vectors)[:, None, None] + positions
    distances = np.linalg.norm(around - positions[:, None], axis=-1)
    unit = max(distances[distances > 0].min(), _CLOSEST * np.linalg.norm(vectors, axis=1).max())
    return [(*reversed(point), 0.0, 0.0)[:3] for point in (points / unit).round(6).tolist()]
