"""Metropolis and heat-bath chains on a lattice, by multispin coding.

Multispin coding packs spins into machine words and updates all those of a word with bit operations. See Watanabe,
Morita, Todo and Kawashima 2019, *Fast algorithm for generating random bit strings and multispin coding for directed
percolation*, arXiv:1808.05009, which traces it to Friedberg and Cameron (1970) and to Creutz et al. (1979).

Here a spin takes one bit, and a vector holds 512 sites of one lattice, each with random numbers of its own. `tiling`
says which sites those are, and `_multispin_update` updates them.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers, Words
from sepset_core.ising.samplers._multispin_update import (
    BROKEN,
    COUNTS,
    STAGGERED_UP,
    UP,
    FlipTable,
    flip_table,
    sweep_together,
)
from sepset_core.ising.samplers.chain import Chain
from sepset_core.ising.samplers.tiling import Tiling
from sepset_core.ising.spins import Spins, as_spins
from sepset_core.kernels.simd import WORDS, aligned_words
from sepset_core.kernels.streams import fill_logistic, random_words

_CELLS_AT_ONCE = 1 << 14
_LEAST_CELLS_FOR_THREADS = 1 << 16

_tiling = lru_cache(4)(Tiling)


class MultispinChain(Chain):
    """After each sweep all spins may flip together, by the heat-bath rule, which only changes the flag `inverted`."""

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
            "inversion_stream": random_words(random, 4),
            "inverted": self._table.field_cost < 0,
        }

    def advance(self, sweeps: int) -> Floats:
        state, table, size = self.state, self._table, self.system.size
        inversion_points = np.empty(sweeps + 1)
        fill_logistic(state["inversion_stream"], inversion_points[1:])
        inversion_points = (inversion_points + table.field_cost * size) / 2
        inversion_points[0] = math.inf if state["inverted"] else -math.inf
        counts = np.zeros((sweeps + 1, COUNTS), np.int64)
        self._sweep(inversion_points, counts)
        inverted = table.field_cost * counts[1:, UP] < inversion_points[1:]
        state["inverted"] = bool(inverted[-1])
        magnetization, staggered = (2.0 * counts[1:, [UP, STAGGERED_UP]].T - size) * np.where(inverted, -1, 1)
        energy = -(self.system.distribution.uniform_field or 0.0) * magnetization
        for axis, coupling in enumerate(self.system.multispin_couplings):
            bonds = size if self.system.periodic else size - size // self.system.sides[axis]
            energy -= coupling * (bonds - 2 * counts[1:, BROKEN + axis])
        return np.array([[energy, magnetization, staggered]])

    def spins(self, rung: int) -> Spins:
        return as_spins(self.grid(rung, [np.arange(side) for side in self.system.sides]))

    def grid(self, rung: int, coordinates: Sequence[Integers]) -> Flags:
        return self._tiling.read(self.state["cells"], coordinates) ^ np.bool_(self.state["inverted"])

    def _sweep(self, inversion_points: Floats, counts: Integers) -> None:
        geometry, state = self._tiling.geometry, self.state
        pairs = len(geometry.slabs) // 2
        tasks = aligned_words(1 + pairs, WORDS).view(np.int64)
        work = state["cells"], self._signs, state["streams"], geometry, self._table, inversion_points, counts, tasks
        threads = min(self.threads, pairs) if self._tiling.cells * len(counts) >= _LEAST_CELLS_FOR_THREADS else 1
        with ThreadPoolExecutor(threads) as pool:
            for thread in range(1, threads):
                pool.submit(sweep_together, *work, thread * pairs // threads)
            sweep_together(*work, 0)

    @cached_property
    def _tiling(self) -> Tiling:
        return _tiling(self.system.sides, self.system.periodic)

    @cached_property
    def _table(self) -> FlipTable:
        (temperature,) = self.ladder
        couplings = [coupling / temperature for coupling in self.system.multispin_couplings]
        field = (self.system.distribution.uniform_field or 0.0) / temperature
        return flip_table(couplings, field, self.system.periodic, self.algorithm == "heat-bath")

    @cached_property
    def _signs(self) -> Words:
        """For a glass, which bonds are negative, by cell and direction."""
        system = self.system
        if system.axis_couplings:
            return aligned_words(0, 2 * len(system.sides), WORDS)
        signs = aligned_words(self._tiling.cells + 2, 2 * len(system.sides), WORDS)
        for axis, given_axis in enumerate(system.axes):
            negative = system.distribution.couplings_along(given_axis).reshape(system.sides) < 0
            signs[:, 2 * axis] = self._tiling.fold(np.roll(negative, 1, axis))
            signs[:, 2 * axis + 1] = self._tiling.fold(negative)
        return signs
