"""Cluster updates on any graph (Swendsen and Wang 1987; Wolff 1989).

A satisfied bond joins its spins with probability 1 − exp(−2|J|/T). Since that is as good as a coin toss, the inner
loops are written without branches.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Floats, Indices, Integers, Words
from sepset_core.ising.samplers.acceptance import flip_probability
from sepset_core.ising.samplers.chain import Chain
from sepset_core.ising.spins import Spins
from sepset_core.ising.stencils import LONGEST_RUN, Stencils, in_cells, in_rows
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.pointers import choose, pointer
from sepset_core.kernels.simd import WORDS
from sepset_core.kernels.streams import random_words, refill

_SIZE_DECAY = 0.9
_DRAW_RANGE = 2**32


class RandomPool(NamedTuple):
    """Random numbers below `_DRAW_RANGE`, made many at a time. `draws` views `words`; each sweep starts afresh."""

    streams: Words
    words: Words
    draws: NDArray[np.uint32]


class Forest(NamedTuple):
    """The clusters as a union-find forest, and the thresholds below which a draw makes a bond join two of them.

    Site i is node i + 1, and the ghost spin is node 0. No node's parent comes after it.
    """

    parents: Indices
    joined: Indices
    bond_thresholds: Integers
    field_thresholds: Integers


class Cluster(NamedTuple):
    """Wolff's growing cluster. A member's spin is `held` and reads as zero, so that no bond joins it again."""

    members: Indices
    held: Spins
    bond_thresholds: Integers
    beta: float


class _ClusterChain(Chain):
    def start(self, ordered: bool, random: np.random.Generator) -> None:
        spins = self._in_stencil_order(self._starting_spins(ordered, random))
        self.state = {"spins": spins, "streams": random_words(random, 4, WORDS)}

    def spins(self, rung: int) -> Spins:
        system, spins = self.system, self.state["spins"]
        return in_cells(system.lattice, spins) if system.lattice and system.is_uniform else system.with_clamped(spins)

    def _in_stencil_order(self, spins: Spins) -> Spins:
        return in_rows(self.system.lattice, spins) if self.system.lattice and self.system.is_uniform else spins

    @cached_property
    def _checkerboard(self) -> Spins:
        return self._in_stencil_order(self.system.checkerboard)

    def _run(self, update: Any, sweeps: int, *own: Any) -> Floats:
        system, measurements = self.system, np.empty((3, sweeps))
        pool = RandomPool(self.state["streams"], self._pool_words, self._pool_words.view(np.uint32))
        update(system.stencils, self._checkerboard, self.state["spins"], pool, measurements, *own)
        return (measurements + system.constant_totals[:, None])[None]

    def _thresholds(self, couplings: Floats) -> Integers:
        """Return the probability that each bond joins, out of `_DRAW_RANGE`, with the sign of its coupling."""
        probabilities = -np.expm1(-2 * np.abs(couplings) / self.ladder[0])
        thresholds: Integers = np.rint(np.sign(couplings) * probabilities * _DRAW_RANGE).astype(np.int64)
        return thresholds

    @cached_property
    def _bond_thresholds(self) -> Integers:
        return self._thresholds(self.system.stencils.couplings)

    @cached_property
    def _pool_words(self) -> Words:
        stencils = self.system.stencils
        draws = max(min(2 * self.system.free_count, 4 * LONGEST_RUN), np.diff(stencils.starts).max())
        return np.empty(WORDS * (draws // (2 * WORDS) + 1), np.uint64)

    @cached_property
    def _sites(self) -> Indices:
        return np.empty(self.system.free_count + 1, np.int32)


class SwendsenWangChain(_ClusterChain):
    """A field is a bond to a ghost spin, whose cluster never flips."""

    def advance(self, sweeps: int) -> Floats:
        return self._run(_swendsen_wang, sweeps, self._forest)

    @cached_property
    def _forest(self) -> Forest:
        field_thresholds = self._thresholds(self.system.stencils.fields)
        return Forest(self._sites, np.empty(LONGEST_RUN, np.int32), self._bond_thresholds, field_thresholds)


class WolffChain(_ClusterChain):
    """A cluster flips by the Metropolis rule on its energy in the field.

    Measuring once N spins have been visited would favour the states after large clusters. So that is done only in
    burn-in, to learn the mean size of a cluster, and afterwards a sweep is a fixed number of them.
    """

    def start(self, ordered: bool, random: np.random.Generator) -> None:
        super().start(ordered, random)
        self.state["recent"] = np.zeros(2)

    def thermalize(self, sweeps: int) -> Floats:
        return self._grow(sweeps, 0)

    def advance(self, sweeps: int) -> Floats:
        return self._grow(sweeps, self._clusters_per_sweep)

    def diagnostics(self) -> dict[str, Any]:
        return {"clusters_per_sweep": self._clusters_per_sweep}

    @property
    def _clusters_per_sweep(self) -> int:
        clusters, visited = self.state["recent"]
        return max(1, round(float(self.system.free_count * clusters / visited)))

    def _grow(self, sweeps: int, clusters: int) -> Floats:
        cluster = Cluster(self._sites, np.empty(len(self._sites), np.int8), self._bond_thresholds, 1 / self.ladder[0])
        return self._run(_wolff, sweeps, cluster, clusters, self.state["recent"])


@inlined
def _kind(stencils: Stencils, site: int) -> Any:
    return np.int64(pointer(stencils.kinds)[site]) if len(stencils.kinds) else site


@nonallocating
def _measure(stencils: Stencils, checkerboard: Spins, spins: Spins, measurements: Floats, sweep: int) -> None:
    energy, magnetization, staggered = 0.0, 0, 0
    for run in range(len(stencils.runs) - 1):
        # Here and below, spelling out that a graph's runs are single spins lets the compiler drop the loops over them.
        if len(stencils.kinds):
            energy += _energy_of_run(stencils, spins, pointer(stencils.runs)[run], pointer(stencils.runs)[run + 1])
        else:
            energy += _energy_of_run(stencils, spins, run, run + 1)
    for site in range(len(spins)):
        magnetization += spins[site]
        staggered += spins[site] * checkerboard[site]
    measurements[0, sweep], measurements[1, sweep], measurements[2, sweep] = energy, magnetization, staggered


@inlined
def _energy_of_run(stencils: Stencils, spins: Spins, start: int, stop: int) -> Any:
    spin_at, kind, total = pointer(spins), _kind(stencils, start), 0
    for site in range(start, stop):
        total += spin_at[site]
    energy = -pointer(stencils.fields)[kind] * total
    for bond in range(pointer(stencils.starts)[kind], pointer(stencils.forwards)[kind]):
        offset, agreement = pointer(stencils.offsets)[bond], 0
        for site in range(start, stop):
            agreement += spin_at[site] * spin_at[site + offset]
        energy -= pointer(stencils.couplings)[bond] * agreement
    return energy


@inlined
def _reserve(pool: RandomPool, used: int, count: int) -> int:
    """Return where the next `count` unused draws start."""
    if used + count <= len(pool.draws):
        return used
    refill(pool.streams, pool.words)
    return 0


@inlined
def _find(parents: Any, node: int) -> Any:
    above = parents[parents[parents[node]]]
    while parents[above] != above:
        parents[above] = parents[parents[above]]
        above = parents[above]
    return above


@inlined
def _union(parents: Any, first: int, second: int) -> None:
    one, other = _find(parents, first), _find(parents, second)
    lower = min(one, other)
    parents[parents[first]], parents[parents[second]], parents[max(one, other)] = lower, lower, lower


@inlined
def _join_run(
    stencils: Stencils, spins: Spins, pool: RandomPool, forest: Forest, used: int, start: int, stop: int
) -> int:
    """Try the bonds from a run of sites to earlier ones, and return how many draws are used after that."""
    spin_at, draws, parents, joined = (
        pointer(spins),
        pointer(pool.draws),
        pointer(forest.parents),
        pointer(forest.joined),
    )
    kind = _kind(stencils, start)
    nearest = pointer(stencils.forwards)[kind] - 1
    for site in range(start, stop):
        parents[site + 1] = site + 1
    for bond in range(nearest, pointer(stencils.starts)[kind] - 1, -1):
        offset, threshold, count = pointer(stencils.offsets)[bond], pointer(forest.bond_thresholds)[bond], 0
        used = _reserve(pool, used, stop - start) + stop - start
        for site in range(start, stop):
            joins = spin_at[site] * spin_at[site + offset] * threshold > draws[used - stop + site]
            if bond == nearest:  # The site is still alone, so it needs no search for a root.
                parents[site + 1] = choose(joins, parents[site + 1 + offset], site + 1)
            else:
                joined[count] = site + 1
                count += joins
        for index in range(count):
            _union(parents, joined[index], joined[index] + offset)
    threshold = pointer(forest.field_thresholds)[kind]
    if threshold:
        used = _reserve(pool, used, stop - start) + stop - start
        for site in range(start, stop):
            if spin_at[site] * threshold > draws[used - stop + site]:
                parents[_find(parents, site + 1)] = 0
    return used


@nonallocating
def _swendsen_wang(
    stencils: Stencils, checkerboard: Spins, spins: Spins, pool: RandomPool, measurements: Floats, forest: Forest
) -> None:
    spin_at, parents, draws, runs = (
        pointer(spins),
        pointer(forest.parents),
        pointer(pool.draws),
        pointer(stencils.runs),
    )
    for sweep in range(measurements.shape[1]):
        parents[0], used = 0, len(pool.draws)
        for run in range(len(stencils.runs) - 1):
            if len(stencils.kinds):
                used = _join_run(stencils, spins, pool, forest, used, runs[run], runs[run + 1])
            else:
                used = _join_run(stencils, spins, pool, forest, used, run, run + 1)
        parents[0] = 1  # From here on, a node that has been passed holds its cluster's factor of ±1.
        for site in range(len(spins)):
            used = _reserve(pool, used, 1) + 1
            parent = parents[site + 1]
            parents[site + 1] = 2 * (draws[used - 1] & 1) - 1
            parents[site + 1] = parents[parent]
        for site in range(len(spins)):
            spin_at[site] *= parents[site + 1]
        _measure(stencils, checkerboard, spins, measurements, sweep)


@inlined
def _wolff_step(stencils: Stencils, spins: Spins, pool: RandomPool, cluster: Cluster, used: int) -> tuple[int, int]:
    """Grow one cluster and offer to flip it. Return its size, and how many draws are used after that."""
    spin_at, offsets, draws = pointer(spins), pointer(stencils.offsets), pointer(pool.draws)
    members, held = pointer(cluster.members), pointer(cluster.held)
    used = _reserve(pool, used, 2) + 2
    seed, drawn = np.int64(draws[used - 2]) * len(spins) // _DRAW_RANGE, (draws[used - 1] + 0.5) / _DRAW_RANGE
    members[0], held[0], spin_at[seed] = seed, spin_at[seed], 0
    done, size, in_field = 0, 1, 0.0
    while done < size:
        site, spin = members[done], held[done]
        kind = _kind(stencils, site)
        first, last = pointer(stencils.starts)[kind], pointer(stencils.starts)[kind + 1]
        in_field += spin * pointer(stencils.fields)[kind]
        used = _reserve(pool, used, last - first) + last - first
        for bond in range(first, last):
            neighbour = site + offsets[bond]
            other = spin_at[neighbour]
            joins = spin * other * pointer(cluster.bond_thresholds)[bond] > draws[used - last + bond]
            members[size], held[size], spin_at[neighbour] = neighbour, other, choose(joins, 0, other)
            size += joins
        done += 1
    flip = -1 if drawn < flip_probability(2 * cluster.beta * in_field, False) else 1
    for member in range(size):
        spin_at[members[member]] = flip * held[member]
    return size, used


@nonallocating
def _wolff(
    stencils: Stencils,
    checkerboard: Spins,
    spins: Spins,
    pool: RandomPool,
    measurements: Floats,
    cluster: Cluster,
    clusters_per_sweep: int,
    recent: Floats,
) -> None:
    """With no `clusters_per_sweep` a sweep visits N spins, and `recent` keeps decaying sums of clusters and visits."""
    is_tuning = clusters_per_sweep == 0
    for sweep in range(measurements.shape[1]):
        clusters, visited, used = 0, 0, len(pool.draws)
        while clusters < clusters_per_sweep or (is_tuning and visited < len(spins)):
            size, used = _wolff_step(stencils, spins, pool, cluster, used)
            clusters, visited = clusters + 1, visited + size
        if is_tuning:
            recent[0], recent[1] = _SIZE_DECAY * recent[0] + clusters, _SIZE_DECAY * recent[1] + visited
        _measure(stencils, checkerboard, spins, measurements, sweep)
