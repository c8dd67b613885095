"""A lattice's spins as a picture."""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree

from sepset_core.arrays import Floats, Integers
from sepset_core.graphs import Lattice

Pixels = NDArray[np.uint8]
"""0 for a spin that is down, 1 for one that is up, and `_OUTSIDE`."""

_OUTSIDE = 2
_DOWN, _UP = (29, 53, 87), (244, 236, 214)
_SMALLEST_SIDE, _LARGEST_SIDE, _LEAST_HEIGHT = 512, 2048, 32
_PIXELS_PER_SITE = 3
_STAMP_SIDE = 128


def spin_image(lattice: Lattice, up: Pixels) -> Image.Image:
    """Draw rows of cells along the lattice's last two axes, in which each cell has its sites one after another."""
    cells = up.reshape(len(up), -1, lattice.cell.sites)
    if len(lattice.shape) == 1:  # A band for each site of the cell.
        picture = Image.fromarray(_in_squares(cells[0].T))
    else:
        # The plane gets coordinates of its own, with the last axis running to the right.
        basis = np.linalg.qr(np.array(lattice.cell.vectors[:-3:-1]).T)[0][:, ::-1]
        vectors = np.array(lattice.cell.vectors[-2:]) @ basis
        basis, vectors = basis * np.sign(vectors.diagonal()), vectors * np.sign(vectors.diagonal())
        is_square = lattice.cell.sites == 1 and np.allclose(vectors, np.eye(2))
        pixels = _in_squares(up) if is_square else _by_nearest_site(cells, vectors, lattice.cell.positions @ basis)
        picture = Image.fromarray(pixels)
    picture.putpalette(_DOWN + _UP + _UP)
    picture.info["transparency"] = _OUTSIDE
    return picture


def _in_squares(up: Pixels) -> Pixels:
    scale = max(1, _SMALLEST_SIDE // max(up.shape))
    height = max(scale, _LEAST_HEIGHT) if len(up) == 1 else scale
    return up.repeat(height, axis=0).repeat(scale, axis=1)


def _by_nearest_site(cells: Pixels, vectors: Floats, positions: Floats) -> Pixels:
    """Give each pixel the spin of the nearest site, of an endless lattice of which `cells` is a part."""
    rows, columns, sites = cells.shape
    inverse = np.linalg.inv(vectors)
    # Coordinates along the axes start half a cell before the sites' centre, so that a cell's sites are within 0 to 1.
    within = (positions - positions.mean(axis=0)) @ inverse + 0.5
    corners = np.array(list(product((-0.5, rows + 0.5), (-0.5, columns + 0.5)))) @ vectors
    extent, spacing = np.ptp(corners, axis=0), np.sqrt(abs(np.linalg.det(vectors)) / sites)
    longest = np.clip(_PIXELS_PER_SITE * extent.max() / spacing, 1.5 * _SMALLEST_SIDE, _LARGEST_SIDE)
    step = extent.max() / longest
    downs, rights = (
        np.arange(low + step / 2, low + span + step / 2, step)
        for low, span in zip(corners.min(axis=0), extent, strict=True)
    )
    stamp, pixels = _stamp(within, vectors), np.full((len(downs), len(rights)), _OUTSIDE, np.uint8)
    for line, down in zip(pixels, downs, strict=True):
        along = down * inverse[0, :, None] + inverse[1, :, None] * rights
        whole, fine = np.divmod(np.floor(along * _STAMP_SIDE).astype(np.int64), _STAMP_SIDE)
        nearest = stamp[fine[0], fine[1]].T
        row, column = whole + nearest[:2]
        inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        line[inside] = cells[row[inside], column[inside], nearest[2, inside]]
    return pixels


def _stamp(within: Floats, vectors: Floats) -> Integers:
    """For a fine grid of points in one cell, return the nearest site: its cell's row and column, and its number."""
    candidates = np.array(list(product((-1, 0, 1), (-1, 0, 1), range(len(within)))))
    points = (np.indices((_STAMP_SIDE, _STAMP_SIDE)).reshape(2, -1).T + 0.5) / _STAMP_SIDE
    nearest = KDTree((candidates[:, :2] + within[candidates[:, 2]]) @ vectors).query(points @ vectors)[1]
    return np.asarray(candidates[nearest].reshape(_STAMP_SIDE, _STAMP_SIDE, 3))
