"""Cluster updates on any network (Swendsen and Wang 1987; Wolff 1989).

A satisfied bond joins its spins with probability 1 − exp(−2|J|/T). Since that is as good as a coin toss, the inner
loops are written without branches.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Floats, Indices, Integers, Words
from sepset_core.ising.network import LONGEST_RUN, Network, Spins
from sepset_core.ising.samplers.acceptance import flip_chance
from sepset_core.ising.samplers.chain import Chain
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.pointers import choose, pointer
from sepset_core.kernels.simd import WORDS
from sepset_core.kernels.streams import random_words, refill

_MEMORY_OF_SIZES = 0.9
_FACES = 2**32


class Dice(NamedTuple):
    """Random numbers below `_FACES`, made many at a time. `throws` is a view of `pool`; each sweep starts afresh."""

    streams: Words
    pool: Words
    throws: NDArray[np.uint32]


class Forest(NamedTuple):
    """Site i is node i + 1, and the field's spin is node 0. No node's parent comes after it."""

    parents: Indices
    joined: Indices
    bond_grips: Integers
    field_grips: Integers


class _ClusterChain(Chain):
    def start(self, ordered: bool, random: np.random.Generator) -> None:
        self.state = {"spins": self._starting_spins(ordered, random), "streams": random_words(random, 4, WORDS)}

    def spins(self, rung: int) -> Spins:
        return self.system.with_clamped(self.state["spins"])

    def _run(self, update: Any, sweeps: int, *own: Any) -> Floats:
        system, readings = self.system, np.empty((3, sweeps))
        dice = Dice(self.state["streams"], self._pool, self._pool.view(np.uint32))
        update(system.network, system.checkerboard, self.state["spins"], dice, readings, *own)
        return (readings + system.clamped_totals[:, None])[None]

    def _grips(self, couplings: Floats) -> Integers:
        """Return the chance that each bond joins, out of `_FACES`, with the sign of its coupling."""
        chances = -np.expm1(-2 * np.abs(couplings) / self.ladder[0])
        grips: Integers = np.rint(np.sign(couplings) * chances * _FACES).astype(np.int64)
        return grips

    @cached_property
    def _bond_grips(self) -> Integers:
        return self._grips(self.system.network.couplings)

    @cached_property
    def _pool(self) -> Words:
        network = self.system.network
        throws = max(min(2 * self.system.free_count, 4 * LONGEST_RUN), np.diff(network.starts).max())
        return np.empty(WORDS * (throws // (2 * WORDS) + 1), np.uint64)

    @cached_property
    def _sites(self) -> Indices:
        return np.empty(self.system.free_count + 1, np.int32)


class SwendsenWangChain(_ClusterChain):
    """A field is a bond to one more spin, whose cluster never flips."""

    def advance(self, sweeps: int) -> Floats:
        return self._run(_swendsen_wang, sweeps, self._forest)

    @cached_property
    def _forest(self) -> Forest:
        field_grips = self._grips(self.system.network.fields)
        return Forest(self._sites, np.empty(LONGEST_RUN, np.int32), self._bond_grips, field_grips)


class WolffChain(_ClusterChain):
    """A cluster flips by the Metropolis rule on its energy in the field.

    Measuring once N spins have been visited would favour the states after large clusters. So that is done only in
    burn-in, to learn the mean size of a cluster, and afterwards a sweep is a fixed number of them.
    """

    def start(self, ordered: bool, random: np.random.Generator) -> None:
        super().start(ordered, random)
        self.state["recent"] = np.zeros(2)

    def settle(self, sweeps: int) -> Floats:
        return self._grow(sweeps, 0)

    def advance(self, sweeps: int) -> Floats:
        return self._grow(sweeps, self._clusters_per_sweep)

    def notes(self) -> dict[str, Any]:
        return {"clusters_per_sweep": self._clusters_per_sweep}

    @property
    def _clusters_per_sweep(self) -> int:
        clusters, visited = self.state["recent"]
        return max(1, round(float(self.system.free_count * clusters / visited)))

    def _grow(self, sweeps: int, clusters: int) -> Floats:
        held, beta = np.empty(len(self._sites), np.int8), 1 / self.ladder[0]
        return self._run(_wolff, sweeps, self._bond_grips, beta, clusters, self.state["recent"], self._sites, held)


@inlined
def _kind(network: Network, site: int) -> Any:
    return np.int64(pointer(network.kinds)[site]) if len(network.kinds) else site


@nonallocating
def _read(network: Network, checkerboard: Spins, spins: Spins, readings: Floats, sweep: int) -> None:
    energy, magnetization, staggered = 0.0, 0, 0
    for run in range(len(network.runs) - 1):
        # Here and below, spelling out that a graph's runs are single spins lets the compiler drop the loops over them.
        if len(network.kinds):
            energy += _energy_of_run(network, spins, pointer(network.runs)[run], pointer(network.runs)[run + 1])
        else:
            energy += _energy_of_run(network, spins, run, run + 1)
    for site in range(len(spins)):
        magnetization += spins[site]
        staggered += spins[site] * checkerboard[site]
    readings[0, sweep], readings[1, sweep], readings[2, sweep] = energy, magnetization, staggered


@inlined
def _energy_of_run(network: Network, spins: Spins, start: int, stop: int) -> Any:
    spin_at, kind, total = pointer(spins), _kind(network, start), 0
    for site in range(start, stop):
        total += spin_at[site]
    energy = -pointer(network.fields)[kind] * total
    for bond in range(pointer(network.starts)[kind], pointer(network.forwards)[kind]):
        offset, agreement = pointer(network.offsets)[bond], 0
        for site in range(start, stop):
            agreement += spin_at[site] * spin_at[site + offset]
        energy -= pointer(network.couplings)[bond] * agreement
    return energy


@inlined
def _reserve(dice: Dice, used: int, count: int) -> int:
    """Return where the next `count` unused throws start."""
    if used + count <= len(dice.throws):
        return used
    refill(dice.streams, dice.pool)
    return 0


@inlined
def _root(parents: Any, node: int) -> Any:
    above = parents[parents[parents[node]]]
    while parents[above] != above:
        parents[above] = parents[parents[above]]
        above = parents[above]
    return above


@inlined
def _unite(parents: Any, first: int, second: int) -> None:
    one, other = _root(parents, first), _root(parents, second)
    lower = min(one, other)
    parents[parents[first]], parents[parents[second]], parents[max(one, other)] = lower, lower, lower


@inlined
def _join_run(network: Network, spins: Spins, dice: Dice, forest: Forest, used: int, start: int, stop: int) -> int:
    """Try the bonds from a run of sites to earlier ones, and return how many throws are used after that."""
    spin_at, throws, parents, joined = (
        pointer(spins),
        pointer(dice.throws),
        pointer(forest.parents),
        pointer(forest.joined),
    )
    kind = _kind(network, start)
    nearest = pointer(network.forwards)[kind] - 1
    for site in range(start, stop):
        parents[site + 1] = site + 1
    for bond in range(nearest, pointer(network.starts)[kind] - 1, -1):
        offset, grip, count = pointer(network.offsets)[bond], pointer(forest.bond_grips)[bond], 0
        used = _reserve(dice, used, stop - start) + stop - start
        for site in range(start, stop):
            joins = spin_at[site] * spin_at[site + offset] * grip > throws[used - stop + site]
            if bond == nearest:  # The site is still alone, so it needs no search for a root.
                parents[site + 1] = choose(joins, parents[site + 1 + offset], site + 1)
            else:
                joined[count] = site + 1
                count += joins
        for index in range(count):
            _unite(parents, joined[index], joined[index] + offset)
    grip = pointer(forest.field_grips)[kind]
    if grip:
        used = _reserve(dice, used, stop - start) + stop - start
        for site in range(start, stop):
            if spin_at[site] * grip > throws[used - stop + site]:
                parents[_root(parents, site + 1)] = 0
    return used


@nonallocating
def _swendsen_wang(
    network: Network, checkerboard: Spins, spins: Spins, dice: Dice, readings: Floats, forest: Forest
) -> None:
    spin_at, parents, throws, runs = (
        pointer(spins),
        pointer(forest.parents),
        pointer(dice.throws),
        pointer(network.runs),
    )
    for sweep in range(readings.shape[1]):
        parents[0], used = 0, len(dice.throws)
        for run in range(len(network.runs) - 1):
            if len(network.kinds):
                used = _join_run(network, spins, dice, forest, used, runs[run], runs[run + 1])
            else:
                used = _join_run(network, spins, dice, forest, used, run, run + 1)
        parents[0] = 1  # From here on, a node that has been passed holds its cluster's factor of ±1.
        for site in range(len(spins)):
            used = _reserve(dice, used, 1) + 1
            parent = parents[site + 1]
            parents[site + 1] = 2 * (throws[used - 1] & 1) - 1
            parents[site + 1] = parents[parent]
        for site in range(len(spins)):
            spin_at[site] *= parents[site + 1]
        _read(network, checkerboard, spins, readings, sweep)


@nonallocating
def _wolff(
    network: Network,
    checkerboard: Spins,
    spins: Spins,
    dice: Dice,
    readings: Floats,
    bond_grips: Integers,
    beta: float,
    clusters_per_sweep: int,
    recent: Floats,
    queue: Indices,
    held: Spins,
) -> None:
    """While a site is in the cluster, its spin is `held` and reads as zero, so that no bond joins it again."""
    spin_at, offsets, members, held_at = pointer(spins), pointer(network.offsets), pointer(queue), pointer(held)
    throws = pointer(dice.throws)
    for sweep in range(readings.shape[1]):
        clusters, visited, used = 0, 0, len(dice.throws)
        while clusters < clusters_per_sweep if clusters_per_sweep else visited < len(spins):
            used = _reserve(dice, used, 2) + 2
            seed, chance = np.int64(throws[used - 2]) * len(spins) // _FACES, (throws[used - 1] + 0.5) / _FACES
            members[0], held_at[0], spin_at[seed] = seed, spin_at[seed], 0
            done, size, in_field = 0, 1, 0.0
            while done < size:
                site, spin = members[done], held_at[done]
                kind = _kind(network, site)
                first, last = pointer(network.starts)[kind], pointer(network.starts)[kind + 1]
                in_field += spin * pointer(network.fields)[kind]
                used = _reserve(dice, used, last - first) + last - first
                for bond in range(first, last):
                    neighbour = site + offsets[bond]
                    other = spin_at[neighbour]
                    joins = spin * other * pointer(bond_grips)[bond] > throws[used - last + bond]
                    members[size], held_at[size], spin_at[neighbour] = neighbour, other, choose(joins, 0, other)
                    size += joins
                done += 1
            flip = -1 if chance < flip_chance(2 * beta * in_field, False) else 1
            for member in range(size):
                spin_at[members[member]] = flip * held_at[member]
            clusters, visited = clusters + 1, visited + size
        if not clusters_per_sweep:
            recent[0], recent[1] = _MEMORY_OF_SIZES * recent[0] + clusters, _MEMORY_OF_SIZES * recent[1] + visited
        _read(network, checkerboard, spins, readings, sweep)
