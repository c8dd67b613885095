"""The observables, per spin, as functions of the means of a few moments."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sepset_core.arrays import Floats

Observable = Callable[[Any], Any]
"""Takes the means of some quantities. It must take complex ones too, which is how its gradient is found."""

MOMENTS = 7
_E, _E2, _M, _ABS_M, _M2, _M4, _ABS_STAGGERED = range(MOMENTS)


def moments(energy: Floats, magnetization: Floats, staggered: Floats) -> Floats:
    squares = magnetization**2
    return np.array([energy, energy**2, magnetization, np.abs(magnetization), squares, squares**2, np.abs(staggered)])


def observables(size: int, temperature: float, staggered: bool) -> Mapping[str, Observable]:
    common: dict[str, Observable] = {
        "energy": lambda mean: mean[_E],
        "magnetization": lambda mean: mean[_M],
        "abs_magnetization": lambda mean: mean[_ABS_M],
        "specific_heat": lambda mean: size * (mean[_E2] - mean[_E] * mean[_E]) / temperature**2,
        "susceptibility": lambda mean: size * (mean[_M2] - mean[_ABS_M] * mean[_ABS_M]) / temperature,
        "binder": lambda mean: 1 - mean[_M4] / (3 * mean[_M2] * mean[_M2]),
    }
    return common | ({"staggered_magnetization": lambda mean: mean[_ABS_STAGGERED]} if staggered else {})
