"""Measurements that need every spin, and so are taken only when asked for and not after every sweep."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.ising.sampling.observables import Observable
from sepset_core.ising.spins import Spins, alternating
from sepset_core.ising.system import SpinSystem

FARTHEST = 1024
"""The greatest distance in the correlation function."""
ARRAY_BATCHES = 128
_MEANS_SECONDS_PER_SPIN, _OVERLAP_SECONDS_PER_SPIN = 10e-9, 0.2e-9
_CORRELATION_SECONDS, _CORRELATION_SECONDS_PER_SPIN = 4e-5, 6e-9
_WAVES_SECONDS, _WAVES_SECONDS_PER_SPIN = 3e-5, 1e-9


@dataclass(frozen=True)
class Probe:
    """`take` gets the spins and those of a second replica. Without `observables` the result is an array of means."""

    width: int
    take: Callable[[Spins, Spins], Floats]
    seconds: float
    observables: Mapping[str, Observable] | None = None


def probes(system: SpinSystem, wanted: frozenset[str]) -> dict[str, Probe]:
    size, axes, found = system.size, len(system.sides), {}
    if "spin_means" in wanted:
        found["spin_means"] = Probe(size, lambda spins, _: spins.astype(np.float64), _MEANS_SECONDS_PER_SPIN * size)
    if "overlap" in wanted:
        of_overlap: dict[str, Observable] = {
            "overlap": lambda mean: mean[0],
            "overlap_susceptibility": lambda mean: size * mean[1],
            "overlap_binder": lambda mean: 1 - mean[2] / (3 * mean[1] * mean[1]),
        }
        found["overlap"] = Probe(3, _overlap, _OVERLAP_SECONDS_PER_SPIN * size, of_overlap)
    if "correlation" in wanted:
        seconds = axes * (_CORRELATION_SECONDS + _CORRELATION_SECONDS_PER_SPIN * size)
        found["correlation"] = Probe(sum(distances(system)), partial(_correlation, system), seconds)
        length = {"correlation_length": partial(_correlation_length, system)}
        seconds = axes * (_WAVES_SECONDS + _WAVES_SECONDS_PER_SPIN * size)
        found["waves"] = Probe(2 + axes, partial(_waves, system), seconds, length)
    return found


def distances(system: SpinSystem) -> list[int]:
    """How many distances, from 0, the correlation function has along each axis."""
    return [min(side // 2 if system.periodic else side - 1, FARTHEST) + 1 for side in system.sides]


def _overlap(spins: Spins, twin: Spins) -> Floats:
    overlap = abs(2 * np.count_nonzero(spins == twin) / len(spins) - 1)
    return np.array([overlap, overlap**2, overlap**4])


def _correlation(system: SpinSystem, spins: Spins, _: Spins) -> Floats:
    grid, rows = spins.reshape(system.sides).astype(np.float32), []
    for axis, (side, count) in enumerate(zip(system.sides, distances(system), strict=True)):
        length = side if system.periodic else side + count
        waves = np.fft.rfft(grid, length, axis)
        power = (waves.real**2 + waves.imag**2).sum(_other_axes(system, axis), np.float64)
        pairs = system.size // side * (side if system.periodic else side - np.arange(count))
        rows.append(np.fft.irfft(power, length)[:count].round() / pairs)
    return np.concatenate(rows)


def _waves(system: SpinSystem, spins: Spins, _: Spins) -> Floats:
    """The order parameter, its square, and its power at the longest wave along each axis."""
    grid = (spins * alternating(system.sides, system.opposed_axes)).reshape(system.sides)
    profiles = [grid.sum(_other_axes(system, axis)) / system.size for axis in range(grid.ndim)]
    order = profiles[0].sum()
    return np.array([order, order**2, *(abs(np.fft.rfft(profile)[1]) ** 2 for profile in profiles)])


def _correlation_length(system: SpinSystem, mean: Any) -> Any:
    uniform = mean[1] if system.is_symmetric else mean[1] - mean[0] * mean[0]
    squares = [
        (uniform / mean[2 + axis] - 1) / (2 * math.sin(math.pi / side)) ** 2 for axis, side in enumerate(system.sides)
    ]
    return np.sqrt(sum(squares) / len(squares))


def _other_axes(system: SpinSystem, axis: int) -> tuple[int, ...]:
    return tuple(other for other in range(len(system.sides)) if other != axis)
