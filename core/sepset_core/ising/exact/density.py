"""The density of states of a few spins, from one visit to every configuration. It then serves every temperature.

If all energies lie on a grid, configurations are counted by level and magnetisation. If not, they go into bins that
widen with the height above the lowest energy, 32 to an octave. A bin keeps eight moments, which become the weights of a
quadrature at eight Chebyshev nodes. That meets exp(−E/T) to about twelve digits at any T.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Integers
from sepset_core.errors import InvalidRequest
from sepset_core.ising.hamiltonian import Hamiltonian
from sepset_core.ising.spins import numbered_spins
from sepset_core.kernels.compiler import nonallocating
from sepset_core.kernels.pointers import pointer
from sepset_core.progress import Progress

LISTED_GROUND_STATES = 100
_BLOCK_SPINS = 11
_BLOCKS_PER_STEP = 1 << 14
_MOST_LEVELS = 1 << 15
_FINE_BINS = 1 << 12
_RESOLUTION_BITS = 44
_SMALLEST_BOUND = 1e-250
"""Keeps 1 / `tolerance` a number, since the kernel makes indices of it."""
_OCTAVE_BITS = 5
_BIN_SHIFT = 52 - _OCTAVE_BITS
_FIRST_BIN = 1023 << _OCTAVE_BITS
_MOMENTS = 8
_NODES = np.cos(np.pi * (np.arange(_MOMENTS) + 0.5) / _MOMENTS)


class EnergyScale(NamedTuple):
    """Leaving out the constant, energies lie within ±`bound`. Those closer than `tolerance` count as equal."""

    bound: float
    tolerance: float
    step: float
    on_grid: bool

    @property
    def levels(self) -> Floats:
        return self.step * (np.arange(round(2 * self.bound / self.step) + 1) - round(2 * self.bound / self.step) / 2)


class DensityOfStates(NamedTuple):
    """How many of a share of the configurations have each energy and magnetisation, and which are lowest.

    A configuration's number has its spins as binary digits, the first spin highest.
    """

    lowest: float
    ground_count: int
    ground_numbers: Integers
    counts: Integers  # [level]: of the configurations nearest to it
    heights: Floats  # above `lowest`
    weights: Floats  # [height, spins that are up]

    def mirrored(self) -> "DensityOfStates":
        """Return the density of the opposite configurations, if there is no field.

        Its ground states are the first only if all are listed; but if not, this half alone fills the list.
        """
        opposites = 2 ** (self.weights.shape[1] - 1) - 1 - self.ground_numbers[::-1]
        return self._replace(ground_numbers=opposites, weights=self.weights[:, ::-1])


class _Block(NamedTuple):
    """The configurations that differ only in the last few spins."""

    couplings: Floats
    fields: Floats
    inner_energies: Floats
    inner_ups: Integers
    energies: Floats


class _Histogram(NamedTuple):
    """What `_count` adds to."""

    counts: Integers  # [level, spins that are up], with one column unless energies lie on a grid
    moments: Floats  # [bin, spins that are up, moment], and empty on a grid
    ground: Integers  # [spins that are up]
    ground_numbers: Integers


def energy_scale(hamiltonian: Hamiltonian) -> EnergyScale:
    """Find the grid on which all energies lie or, if there is none, cut their range into fine bins."""
    sizes = np.abs(np.concatenate([hamiltonian.couplings, hamiltonian.fields]))
    bound = float(sizes.sum()) or 1.0
    if bound < _SMALLEST_BOUND:
        raise InvalidRequest(
            f"The sizes of the couplings and fields on the free spins add up to {bound:g}; they must reach "
            f"{_SMALLEST_BOUND:g}. Multiply them by one number, or make them zero."
        )
    tolerance, largest = bound * 2.0**-_RESOLUTION_BITS, sizes.max(initial=0) or 1.0
    ratios = (Fraction(size / largest).limit_denominator(_MOST_LEVELS) for size in set(sizes.tolist()))
    unit = float(largest) / min(math.lcm(*(ratio.denominator for ratio in ratios)), 2 * _MOST_LEVELS)
    if bound / unit <= _MOST_LEVELS and np.abs(sizes - unit * np.rint(sizes / unit)).sum() <= tolerance:
        return EnergyScale(bound, tolerance, 2 * unit if sizes.any() else unit, True)
    return EnergyScale(bound, tolerance, 2 * bound / _FINE_BINS, False)


def counting_seconds(hamiltonian: Hamiltonian, on_grid: bool) -> float:
    """Return what `count_states` takes over all its shares."""
    return (2e-9 if on_grid else 5e-9) * 2.0 ** len(hamiltonian.fields)


def count_states(hamiltonian: Hamiltonian, share: int, shares: int, progress: Progress) -> DensityOfStates:
    """Visit one of `shares` equal runs of the configurations, twice: for the lowest energy, and then to count."""
    scale, block, spins = energy_scale(hamiltonian), _block(hamiltonian), len(hamiltonian.fields)
    length = 2**spins // len(block.energies) // shares
    stop = (share + 1) * length
    steps = [(first, min(first + _BLOCKS_PER_STEP, stop)) for first in range(share * length, stop, _BLOCKS_PER_STEP)]
    lowest = math.inf
    for done, (first, last) in enumerate(steps):
        lowest = min(lowest, _lowest(block, first, last))
        progress.report(0.2 * done / len(steps))
    counts = np.zeros((len(scale.levels), spins + 1 if scale.on_grid else 1), np.int64)
    moments = np.zeros((0 if scale.on_grid else (_RESOLUTION_BITS + 2) << _OCTAVE_BITS, spins + 1, _MOMENTS))
    ground, numbers = np.zeros(spins + 1, np.int64), np.zeros(LISTED_GROUND_STATES, np.int64)
    for done, (first, last) in enumerate(steps):
        _count(block, first, last, scale, lowest, _Histogram(counts, moments, ground, numbers))
        progress.report(0.2 + 0.8 * done / len(steps))
    if scale.on_grid:
        used = np.flatnonzero(counts.any(axis=1))
        heights, weights = scale.step * (used - used[0]), counts[used].astype(np.float64)
    else:
        heights, weights = _quadrature(moments, ground, scale.tolerance)
    return DensityOfStates(lowest, int(ground.sum()), numbers[: ground.sum()], counts.sum(axis=1), heights, weights)


def _block(hamiltonian: Hamiltonian) -> _Block:
    """Here spin k is binary digit k, and `couplings` holds each bond once, in the row of its lower digit."""
    spins = len(hamiltonian.fields)
    inner, couplings = min(spins, _BLOCK_SPINS), np.zeros((spins, spins))
    couplings[spins - 1 - hamiltonian.pairs[:, 1], spins - 1 - hamiltonian.pairs[:, 0]] = hamiltonian.couplings
    rows = numbered_spins(np.arange(2**inner), inner)[:, ::-1]
    energies = -(np.einsum("ci,ij->cj", rows, couplings[:inner, :inner]) * rows).sum(axis=1)
    return _Block(couplings, hamiltonian.fields[::-1].copy(), energies, (rows > 0).sum(axis=1), np.empty(2**inner))


def _quadrature(moments: Floats, ground: Integers, tolerance: float) -> tuple[Floats, Floats]:
    used = np.flatnonzero(moments[:, :, 0].any(axis=1))
    low, high = (((used + _FIRST_BIN + end) << _BIN_SHIFT).view(np.float64)[:, None] * tolerance for end in (0, 1))
    weights = np.einsum("buk,kn->bnu", moments[used], np.linalg.inv(np.vander(_NODES, increasing=True)))
    heights = (low + high) / 2 + (high - low) / 2 * _NODES
    return np.append(0.0, heights), np.vstack([ground, weights.reshape(-1, len(ground))])


@nonallocating
def _fill(block: _Block, number: int) -> int:
    """Work out the energies in a block, and return how many of its outer spins are up."""
    energies, inner, ups = block.energies, round(math.log2(len(block.energies))), 0
    energies[0] = 0.0
    for step in range(len(block.fields)):
        digit = (step + inner) % len(block.fields)  # The outer spins first, while there is only one energy.
        local_field = block.fields[digit]
        for other in range(max(digit + 1, inner), len(block.fields)):
            local_field += block.couplings[digit, other] * (2 * (number >> other - inner & 1) - 1)
        if digit < inner:
            down, up = energies[: 1 << digit], energies[1 << digit : 2 << digit]
            for index in range(len(down)):
                down[index], up[index] = down[index] + local_field, down[index] - local_field
        else:
            ups += number >> digit - inner & 1
            energies[0] -= local_field * (2 * (number >> digit - inner & 1) - 1)
    for index in range(len(energies)):
        energies[index] += block.inner_energies[index]
    return ups


@nonallocating
def _lowest(block: _Block, first: int, last: int) -> Any:
    lowest = math.inf
    for number in range(first, last):
        _fill(block, number)
        for index in range(len(block.energies)):
            energy = block.energies[index]
            lowest = energy if energy < lowest else lowest
    return lowest


@nonallocating
def _count(block: _Block, first: int, last: int, scale: EnergyScale, lowest: float, histogram: _Histogram) -> None:
    counts, moments, ground, numbers = histogram
    count_at, moment_at = pointer(counts), pointer(moments)
    per_step, per_tolerance, found = 1 / scale.step, 1 / scale.tolerance, 0
    for ups in range(len(ground)):
        found += ground[ups]
    for number in range(first, last):
        outer_ups = _fill(block, number)
        for index in range(len(block.energies)):
            energy, ups = block.energies[index], outer_ups + block.inner_ups[index]
            level, height = int((energy + scale.bound) * per_step + 0.5), (energy - lowest) * per_tolerance
            count_at[level * len(ground) + ups if scale.on_grid else level] += 1
            if height <= 1:
                if found < len(numbers):
                    numbers[found] = number * len(block.energies) + index
                found += 1
                ground[ups] += 1
            elif not scale.on_grid:
                bits = np.float64(height).view(np.int64)
                at = (((bits >> _BIN_SHIFT) - _FIRST_BIN) * len(ground) + ups) * _MOMENTS
                within, power = (bits & (1 << _BIN_SHIFT) - 1) * 2.0 ** (1 - _BIN_SHIFT) - 1, 1.0
                for moment in range(_MOMENTS):
                    moment_at[at + moment] += power
                    power *= within
