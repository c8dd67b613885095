"""Which sites of a lattice a picture shows, and where. The lattice's size costs nothing."""

import numpy as np

from sepset_core.arrays import Integers
from sepset_core.graphs.lattice import Lattice

_LONGEST_SIDES = {1: 12, 2: 17, 3: 3}


def window(lattice: Lattice, center: int | None, limit: int) -> Integers:
    """Return a block of up to `limit` sites around `center`, or else in the first corner."""
    axes = len(lattice.shape)
    most = max(side for side in range(1, _LONGEST_SIDES[axes] + 1) if side**axes <= limit)
    spans = []
    for side, at in zip(lattice.shape, np.unravel_index(center or 0, lattice.shape), strict=True):
        length = min(side, most)
        wraps = lattice.periodic and center is not None
        first = at - length // 2 if wraps else np.clip(at - length // 2, 0, side - length)
        spans.append((first + np.arange(length)) % side)
    return np.asarray(np.ravel_multi_index(np.ix_(*spans), lattice.shape)).ravel()


def places_of(lattice: Lattice, sites: Integers) -> list[tuple[int, ...]]:
    """Return each site's column, row and depth in a grid that skips the rows and columns with none of them."""
    ranks = []
    for side, coordinates in zip(lattice.shape, np.unravel_index(sites, lattice.shape), strict=True):
        used, rank = np.unique(coordinates, return_inverse=True)
        if lattice.periodic and used.size:
            # Cut the ring at its widest gap, so that a window across the boundary stays in one piece.
            rank = (rank - np.diff(used, prepend=used[-1] - side).argmax()) % len(used)
        ranks.append(rank.tolist())
    return [(*place, 0, 0)[:3] for place in zip(*reversed(ranks), strict=True)]
