"""The nearest-neighbour estimate of conditional mutual information, for many shuffles of x at once.

It is that of Frenzel and Pompe (2007), in the maximum norm, counting ties as Mesner and Shalizi (2021) do.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma

from sepset_core.arrays import Floats, Integers
from sepset_core.kernels.compiler import kernel

Points = NDArray[np.float32]
"""A row for each coordinate. Ranks are whole or half, and levels are `APART` apart, so all are exact."""

APART = 65_536
"""Further than any two ranks, so that rows with different levels are never neighbours."""
WINDOW_STEP = 64
"""Windows are whole multiples of this, which leaves the compiled loops no slow remainder."""


class NeighborSearch:
    """Rows are sorted by one coordinate that shuffles leave alone, so each row's neighbours lie in a window."""

    def __init__(self, x: Points, y: Points, given: Points, neighbors: int) -> None:
        fixed = np.concatenate([given, y])
        self._order = np.argsort(fixed[0], kind="stable")
        self._x, self._fixed = x, _padded(fixed[:, self._order])
        self._given_count, self._neighbors = len(given), neighbors
        self._digammas = digamma(np.maximum(np.arange(float(x.shape[1])), 1))

    def observed(self) -> float:
        return float(self._information(np.arange(len(self._order))[None])[0])

    def shuffled(self, shuffles: Integers, threads: int) -> Floats:
        if threads == 1:
            return self._information(shuffles)
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(self._information, np.array_split(shuffles, threads))))

    def _information(self, shuffles: Integers) -> Floats:
        x = _padded(self._x[:, shuffles[:, self._order]].transpose(1, 0, 2))
        sums, distances = np.zeros(len(shuffles)), np.zeros((3, x.shape[2]), np.float32)
        _add_information(x, self._fixed, self._given_count, self._neighbors, self._digammas, distances, sums)
        return sums / len(self._order)


def _padded(points: Points) -> Points:
    """Add rows that are far from all others, up to a multiple of WINDOW_STEP."""
    rows = points.shape[-1]
    padded = np.full((*points.shape[:-1], rows + -rows % WINDOW_STEP), 1e30, np.float32)
    padded[..., :rows] = points
    return padded


@kernel(fastmath=True, _nrt=False, no_cpython_wrapper=True)
def _measure(distances: Points, points: Points, count: int, center: int, start: int, stop: int) -> None:
    """Write how far rows `start` to `stop` are from row `center` in the first `count` coordinates."""
    window = distances[start:stop]
    for row in range(len(window)):
        window[row] = 0
    for coordinate in range(count):
        own, others = points[coordinate][center], points[coordinate][start:stop]
        for row in range(len(window)):
            window[row] = max(window[row], abs(others[row] - own))


@kernel(fastmath=True, _nrt=False, no_cpython_wrapper=True)
def _within(distances: Points, others: Points, radius: int) -> int:
    """Count the rows that are within `radius` by both measures, less the centre itself."""
    count, limit = np.float32(0), np.float32(radius)
    for row in range(len(distances)):
        count += np.float32(max(distances[row], others[row]) <= limit)
    return int(count) - 1


@kernel(_nrt=False)
def _add_information(
    x: Points, fixed: Points, given_count: int, neighbors: int, digammas: Floats, distances: Points, sums: Floats
) -> None:
    """Add each row's term to the sum for each shuffle of `x`."""
    rows, keys, radius = len(digammas), fixed[0], neighbors
    in_z, in_yz, in_x = distances[0], distances[1], distances[2]
    for center in range(rows):
        start = stop = center - center % WINDOW_STEP
        reach = -1
        for shuffle in range(len(sums)):
            wanted = radius
            while True:
                if wanted > reach:
                    reach = min(wanted + wanted // 4 + 1, rows)
                    while start and keys[center] - keys[start - 1] <= reach:
                        start -= WINDOW_STEP
                    while stop < rows and keys[stop] - keys[center] <= reach:
                        stop += WINDOW_STEP
                    _measure(in_z, fixed, given_count, center, start, stop)
                    _measure(in_yz, fixed, len(fixed), center, start, stop)
                first, last = (start, stop) if given_count else (0, len(keys))
                _measure(in_x, x[shuffle], x.shape[1], center, first, last)
                near_x, near_yz = in_x[start:stop], in_yz[start:stop]
                joint = _within(near_x, near_yz, reach)
                if joint >= neighbors or reach == rows:
                    break
                wanted = reach + 1
            too_small, radius = -1, reach
            while radius - too_small > 1 and joint >= neighbors:
                middle = (too_small + radius) // 2
                count = _within(near_x, near_yz, middle)
                if count >= neighbors:
                    radius, joint = middle, count
                else:
                    too_small = middle
            if joint:
                with_x = _within(in_x[first:last], in_z[first:last], radius)
                with_y = _within(near_yz, near_yz, radius)
                alone = _within(in_z[start:stop], in_z[start:stop], radius) if given_count else rows - 1
                sums[shuffle] += digammas[joint] - digammas[with_x] - digammas[with_y] + digammas[alone]
