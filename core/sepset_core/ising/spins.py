"""Configurations of spins, as arrays of ±1."""

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Integers

Spins = NDArray[np.int8]


def as_spins(up: Flags) -> Spins:
    spins: Spins = up.view(np.int8).ravel() * 2 - 1
    return spins


def random_spins(count: int, random: np.random.Generator) -> Spins:
    return as_spins(random.integers(0, 2, count, np.bool_))


def numbered_spins(numbers: Integers, count: int) -> Spins:
    """Return the configuration with each number, as a row."""
    return as_spins(numbers[:, None] >> np.arange(count)[::-1] & 1 == 1).reshape(len(numbers), count)
