"""Expectation-maximisation, over any vector of sufficient statistics."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Floats
from sepset_core.progress import Progress

MAX_ITERATIONS = 1_000

_LAST_GAIN, _LAST_GAIN_PER_STATISTIC = 1e-4, 2e-5


class Expected(NamedTuple):
    """What the data are expected to hold under some parameters. The `objective` is ln L plus the prior's logarithm."""

    statistics: Floats
    log_likelihood: float
    objective: float


Iteration = Callable[[Floats, Progress], Expected]
"""Takes the parameters that fit some statistics best, and expects the statistics anew under those."""


class Peak(NamedTuple):
    """The parameters that fit `statistics` best have this likelihood and objective."""

    statistics: Floats
    log_likelihood: float
    objective: float
    iterations: int
    converged: bool


def highest_peak(
    iterate: Iteration, start: Callable[[int], Floats], starts: int, is_count: Flags, progress: Progress
) -> Peak:
    """Run EM from each of several starts, with checkpoints, and return the best end."""
    ends = progress.through(range(starts), lambda number, own: list(_climb(iterate, start(number), is_count, own)))
    return max((Peak(*end) for end in ends), key=lambda peak: peak.objective)


def _climb(iterate: Iteration, start: Floats, is_count: Flags, progress: Progress) -> Peak:
    """Take two steps, leap along the curve through them, and keep the leap if it is no worse.

    That is Varadhan and Roland's SQUAREM (2008), which is many times faster where much is missing.
    """
    state: dict[str, Any] = progress.checkpoint() or {"statistics": start, "iterations": 1, "longest": 4.0}
    tolerance, gain = _LAST_GAIN + _LAST_GAIN_PER_STATISTIC * len(start), math.inf
    first = iterate(state["statistics"], progress)
    while gain > tolerance and state["iterations"] < MAX_ITERATIONS:
        progress.report(1 - 0.97 ** state["iterations"], state.copy)
        second = iterate(first.statistics, progress)
        step = first.statistics - state["statistics"]
        bend = second.statistics - first.statistics - step
        length = min(max(math.sqrt((step @ step) / (bend @ bend + 1e-200)), 1), state["longest"])
        leap = state["statistics"] + 2 * length * step + length**2 * bend
        leap = np.where(is_count & (leap <= 0), second.statistics, leap)
        third = iterate(leap, progress)
        state["iterations"] += 2
        if third.objective >= second.objective:
            state["longest"] = max(state["longest"], 4 * length)
        else:
            leap, third = second.statistics, iterate(second.statistics, progress)
            state["iterations"], state["longest"] = state["iterations"] + 1, max(length / 2, 2)
        gain, state["statistics"], first = third.objective - first.objective, leap, third
    last = iterate(first.statistics, progress)
    return Peak(first.statistics, last.log_likelihood, last.objective, state["iterations"] + 1, gain <= tolerance)
