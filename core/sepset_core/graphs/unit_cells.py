"""The unit cell that a lattice repeats: its sites, the bonds that leave them, and where they lie."""

import math
from typing import NamedTuple

Vector = tuple[float, ...]


class Bond(NamedTuple):
    """Joins site `source` of every cell to site `target` of the cell that is `offset` further along the axes."""

    source: int
    target: int
    offset: tuple[int, ...]

    def reversed(self) -> "Bond":
        return Bond(self.target, self.source, tuple(-step for step in self.offset))


class UnitCell(NamedTuple):
    """`vectors` lead from a cell to the next along each axis, and `positions` from its origin to each site.

    They are Cartesian, with the last coordinate running to the right in a picture and the one before it downwards.
    """

    bonds: tuple[Bond, ...]
    vectors: tuple[Vector, ...]
    positions: tuple[Vector, ...]

    @property
    def sites(self) -> int:
        return len(self.positions)


def unit_vectors(axes: int, dimensions: int) -> tuple[Vector, ...]:
    """Return vectors along the last `axes` of so many coordinates."""
    return tuple(tuple(float(at == axis) for at in range(dimensions)) for axis in range(dimensions - axes, dimensions))


def hypercubic(axes: int) -> UnitCell:
    """Return the cell of a chain, a square lattice or a cubic one. Its bonds are in the order of the axes."""
    vectors = unit_vectors(axes, axes)
    return UnitCell(tuple(Bond(0, 0, tuple(map(int, vector))) for vector in vectors), vectors, ((0.0,) * axes,))


def _planar(bonds: list[tuple[int, int, int, int]], side: float, positions: list[Vector]) -> UnitCell:
    """The axes meet at 120°, and neighbours are 1 apart."""
    vectors = ((side * _HEIGHT, -side / 2), (0.0, side))
    return UnitCell(tuple(Bond(*bond[:2], bond[2:]) for bond in bonds), vectors, tuple(positions))


_HEIGHT = math.sqrt(3) / 2

# A stored model's couplings follow the order of these bonds, so it never changes.
PLANAR_CELLS = {
    "triangular": _planar([(0, 0, 1, 0), (0, 0, 0, 1), (0, 0, 1, 1)], 1.0, [(0.0, 0.0)]),
    "honeycomb": _planar([(0, 1, 0, 0), (1, 0, 1, 0), (0, 1, 0, 1)], 2 * _HEIGHT, [(0.0, 0.0), (0.5, -_HEIGHT)]),
    "kagome": _planar(
        [(0, 1, 0, 0), (0, 2, 0, 0), (1, 2, 0, 0), (1, 0, 0, 1), (2, 0, 1, 1), (2, 1, 1, 0)],
        2.0,
        [(0.0, 0.0), (0.0, 1.0), (_HEIGHT, 0.5)],
    ),
}
