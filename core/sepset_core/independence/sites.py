"""The edges of a lattice, computed from its shape so that its size costs nothing."""

from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Integers
from sepset_core.models import IsingModel, Model


class Grid(NamedTuple):
    """A lattice in which every bond along the `coupled` axes is an edge."""

    shape: tuple[int, ...]
    periodic: bool
    coupled: list[int]


def lattice_of(model: Model) -> Grid | None:
    """Return the model's grid; None if it has none, or if single bonds may be missing from it."""
    if not isinstance(model, IsingModel) or not model.lattice:
        return None
    shape, periodic, couplings = model.lattice.shape, model.lattice.periodic, model.axis_couplings
    # Arrays may hold zeros, and two random bonds that join the same two sites may cancel.
    if couplings is None and ("arrays" in model.document()["coupling"] or (periodic and 2 in shape)):
        return None
    coupled = [axis for axis, side in enumerate(shape) if side > 1 and (couplings is None or couplings[axis])]
    return Grid(shape, periodic, coupled)


def neighboring_sites(grid: Grid, sites: Integers) -> Integers:
    """Return the neighbours of each of `sites`, perhaps more than once."""
    places, found = np.array(np.unravel_index(sites, grid.shape)), [sites[:0]]
    for axis in grid.coupled:
        for step in (-1, 1):
            moved = places.copy()
            moved[axis] += step
            # On an open lattice, a step off the edge stays where it was.
            ends = np.ravel_multi_index(tuple(moved), grid.shape, mode="wrap" if grid.periodic else "clip")
            found.append(ends[ends != sites])
    return np.concatenate(found)
