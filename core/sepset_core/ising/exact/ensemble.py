"""The exact ensemble of a few spins, from censuses that between them cover every configuration."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.ising.exact.census import LISTED_GROUND_STATES, Census, numbered_spins, scale_of
from sepset_core.ising.system import SpinSystem

MOST_BINS = 200


class Ensemble:
    def __init__(self, system: SpinSystem, censuses: Sequence[Census]) -> None:
        self._system, self._scale = system, scale_of(system.terms)
        self._counts = np.sum([census.counts for census in censuses], axis=0)
        self._lowest = min(census.lowest for census in censuses)
        gaps = self._heights_of(np.array([census.lowest for census in censuses]))
        self._heights = np.concatenate([census.heights + gap for census, gap in zip(censuses, gaps, strict=True)])
        self._weights = np.concatenate([census.weights for census in censuses])
        self._ground = [census for census, gap in zip(censuses, gaps, strict=True) if not gap]

    def ground(self) -> dict[str, Any]:
        numbers = np.concatenate([census.ground_numbers for census in self._ground])[:LISTED_GROUND_STATES]
        return {
            "ground_energy": self._lowest + self._system.terms.constant,
            "ground_state_count": sum(census.ground_count for census in self._ground),
            "ground_states": list(map(self._system.named, numbered_spins(numbers, self._system.free_count))),
        }

    def density_of_states(self) -> dict[str, Any]:
        scale, (used,) = self._scale, self._counts.nonzero()
        width = 1 if scale.on_grid else math.ceil((used[-1] - used[0] + 1) / MOST_BINS)
        firsts = np.arange(used[0], used[-1] + 1, width)
        energies = self._system.terms.constant + scale.levels[firsts] + scale.step * (width - 1) / 2
        levels = zip(energies.tolist(), np.add.reduceat(self._counts, firsts).tolist(), strict=True)
        return {
            "density_of_states": [{"energy": energy, "count": count} for energy, count in levels if count],
            "bin_width": None if scale.on_grid else scale.step * width,
        }

    def point(self, temperature: float) -> dict[str, Any]:
        """Return ln Z and the observables, per spin. Variances are taken about their means, to keep their digits."""
        system, factors = self._system, np.exp(-self._heights / temperature)
        by_height, by_ups = factors * self._weights.sum(axis=1), np.einsum("h,hu->u", factors, self._weights)
        total, ground = by_height.sum(), self._lowest + system.terms.constant
        by_height, by_ups = by_height / total, by_ups / by_ups.sum()
        m = (2 * np.arange(len(by_ups)) - system.free_count + system.clamped_totals[1]) / system.size
        height, size_of_m, square = (by_height * self._heights).sum(), by_ups @ np.abs(m), by_ups @ m**2
        return {
            "temperature": temperature,
            "log_partition": math.log(total) - ground / temperature,
            "energy": (ground + height) / system.size,
            "magnetization": 0.0 if system.is_symmetric else by_ups @ m,
            "abs_magnetization": size_of_m,
            "specific_heat": (by_height * (self._heights - height) ** 2).sum() / (system.size * temperature**2),
            "susceptibility": system.size * (by_ups @ (np.abs(m) - size_of_m) ** 2) / temperature,
            "binder": 1 - (by_ups @ m**4) / square / (3 * square) if square > 1e-300 else None,
        }

    def configurations(self, temperatures: Sequence[float]) -> list[dict[str, Any]]:
        system = self._system
        rows = numbered_spins(np.arange(2**system.free_count), system.free_count)
        energies = np.array([system.terms.energy(row) for row in rows])
        weights = np.exp(-self._heights_of(energies)[:, None] / np.array(temperatures))
        entries = zip(rows, energies.tolist(), weights / weights.sum(axis=0), strict=True)
        return [{"spins": system.named(row), "energy": energy, "probabilities": p} for row, energy, p in entries]

    def _heights_of(self, energies: Floats) -> Floats:
        heights = energies - energies.min()
        return np.where(heights > self._scale.tolerance, heights, 0)
