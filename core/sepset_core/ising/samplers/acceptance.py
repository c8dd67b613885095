"""The probability that a flip is accepted, by the Metropolis rule or by the heat-bath rule."""

import math

import numpy as np

from sepset_core.arrays import Floats, Words
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.streams import refill, uniform

ACCEPTANCE_SCALE = 15 / 16
"""Scales the Metropolis rule. In a fixed order, flips that are certain make a chain cycle: on stripes, or when hot."""


@nonallocating
def fill_thresholds(streams: Words, pool: Words, thresholds: Floats, heat_bath: bool) -> None:
    """Draw, for each word of the pool, a threshold below which any cost falls with its `flip_probability`."""
    refill(streams, pool)
    for index in range(len(pool)):
        drawn = uniform(pool[index])
        threshold = _log_of_ratio(1 - drawn if heat_bath else ACCEPTANCE_SCALE, drawn)
        # No branch, so that the loop is vectorised.
        thresholds[index] = threshold if heat_bath | (drawn < ACCEPTANCE_SCALE) else -math.inf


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
def flip_probability(cost: float, heat_bath: bool) -> float:
    """The probability of a flip that raises E/T by `cost`."""
    return 1 / (1 + math.exp(cost)) if heat_bath else ACCEPTANCE_SCALE * math.exp(-max(cost, 0.0))
