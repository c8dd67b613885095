"""Measurements that need every spin, and so are taken only when asked for and not after every sweep."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.graphs import Lattice
from sepset_core.ising.patterns import Pattern
from sepset_core.ising.sampling.observables import Observable, Ratio, binder
from sepset_core.ising.spins import Spins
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
            "overlap_binder": binder(1, 2),
        }
        found["overlap"] = Probe(3, _overlap, _OVERLAP_SECONDS_PER_SPIN * size, of_overlap)
    if "correlation" in wanted and system.lattice:
        seconds = axes * (_CORRELATION_SECONDS + _CORRELATION_SECONDS_PER_SPIN * size)
        found["correlation"] = Probe(sum(distances(system)), partial(_correlation, system), seconds)
        length = {"correlation_length": Ratio(partial(_structure_factors, system), partial(_length, system.lattice))}
        seconds = axes * (_WAVES_SECONDS + _WAVES_SECONDS_PER_SPIN * size)
        found["waves"] = Probe(2 + 3 * axes, partial(_waves, system.lattice, system.order), seconds, length)
    return found


def distances(system: SpinSystem) -> list[int]:
    """How many distances, from 0, the correlation function has along each axis."""
    periodic = system.lattice and system.lattice.periodic
    return [min(side // 2 if periodic else side - 1, FARTHEST) + 1 for side in system.sides]


def _overlap(spins: Spins, twin: Spins) -> Floats:
    overlap = abs(2 * np.count_nonzero(spins == twin) / len(spins) - 1)
    return np.array([overlap, overlap**2, overlap**4])


def _correlation(system: SpinSystem, spins: Spins, _: Spins) -> Floats:
    """The mean product of like sites of cells that are 0, 1, … apart, along each axis in turn."""
    grid, rows = spins.reshape(*system.sides, -1).astype(np.float32), []
    periodic = system.lattice and system.lattice.periodic
    for axis, (side, count) in enumerate(zip(system.sides, distances(system), strict=True)):
        length = side if periodic else side + count
        waves = np.fft.rfft(grid, length, axis)
        power = (waves.real**2 + waves.imag**2).sum(_other_axes(grid.ndim, axis), np.float64)
        pairs = system.size // side * (side if periodic else side - np.arange(count))
        rows.append(np.fft.irfft(power, length)[:count].round() / pairs)
    return np.concatenate(rows)


def _waves(lattice: Lattice, order: Pattern, spins: Spins, _: Spins) -> Floats:
    """The order parameter and its square; then, by axis, the longest wave's power, real part and imaginary part."""
    grid, axes = (spins * order.spins(lattice)).reshape(*lattice.shape, -1), len(lattice.shape)
    profiles = [grid.sum(_other_axes(axes, axis)) / lattice.size for axis in range(axes)]
    mean = profiles[0].sum()
    waves = np.array([(profile * phases).sum() for profile, phases in zip(profiles, _phases(lattice), strict=True)])
    return np.array([mean, mean**2, *abs(waves) ** 2, *waves.real, *waves.imag])


def _structure_factors(system: SpinSystem, mean: Any) -> list[Any]:
    """S/N at k = 0, and at the longest wave along each axis. Where spins have a mean, that is left out."""
    axes = len(system.sides)
    powers, reals, imaginaries = (mean[first : first + axes] for first in range(2, 2 + 3 * axes, axes))
    if system.is_symmetric:
        return [mean[1], *powers]
    return [mean[1] - mean[0] * mean[0], *(powers - reals * reals - imaginaries * imaginaries)]


def _length(lattice: Lattice, uniform: Any, *longest: Any) -> Any:
    spacings = 1 / np.linalg.norm(_reciprocal(lattice), axis=0)  # between layers of cells
    squares = [
        (uniform / power - 1) * (spacing / (2 * math.sin(math.pi / side))) ** 2
        for power, spacing, side in zip(longest, spacings, lattice.shape, strict=True)
    ]
    return np.sqrt(sum(squares) / len(squares))


@lru_cache(1)
def _phases(lattice: Lattice) -> list[Any]:
    """The longest wave along each axis, by layer and site of the cell."""
    within = np.array(lattice.cell.positions) @ _reciprocal(lattice)
    return [
        np.exp(-2j * math.pi * np.add.outer(np.arange(side), within[:, axis]) / side)
        for axis, side in enumerate(lattice.shape)
    ]


@lru_cache(1)
def _reciprocal(lattice: Lattice) -> Floats:
    """A column for each axis, whose product with a point is the point's coordinate along that axis, in cells."""
    return np.asarray(np.linalg.pinv(np.array(lattice.cell.vectors)))


def _other_axes(count: int, axis: int) -> tuple[int, ...]:
    return tuple(other for other in range(count) if other != axis)
