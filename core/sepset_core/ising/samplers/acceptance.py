"""The probability that a flip is accepted, by the Metropolis rule or by the heat-bath rule."""

import math

import numpy as np

from sepset_core.arrays import Floats, Words
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.streams import refill, uniform

EAGERNESS = 15 / 16
"""Scales every Metropolis chance. In a fixed order, certain flips make a chain cycle: on stripes, or when it is hot."""


@nonallocating
def fill_allowances(streams: Words, pool: Words, allowances: Floats, heat_bath: bool) -> None:
    """Draw, for each word of the pool, a number that exceeds any cost with that cost's `flip_chance`."""
    refill(streams, pool)
    for index in range(len(pool)):
        chance = uniform(pool[index])
        allowance = _log_of_ratio(1 - chance if heat_bath else EAGERNESS, chance)
        allowances[index] = allowance if heat_bath | (chance < EAGERNESS) else -math.inf


@inlined
def _log_of_ratio(top: float, bottom: float) -> float:
    """To 15 digits, from ln(a/b) = 2 artanh((a − b)/(a + b)) once b is scaled to near a. LLVM vectorises this."""
    bits = np.float64(bottom).view(np.int64)
    octaves = (np.float64(top).view(np.int64) - bits + (1 << 51)) >> 52
    scaled = np.int64(bits + (octaves << 52)).view(np.float64)
    x = (top - scaled) / (top + scaled)
    fourth, low, high = (x * x) * (x * x), 1 / 17, 1 / 19
    for odd in range(13, 0, -4):
        low, high = low * fourth + 1 / odd, high * fourth + 1 / (odd + 2)
    return float(2 * x * (low + x * x * high) + octaves * math.log(2))


@nonallocating
def flip_chance(cost: float, heat_bath: bool) -> float:
    """The probability of a flip that raises E/T by `cost`."""
    return 1 / (1 + math.exp(cost)) if heat_bath else EAGERNESS * math.exp(-max(cost, 0.0))
