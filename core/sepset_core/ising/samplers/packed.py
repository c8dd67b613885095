"""Metropolis and heat-bath chains on a lattice, at one bit a spin."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers, Words
from sepset_core.ising.network import Spins, as_spins
from sepset_core.ising.samplers.chain import Chain
from sepset_core.ising.samplers.packed_update import BROKEN, COUNTS, STAGGERED_UP, UP, Rule, make_rule, sweep_together
from sepset_core.ising.samplers.tiling import Tiling
from sepset_core.kernels.simd import WORDS, aligned_words
from sepset_core.kernels.streams import fill_logistic, random_words

_CELLS_AT_ONCE = 1 << 14
_LEAST_CELLS_FOR_THREADS = 1 << 16

_tiling = lru_cache(4)(Tiling)


class PackedChain(Chain):
    """After each sweep the whole lattice may turn over, by the heat-bath rule, which only changes the flag `turned`."""

    def start(self, ordered: bool, random: np.random.Generator) -> None:
        geometry, cells = self._tiling.geometry, self._tiling.empty()
        odd_cells, odd_corners = self._tiling.alternating(self.system.opposed_axes)
        for first in range(0, self._tiling.cells, _CELLS_AT_ONCE):
            odd = odd_cells[first : first + _CELLS_AT_ONCE]
            run = slice(first + 1, first + 1 + len(odd))
            bits = np.array([~odd_corners, odd_corners])[odd] if ordered else random_words(random, len(odd), WORDS)
            cells[run] = bits & geometry.occupied[geometry.kinds[run]]
        self.state = {
            "cells": cells,
            "streams": random_words(random, len(geometry.slabs) - 1, 4, WORDS),
            "turning_stream": random_words(random, 4),
            "turned": self._rule.pull < 0,
        }

    def advance(self, sweeps: int) -> Floats:
        state, rule, size = self.state, self._rule, self.system.size
        turning_points = np.empty(sweeps + 1)
        fill_logistic(state["turning_stream"], turning_points[1:])
        turning_points = (turning_points + rule.pull * size) / 2
        turning_points[0] = math.inf if state["turned"] else -math.inf
        counts = np.zeros((sweeps + 1, COUNTS), np.int64)
        self._sweep(turning_points, counts)
        turned = rule.pull * counts[1:, UP] < turning_points[1:]
        state["turned"] = bool(turned[-1])
        magnetization, staggered = (2.0 * counts[1:, [UP, STAGGERED_UP]].T - size) * np.where(turned, -1, 1)
        energy = -(self.system.distribution.uniform_field or 0.0) * magnetization
        for axis, coupling in enumerate(self.system.packed_couplings):
            bonds = size if self.system.periodic else size - size // self.system.sides[axis]
            energy -= coupling * (bonds - 2 * counts[1:, BROKEN + axis])
        return np.array([[energy, magnetization, staggered]])

    def spins(self, rung: int) -> Spins:
        return as_spins(self.grid(rung, [np.arange(side) for side in self.system.sides]))

    def grid(self, rung: int, coordinates: Sequence[Integers]) -> Flags:
        return self._tiling.read(self.state["cells"], coordinates) ^ np.bool_(self.state["turned"])

    def _sweep(self, turning_points: Floats, counts: Integers) -> None:
        geometry, state = self._tiling.geometry, self.state
        pairs = len(geometry.slabs) // 2
        tasks = aligned_words(1 + pairs, WORDS).view(np.int64)
        work = state["cells"], self._signs, state["streams"], geometry, self._rule, turning_points, counts, tasks
        threads = min(self.threads, pairs) if self._tiling.cells * len(counts) >= _LEAST_CELLS_FOR_THREADS else 1
        with ThreadPoolExecutor(threads) as pool:
            for thread in range(1, threads):
                pool.submit(sweep_together, *work, thread * pairs // threads)
            sweep_together(*work, 0)

    @cached_property
    def _tiling(self) -> Tiling:
        return _tiling(self.system.sides, self.system.periodic)

    @cached_property
    def _rule(self) -> Rule:
        (temperature,) = self.ladder
        couplings = [coupling / temperature for coupling in self.system.packed_couplings]
        field = (self.system.distribution.uniform_field or 0.0) / temperature
        return make_rule(couplings, field, self.system.periodic, self.algorithm == "heat-bath")

    @cached_property
    def _signs(self) -> Words:
        """For a glass, which bonds are negative, by cell and direction."""
        system = self.system
        signs = aligned_words(0 if system.axis_couplings else self._tiling.cells + 2, 2 * len(system.sides), WORDS)
        for axis, given_axis in enumerate(system.axes if len(signs) else []):
            negative = system.distribution.couplings_along(given_axis).reshape(system.sides) < 0
            signs[:, 2 * axis] = self._tiling.fold(np.roll(negative, 1, axis))
            signs[:, 2 * axis + 1] = self._tiling.fold(negative)
        return signs
