"""Metropolis and heat-bath chains on a lattice, by multispin coding.

Multispin coding packs spins into machine words and updates all those of a word with bit operations. See Watanabe,
Morita, Todo and Kawashima 2019, *Fast algorithm for generating random bit strings and multispin coding for directed
percolation*, arXiv:1808.05009, which traces it to Friedberg and Cameron (1970) and to Creutz et al. (1979).

Here a spin takes one bit, and a vector holds 512 sites of one lattice, each with random numbers of its own. `tiling`
says which sites those are, `wiring` where their neighbours are, `flip_tables` how likely each is to flip, and
`_multispin_update` updates them.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers, Words
from sepset_core.graphs import Lattice
from sepset_core.ising.patterns import Pattern
from sepset_core.ising.samplers._multispin_counts import BROKEN_COUNTS, STAGGERED_COUNT, UP_COUNT
from sepset_core.ising.samplers._multispin_update import sweep_together, workspace
from sepset_core.ising.samplers.chain import Chain
from sepset_core.ising.samplers.flip_tables import flip_table
from sepset_core.ising.samplers.tiling import Tiling, as_words
from sepset_core.ising.samplers.wiring import MOST_GROUPS, Surroundings, Wiring, bond_groups, slots, wire
from sepset_core.ising.spins import Spins, as_spins
from sepset_core.ising.system import SpinSystem
from sepset_core.kernels.simd import WORDS, aligned_words
from sepset_core.kernels.streams import fill_logistic, random_words

_STACKS_AT_ONCE = 1 << 14
_LEAST_STACKS_FOR_THREADS = 1 << 16
_MOST_CASES, _MOST_LINKS = 256, 5_000
"""Past these, the tables cost more than they save."""


def link_count(lattice: Lattice) -> int:
    """Return at most how many bonds the tables list: those of a cell at each distance from the edges."""
    places = (min(2 * reach + 2, side) for reach, side in zip(lattice.reach, lattice.shape, strict=True))
    return math.prod(places) * 2 * len(lattice.cell.bonds)


@lru_cache(64)
def case_count(lattice: Lattice, couplings: tuple[float, ...]) -> float | None:
    """Return how many ways to break a site's bonds must be told apart, on average; None if that is impracticable."""
    groups = bond_groups(lattice, couplings)
    cases = [math.prod(len(bonds) + 1 for _, bonds in of_site) for of_site in groups]
    if max(map(len, groups)) > MOST_GROUPS or max(cases) > _MOST_CASES or link_count(lattice) > _MOST_LINKS:
        return None
    return sum(cases) / len(cases)


@lru_cache(4)
def _wired(
    lattice: Lattice, couplings: tuple[float, ...], staggering: Pattern
) -> tuple[Tiling, Wiring, list[list[Surroundings]]]:
    tiling = Tiling(lattice)
    return tiling, *wire(tiling, couplings, staggering)


class MultispinChain(Chain):
    """After each sweep all spins may flip together, by the heat-bath rule, which only changes the flag `inverted`."""

    def __init__(self, system: SpinSystem, ladder: Sequence[float], algorithm: str, threads: int = 1) -> None:
        super().__init__(system, ladder, algorithm, threads)
        assert system.lattice
        self._lattice, self._field = system.lattice, system.distribution.uniform_field or 0.0
        couplings = tuple(system.multispin_couplings)
        self._tiling, self._wiring, surroundings = _wired(self._lattice, couplings, system.staggering)
        self._table = flip_table(surroundings, self._field, ladder[0], algorithm == "heat-bath")
        self._copies = np.array([self._lattice.copies(bond) for bond in self._lattice.cell.bonds])

    def start(self, ordered: bool, random: np.random.Generator) -> None:
        tiling, stacks = self._tiling, self._tiling.empty()
        down, opposite = tiling.down_in(self.system.order)
        up = as_words(np.array([~opposite, opposite]))
        for first in range(0, tiling.stacks, _STACKS_AT_ONCE):
            run = slice(first, first + _STACKS_AT_ONCE)
            kinds = tiling.kinds[run]
            bits = up[down[run]] if ordered else random_words(random, len(kinds), WORDS)
            stacks[1:-1][run] = bits & self._wiring.occupied[kinds]
        self.state = {
            "cells": stacks,
            "streams": random_words(random, len(tiling.slabs) - 1, 2, 4, WORDS),
            "inversion_stream": random_words(random, 4),
            "inverted": self._table.field_cost < 0,
        }

    def advance(self, sweeps: int) -> Floats:
        state, table, size = self.state, self._table, self.system.size
        inversion_points = np.empty(sweeps + 1)
        fill_logistic(state["inversion_stream"], inversion_points[1:])
        inversion_points = (inversion_points + table.field_cost * size) / 2
        inversion_points[0] = math.inf if state["inverted"] else -math.inf
        counts = np.zeros((sweeps + 1, BROKEN_COUNTS + len(self._copies)), np.int64)
        self._sweep(inversion_points, counts)
        inverted = table.field_cost * counts[1:, UP_COUNT] < inversion_points[1:]
        state["inverted"] = bool(inverted[-1])
        sums = 2.0 * counts[1:, [UP_COUNT, STAGGERED_COUNT]] - [size, self._staggered_down]
        magnetization, where_down = sums.T * np.where(inverted, -1, 1)
        energy = self.system.distribution.offset - self._field * magnetization
        for bond, coupling in enumerate(self.system.multispin_couplings):
            energy -= coupling * (self._copies[bond] - 2 * counts[1:, BROKEN_COUNTS + bond])
        return np.array([[energy, magnetization, magnetization - 2 * where_down]])

    def spins(self, rung: int) -> Spins:
        return as_spins(self.grid(rung, [np.arange(side) for side in self.system.sides]))

    def grid(self, rung: int, coordinates: Sequence[Integers]) -> Flags:
        return self._tiling.read(self.state["cells"], coordinates) ^ np.bool_(self.state["inverted"])

    def _sweep(self, inversion_points: Floats, counts: Integers) -> None:
        state, pairs = self.state, len(self._tiling.slabs) // 2
        tasks = aligned_words(1 + pairs, WORDS).view(np.int64)
        work = state["cells"], self._signs, state["streams"], self._wiring, self._table, inversion_points, counts, tasks
        threads = min(self.threads, pairs) if self._tiling.stacks * len(counts) >= _LEAST_STACKS_FOR_THREADS else 1
        with ThreadPoolExecutor(threads) as pool:
            for thread in range(1, threads):
                pool.submit(sweep_together, *work, workspace(counts), thread * pairs // threads)
            sweep_together(*work, workspace(counts), 0)

    @cached_property
    def _staggered_down(self) -> int:
        """How many sites have a staggered sign that is down."""
        wiring = self._wiring
        by_kind = np.bitwise_count(wiring.staggered).sum(axis=-1, dtype=np.int64).ravel()
        return int(by_kind[wiring.batch_kinds] @ np.diff(wiring.batch_starts))

    @cached_property
    def _signs(self) -> Words:
        """For a glass, which bonds are negative, by stack and slot."""
        system, lattice, slot_of = self.system, self._lattice, slots(self._lattice)
        if system.bond_couplings:
            return aligned_words(0, 1, WORDS)
        signs = aligned_words(self._tiling.stacks + 2, max(slot_of) + 1, WORDS)
        for number, bond in enumerate(lattice.cell.bonds):
            at_source = system.distribution.couplings_of(system.bonds[number]).reshape(lattice.shape) < 0
            at_target = np.roll(at_source, bond.offset, tuple(range(len(lattice.shape))))
            for end, (site, negative) in enumerate(((bond.source, at_source), (bond.target, at_target))):
                signs[1 + site : -1 : lattice.cell.sites, slot_of[2 * number + end]] = self._tiling.fold(negative, site)
        return signs
