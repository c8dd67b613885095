"""Metropolis, heat-bath, parallel tempering and annealing on any graph.

The local field that each spin feels from its neighbours is kept up to date, so only a flip costs a visit to them. Spins
go in layers, the colour classes of the graph, which have no bond inside. So a whole layer's flips are decided first,
without a branch, and then carried out.
"""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Words, starts_of
from sepset_core.ising.hamiltonian import Hamiltonian
from sepset_core.ising.samplers.acceptance import fill_thresholds
from sepset_core.ising.samplers.chain import Chain
from sepset_core.ising.spins import Spins
from sepset_core.ising.stencils import Stencils, graph_stencils
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.pointers import pointer, prefetch
from sepset_core.kernels.simd import WORDS
from sepset_core.kernels.streams import draw, load_stream, logistic, random_words, store_stream, uniform

_BONDS, _FIELDS, _MAGNETIZATION, _STAGGERED, _SIGN, _HEADING = range(6)
"""A replica's totals: Σ J sᵢsⱼ, Σ h sᵢ, Σ sᵢ and the staggered sum of its stored spins; the sign that they stand
with; and whether it was last at the cold end of the ladder (1) or at the hot end since (−1)."""
_LARGEST_LAYER = 1024
_FLIPS_AHEAD = 4


class Layers(NamedTuple):
    """Spins renumbered by layer, and within each by degree so that loops over bonds are easy to predict."""

    order: Integers  # the old number of each
    bounds: Integers
    starts: Integers
    neighbours: Indices
    couplings: Floats
    fields: Floats
    checkerboard: Spins


class _Replicas(NamedTuple):
    """A row for each replica, and where they stand on the ladder."""

    spins: Spins
    local_fields: Floats
    totals: Floats
    at_rung: Integers  # [rung]: the replica that is there
    swaps: Integers  # [rung]: those accepted with the next rung; the last entry counts round trips
    stream: Words  # for swaps and global flips


class _Workspace(NamedTuple):
    streams: Words
    pool: Words
    thresholds: Floats
    flipped: Indices


def layered(hamiltonian: Hamiltonian, checkerboard: Spins) -> Layers:
    count, degrees = len(hamiltonian.fields), np.diff(hamiltonian.stencils.starts)
    colours = np.empty(count, np.int64)
    _greedy_colouring(hamiltonian.stencils, colours, np.full(degrees.max() + 1, -1))
    order = np.lexsort((degrees, colours))
    numbers = np.empty(count, np.int32)
    numbers[order] = np.arange(count)
    stencils = graph_stencils(
        np.sort(numbers[hamiltonian.pairs], axis=1), hamiltonian.couplings, hamiltonian.fields[order]
    )
    bounds = np.union1d(starts_of(np.bincount(colours)), np.arange(0, count, _LARGEST_LAYER))
    neighbours = stencils.offsets + np.arange(count, dtype=np.int32).repeat(degrees[order])
    return Layers(order, bounds, stencils.starts, neighbours, stencils.couplings, stencils.fields, checkerboard[order])


def anneal(layers: Layers, spins: Spins, betas: Floats, random: np.random.Generator) -> Spins:
    """Return each row of `spins` after one Metropolis sweep at each inverse temperature."""
    rows, workspace = spins.take(layers.order, axis=1), _workspace(layers, random_words(random, 4, WORDS))
    _anneal(layers, workspace, rows, np.empty(len(layers.order)), np.empty(_HEADING + 1), betas, False)
    return _in_old_order(layers, rows)


class SingleFlipChain(Chain):
    """After each sweep all free spins may flip at once, by the heat-bath rule. Then neighbouring rungs may swap."""

    def start(self, ordered: bool, random: np.random.Generator) -> None:
        rungs = len(self.ladder)
        spins = np.array([self._starting_spins(ordered, random)[self._layers.order] for _ in range(rungs)])
        local_fields, totals = np.empty(spins.shape), np.zeros((rungs, _HEADING + 1))
        for replica in range(rungs):
            _recompute(self._layers, spins[replica], local_fields[replica], totals[replica])
        self.state = {
            "spins": spins,
            "local_fields": local_fields,
            "totals": totals,
            "at_rung": np.arange(rungs),
            "swaps": np.zeros(rungs, np.int64),
            "stream": random_words(random, 4),
            "sweeps": 0,
            "streams": random_words(random, 4, WORDS),
        }

    def advance(self, sweeps: int) -> Floats:
        state, measurements = self.state, np.empty((len(self.ladder), 3, sweeps))
        _temper(
            self._layers,
            _workspace(self._layers, state["streams"]),
            1 / np.array(self.ladder, np.float64),
            self.algorithm == "heat-bath",
            measurements,
            _Replicas(*(state[name] for name in _Replicas._fields)),
            state["sweeps"],
        )
        state["sweeps"] += sweeps
        return measurements + self.system.constant_totals[:, None]

    def thermalize(self, sweeps: int) -> Floats:
        measurements = self.advance(sweeps)
        self.state["swaps"][:] = 0
        return measurements

    def diagnostics(self) -> dict[str, Any]:
        swaps = self.state["swaps"]
        return {"swaps": swaps[:-1], "round_trips": int(swaps[-1])} if self.algorithm == "tempering" else {}

    def spins(self, rung: int) -> Spins:
        replica = self.state["at_rung"][rung]
        stored = _in_old_order(self._layers, self.state["spins"][replica])
        return self.system.with_clamped(stored * np.int8(self.state["totals"][replica, _SIGN]))

    @cached_property
    def _layers(self) -> Layers:
        return layered(self.system.hamiltonian, self.system.checkerboard)


def _workspace(layers: Layers, streams: Words) -> _Workspace:
    size = -(-len(layers.order) // WORDS) * WORDS
    return _Workspace(streams, np.empty(size, np.uint64), np.empty(size), np.empty(_LARGEST_LAYER, np.int32))


def _in_old_order(layers: Layers, spins: Spins) -> Spins:
    restored = np.empty_like(spins)
    restored[..., layers.order] = spins
    return restored


@nonallocating
def _greedy_colouring(stencils: Stencils, colours: Integers, barred_for: Integers) -> None:
    """Give each spin the lowest colour that no earlier neighbour has."""
    for site in range(len(colours)):
        for bond in range(stencils.starts[site], stencils.forwards[site]):
            barred_for[colours[site + stencils.offsets[bond]]] = site
        colours[site] = 0
        while barred_for[colours[site]] == site:
            colours[site] += 1


@nonallocating
def _recompute(layers: Layers, spins: Spins, local_fields: Floats, totals: Floats) -> None:
    for total in range(len(totals)):
        totals[total] = 0
    totals[_SIGN] = 1
    for site in range(len(spins)):
        local_field = 0.0
        for bond in range(layers.starts[site], layers.starts[site + 1]):
            local_field += layers.couplings[bond] * spins[layers.neighbours[bond]]
        local_fields[site] = local_field
        totals[_BONDS] += local_field * spins[site] / 2
        totals[_FIELDS] += layers.fields[site] * spins[site]
        totals[_MAGNETIZATION] += spins[site]
        totals[_STAGGERED] += spins[site] * layers.checkerboard[site]


@nonallocating
def _sweep(
    layers: Layers,
    workspace: _Workspace,
    spins: Spins,
    local_fields: Floats,
    totals: Floats,
    beta: float,
    heat_bath: bool,
) -> None:
    spin_at, local_at, field_at, flipped = (
        pointer(spins),
        pointer(local_fields),
        pointer(layers.fields),
        pointer(workspace.flipped),
    )
    starts, neighbours, couplings = pointer(layers.starts), pointer(layers.neighbours), pointer(layers.couplings)
    sign, bonds, fields, magnetization, staggered = totals[_SIGN], 0.0, 0.0, 0, 0
    fill_thresholds(workspace.streams, workspace.pool, workspace.thresholds, heat_bath)
    for layer in range(len(layers.bounds) - 1):
        count = 0
        for site in range(pointer(layers.bounds)[layer], pointer(layers.bounds)[layer + 1]):
            flipped[count] = site
            cost = 2 * beta * spin_at[site] * (local_at[site] + sign * field_at[site])
            count += cost < pointer(workspace.thresholds)[site]
        for index in range(count):
            site, soon = flipped[index], starts[flipped[min(index + _FLIPS_AHEAD, count - 1)]]
            prefetch(neighbours, soon)
            prefetch(couplings, soon)
            prefetch(couplings, soon + 8)
            spin_at[site] = spin = -spin_at[site]
            change = 2.0 * spin
            bonds += change * local_at[site]
            fields += change * field_at[site]
            magnetization += spin
            staggered += spin * pointer(layers.checkerboard)[site]
            for bond in range(starts[site], starts[site + 1]):
                local_at[neighbours[bond]] += change * couplings[bond]
    totals[_BONDS] += bonds
    totals[_FIELDS] += fields
    totals[_MAGNETIZATION] += 2 * magnetization
    totals[_STAGGERED] += 2 * staggered


@inlined
def _energy(totals: Floats) -> Any:
    return -totals[_BONDS] - totals[_SIGN] * totals[_FIELDS]


@nonallocating
def _temper(
    layers: Layers,
    workspace: _Workspace,
    betas: Floats,
    heat_bath: bool,
    measurements: Floats,
    replicas: _Replicas,
    sweeps_before: int,
) -> None:
    """Sweep every replica, and then offer swaps between neighbouring rungs: the even and the odd ones in turn."""
    spins, local_fields, totals, at_rung, swaps, words = replicas
    stream = load_stream(words)
    for sweep in range(measurements.shape[2]):
        for rung in range(len(betas)):
            replica = at_rung[rung]
            own = totals[replica]
            _sweep(layers, workspace, spins[replica], local_fields[replica], own, betas[rung], heat_bath)
            bits, stream = draw(stream)
            own[_SIGN] = -1 if 2 * betas[rung] * own[_FIELDS] < logistic(bits) else 1
        for rung in range((sweeps_before + sweep) & 1, len(betas) - 1, 2):
            colder, hotter = at_rung[rung], at_rung[rung + 1]
            bits, stream = draw(stream)
            gain = (betas[rung] - betas[rung + 1]) * (_energy(totals[colder]) - _energy(totals[hotter]))
            if uniform(bits) < math.exp(min(gain, 0.0)):
                at_rung[rung], at_rung[rung + 1] = hotter, colder
                swaps[rung] += 1
        coldest, hottest = totals[at_rung[0]], totals[at_rung[-1]]
        if coldest[_HEADING] < 0:
            swaps[-1] += 1
        coldest[_HEADING], hottest[_HEADING] = 1, -abs(hottest[_HEADING])
        for rung in range(len(betas)):
            own = totals[at_rung[rung]]
            measurements[rung, 0, sweep] = _energy(own)
            measurements[rung, 1, sweep] = own[_SIGN] * own[_MAGNETIZATION]
            measurements[rung, 2, sweep] = own[_SIGN] * own[_STAGGERED]
    store_stream(words, stream)


@nonallocating
def _anneal(
    layers: Layers,
    workspace: _Workspace,
    spins: Spins,
    local_fields: Floats,
    totals: Floats,
    betas: Floats,
    heat_bath: bool,
) -> None:
    for row in range(len(spins)):
        _recompute(layers, spins[row], local_fields, totals)
        for beta in betas:
            _sweep(layers, workspace, spins[row], local_fields, totals, beta, heat_bath)
