"""Configurations of spins, as arrays of ±1."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Integers

Spins = NDArray[np.int8]


def alternating(shape: Sequence[int], axes: Sequence[int]) -> Spins:
    """Return the lattice's spins that start at +1 and change sign with each step along one of `axes`."""
    lines = [np.ones(side, np.int8) for side in shape]
    for axis, line in enumerate(lines):
        line[1::2] = -1 if axis in axes else 1
    return reduce(np.multiply.outer, lines, np.ones(1, np.int8)).ravel()


def as_spins(up: Flags) -> Spins:
    spins: Spins = up.view(np.int8).ravel() * 2 - 1
    return spins


def random_spins(count: int, random: np.random.Generator) -> Spins:
    return as_spins(random.integers(0, 2, count, np.bool_))


def numbered_spins(numbers: Integers, count: int) -> Spins:
    """Return the configuration with each number, as a row."""
    return as_spins(numbers[:, None] >> np.arange(count)[::-1] & 1 == 1).reshape(len(numbers), count)
