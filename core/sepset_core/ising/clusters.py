"""Cluster updates on any network (Swendsen and Wang 1987; Wolff 1989).

A satisfied bond joins its spins with probability 1 − exp(−2|J|/T). Since that is as good as a coin toss, the inner
loops are written without branches.
"""

from functools import cached_property
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Words
from sepset_core.ising.chain import Chain
from sepset_core.ising.network import Network, Spins
from sepset_core.ising.randomness import Stream, close, draw, flip_chance, new_streams, opened, uniform
from sepset_core.lanes import choose, inner, outer, pointer

_MEMORY_OF_SIZES = 0.9


class _ClusterChain(Chain):
    def start(self, ordered: bool, random: np.random.Generator) -> None:
        self.state = {"spins": self._starting_spins(ordered, random), "stream": new_streams(random, 4)}

    def spins(self, rung: int) -> Spins:
        return self.system.with_clamped(self.state["spins"])

    def _run(self, update: Any, sweeps: int, *own: Any) -> Floats:
        system, readings = self.system, np.empty((3, sweeps))
        update(system.network, system.checkerboard, self.state["spins"], self.state["stream"], readings, *own)
        return (readings + system.clamped_totals[:, None])[None]

    def _grips(self, couplings: Floats) -> Integers:
        """Return the chance that each bond joins, out of 2⁶², with the sign of its coupling."""
        chances = -np.expm1(-2 * np.abs(couplings) / self.ladder[0])
        grips: Integers = (np.sign(couplings) * chances * 2.0**62).astype(np.int64)
        return grips

    @cached_property
    def _bond_grips(self) -> Integers:
        return self._grips(self.system.network.couplings)

    @cached_property
    def _sites(self) -> Indices:
        return np.empty(self.system.free_count + 1, np.int32)


class SwendsenWangChain(_ClusterChain):
    """A field is a bond to one more spin, whose cluster never flips."""

    def advance(self, sweeps: int) -> Floats:
        flips = np.empty(len(self._sites), np.int8)
        return self._run(_swendsen_wang, sweeps, self._bond_grips, self._field_grips, self._sites, flips)

    @cached_property
    def _field_grips(self) -> Integers:
        return self._grips(self.system.network.fields)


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
        clusters, visited = self.state["recent"]
        return self._grow(sweeps, max(1, round(self.system.free_count * clusters / visited)))

    def _grow(self, sweeps: int, clusters: int) -> Floats:
        held, beta = np.empty(len(self._sites), np.int8), 1 / self.ladder[0]
        return self._run(_wolff, sweeps, self._bond_grips, beta, clusters, self.state["recent"], self._sites, held)


@inner
def _joins(stream: Stream, grip: Any) -> tuple[bool, Stream]:
    bits, stream = draw(stream)
    return grip > np.int64(bits >> 2), stream


@outer
def _read(network: Network, checkerboard: Spins, spins: Spins, readings: Floats, sweep: int) -> None:
    spin_at, offsets, couplings = pointer(spins), pointer(network.offsets), pointer(network.couplings)
    energy, magnetization, staggered = 0.0, 0, 0
    for site in range(len(spins)):
        kind = pointer(network.kinds)[site]
        pull = pointer(network.fields)[kind]
        for bond in range(pointer(network.starts)[kind], pointer(network.forwards)[kind]):
            pull += couplings[bond] * spin_at[site + offsets[bond]]
        energy -= pull * spin_at[site]
    for site in range(len(spins)):
        magnetization += spin_at[site]
        staggered += spin_at[site] * pointer(checkerboard)[site]
    readings[0, sweep], readings[1, sweep], readings[2, sweep] = energy, magnetization, staggered


@inner
def _unite(parents: Any, root: int, node: int) -> int:
    """Join the tree of `node` with that of `root`, under the lower of their roots, and return it."""
    other = parents[parents[node]]
    while parents[other] != other:
        parents[other] = parents[parents[other]]
        other = parents[other]
    lower = min(root, other)
    parents[max(root, other)] = parents[node] = lower
    return lower


@outer
def _swendsen_wang(
    network: Network,
    checkerboard: Spins,
    spins: Spins,
    words: Words,
    readings: Floats,
    bond_grips: Integers,
    field_grips: Integers,
    forest: Indices,
    flips: Spins,
) -> None:
    """Site i is node i + 1 of the forest, and the field's spin is node 0. No node's parent comes after it."""
    spin_at, offsets, parents, flip_at = pointer(spins), pointer(network.offsets), pointer(forest), pointer(flips)
    stream = opened(words)
    parents[0], flip_at[0] = 0, 1
    for sweep in range(readings.shape[1]):
        for site in range(len(spins)):
            kind, spin, node = pointer(network.kinds)[site], spin_at[site], site + 1
            root = node
            if pointer(field_grips)[kind]:
                joins, stream = _joins(stream, spin * pointer(field_grips)[kind])
                root = choose(joins, 0, node)
            parents[node] = root
            for bond in range(pointer(network.starts)[kind], pointer(network.forwards)[kind]):
                joins, stream = _joins(stream, spin * spin_at[site + offsets[bond]] * pointer(bond_grips)[bond])
                root = _unite(parents, root, node + choose(joins, offsets[bond], 0))
        for site in range(len(spins)):
            bits, stream = draw(stream)
            flip_at[site + 1] = np.int64(bits) >> 63 | 1
            flip_at[site + 1] = flip = flip_at[parents[site + 1]]
            spin_at[site] *= flip
        _read(network, checkerboard, spins, readings, sweep)
    close(words, stream)


@outer
def _wolff(
    network: Network,
    checkerboard: Spins,
    spins: Spins,
    words: Words,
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
    stream = opened(words)
    for sweep in range(readings.shape[1]):
        clusters = visited = 0
        while clusters < clusters_per_sweep if clusters_per_sweep else visited < len(spins):
            bits, stream = draw(stream)
            members[0] = seed = int(uniform(bits) * len(spins))
            held_at[0], spin_at[seed] = spin_at[seed], 0
            done, size, in_field = 0, 1, 0.0
            while done < size:
                site, spin = members[done], held_at[done]
                kind = pointer(network.kinds)[site]
                in_field += spin * pointer(network.fields)[kind]
                for bond in range(pointer(network.starts)[kind], pointer(network.starts)[kind + 1]):
                    neighbour = site + offsets[bond]
                    other = spin_at[neighbour]
                    joins, stream = _joins(stream, spin * other * pointer(bond_grips)[bond])
                    members[size], held_at[size], spin_at[neighbour] = neighbour, other, choose(joins, 0, other)
                    size += joins
                done += 1
            bits, stream = draw(stream)
            flip = -1 if uniform(bits) < flip_chance(2 * beta * in_field, False) else 1
            for member in range(size):
                spin_at[members[member]] = flip * held_at[member]
            clusters, visited = clusters + 1, visited + size
        if not clusters_per_sweep:
            recent[0], recent[1] = _MEMORY_OF_SIZES * recent[0] + clusters, _MEMORY_OF_SIZES * recent[1] + visited
        _read(network, checkerboard, spins, readings, sweep)
    close(words, stream)
