"""Metropolis, heat-bath, parallel tempering and annealing on any graph.

Each spin's pull from its neighbours is kept up to date, so only a flip costs a visit to them. Spins go in layers with
no bond inside, so a whole layer's flips are decided first, without a branch, and then carried out.
"""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Words, starts_of
from sepset_core.ising.network import Network, Spins, graph_network
from sepset_core.ising.samplers.acceptance import fill_allowances
from sepset_core.ising.samplers.chain import Chain
from sepset_core.ising.system import Terms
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


class _Room(NamedTuple):
    streams: Words
    pool: Words
    allowances: Floats
    flipped: Indices


def layered(terms: Terms, checkerboard: Spins) -> Layers:
    count, degrees = len(terms.fields), np.diff(terms.network.starts)
    colours = np.empty(count, np.int64)
    _colour(terms.network, colours, np.full(degrees.max() + 1, -1))
    order = np.lexsort((degrees, colours))
    numbers = np.empty(count, np.int32)
    numbers[order] = np.arange(count)
    network = graph_network(np.sort(numbers[terms.pairs], axis=1), terms.couplings, terms.fields[order])
    bounds = np.union1d(starts_of(np.bincount(colours)), np.arange(0, count, _LARGEST_LAYER))
    neighbours = network.offsets + np.arange(count, dtype=np.int32).repeat(degrees[order])
    return Layers(order, bounds, network.starts, neighbours, network.couplings, network.fields, checkerboard[order])


def anneal(layers: Layers, spins: Spins, betas: Floats, random: np.random.Generator) -> Spins:
    """Return each row of `spins` after one Metropolis sweep at each inverse temperature."""
    rows, room = spins.take(layers.order, axis=1), _room(layers, random_words(random, 4, WORDS))
    _anneal(layers, room, rows, np.empty(len(layers.order)), np.empty(_HEADING + 1), betas, False)
    return _in_old_order(layers, rows)


class SingleFlipChain(Chain):
    """After each sweep all free spins may turn over, by the heat-bath rule, and then neighbouring rungs may swap."""

    def start(self, ordered: bool, random: np.random.Generator) -> None:
        rungs = len(self.ladder)
        spins = np.array([self._starting_spins(ordered, random)[self._layers.order] for _ in range(rungs)])
        pulls, totals = np.empty(spins.shape), np.zeros((rungs, _HEADING + 1))
        for replica in range(rungs):
            _take_stock(self._layers, spins[replica], pulls[replica], totals[replica])
        self.state = {
            "spins": spins,
            "pulls": pulls,
            "totals": totals,
            "holders": np.arange(rungs),
            "swaps": np.zeros(rungs, np.int64),
            "stream": random_words(random, 4),
            "sweeps": 0,
            "streams": random_words(random, 4, WORDS),
        }

    def advance(self, sweeps: int) -> Floats:
        state, readings = self.state, np.empty((len(self.ladder), 3, sweeps))
        _temper(
            self._layers,
            _room(self._layers, state["streams"]),
            1 / np.array(self.ladder, np.float64),
            self.algorithm == "heat-bath",
            readings,
            *(state[name] for name in ("spins", "pulls", "totals", "holders", "swaps", "stream", "sweeps")),
        )
        state["sweeps"] += sweeps
        return readings + self.system.clamped_totals[:, None]

    def settle(self, sweeps: int) -> Floats:
        readings = self.advance(sweeps)
        self.state["swaps"][:] = 0
        return readings

    def notes(self) -> dict[str, Any]:
        swaps = self.state["swaps"]
        return {"swaps": swaps[:-1], "round_trips": int(swaps[-1])} if self.algorithm == "tempering" else {}

    def spins(self, rung: int) -> Spins:
        replica = self.state["holders"][rung]
        stored = _in_old_order(self._layers, self.state["spins"][replica])
        return self.system.with_clamped(stored * np.int8(self.state["totals"][replica, _SIGN]))

    @cached_property
    def _layers(self) -> Layers:
        return layered(self.system.terms, self.system.checkerboard)


def _room(layers: Layers, streams: Words) -> _Room:
    size = -(-len(layers.order) // WORDS) * WORDS
    return _Room(streams, np.empty(size, np.uint64), np.empty(size), np.empty(_LARGEST_LAYER, np.int32))


def _in_old_order(layers: Layers, spins: Spins) -> Spins:
    restored = np.empty_like(spins)
    restored[..., layers.order] = spins
    return restored


@nonallocating
def _colour(network: Network, colours: Integers, barred_for: Integers) -> None:
    """Give each spin the lowest colour that no earlier neighbour has."""
    for site in range(len(colours)):
        for bond in range(network.starts[site], network.forwards[site]):
            barred_for[colours[site + network.offsets[bond]]] = site
        colours[site] = 0
        while barred_for[colours[site]] == site:
            colours[site] += 1


@nonallocating
def _take_stock(layers: Layers, spins: Spins, pulls: Floats, totals: Floats) -> None:
    for total in range(len(totals)):
        totals[total] = total == _SIGN
    for site in range(len(spins)):
        pull = 0.0
        for bond in range(layers.starts[site], layers.starts[site + 1]):
            pull += layers.couplings[bond] * spins[layers.neighbours[bond]]
        pulls[site] = pull
        totals[_BONDS] += pull * spins[site] / 2
        totals[_FIELDS] += layers.fields[site] * spins[site]
        totals[_MAGNETIZATION] += spins[site]
        totals[_STAGGERED] += spins[site] * layers.checkerboard[site]


@nonallocating
def _sweep(
    layers: Layers, room: _Room, spins: Spins, pulls: Floats, totals: Floats, beta: float, heat_bath: bool
) -> None:
    spin_at, pull_at, field_at, flipped = pointer(spins), pointer(pulls), pointer(layers.fields), pointer(room.flipped)
    starts, neighbours, couplings = pointer(layers.starts), pointer(layers.neighbours), pointer(layers.couplings)
    sign, bonds, fields, magnetization, staggered = totals[_SIGN], 0.0, 0.0, 0, 0
    fill_allowances(room.streams, room.pool, room.allowances, heat_bath)
    for layer in range(len(layers.bounds) - 1):
        count = 0
        for site in range(pointer(layers.bounds)[layer], pointer(layers.bounds)[layer + 1]):
            flipped[count] = site
            count += 2 * beta * spin_at[site] * (pull_at[site] + sign * field_at[site]) < pointer(room.allowances)[site]
        for index in range(count):
            site, soon = flipped[index], starts[flipped[min(index + _FLIPS_AHEAD, count - 1)]]
            prefetch(neighbours, soon)
            prefetch(couplings, soon)
            prefetch(couplings, soon + 8)
            spin_at[site] = spin = -spin_at[site]
            change = 2.0 * spin
            bonds += change * pull_at[site]
            fields += change * field_at[site]
            magnetization += spin
            staggered += spin * pointer(layers.checkerboard)[site]
            for bond in range(starts[site], starts[site + 1]):
                pull_at[neighbours[bond]] += change * couplings[bond]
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
    room: _Room,
    betas: Floats,
    heat_bath: bool,
    readings: Floats,
    spins: Spins,
    pulls: Floats,
    totals: Floats,
    holders: Integers,
    swaps: Integers,
    words: Words,
    sweeps_before: int,
) -> None:
    """`swaps` counts those above each rung, and then round trips. Even and odd rungs offer them in turn."""
    stream = load_stream(words)
    for sweep in range(readings.shape[2]):
        for rung in range(len(betas)):
            replica = holders[rung]
            own = totals[replica]
            _sweep(layers, room, spins[replica], pulls[replica], own, betas[rung], heat_bath)
            bits, stream = draw(stream)
            own[_SIGN] = -1 if 2 * betas[rung] * own[_FIELDS] < logistic(bits) else 1
        for rung in range((sweeps_before + sweep) & 1, len(betas) - 1, 2):
            colder, hotter = holders[rung], holders[rung + 1]
            bits, stream = draw(stream)
            gain = (betas[rung] - betas[rung + 1]) * (_energy(totals[colder]) - _energy(totals[hotter]))
            if uniform(bits) < math.exp(min(gain, 0.0)):
                holders[rung], holders[rung + 1] = hotter, colder
                swaps[rung] += 1
        coldest, hottest = totals[holders[0]], totals[holders[-1]]
        swaps[-1] += coldest[_HEADING] < 0
        coldest[_HEADING], hottest[_HEADING] = 1, -abs(hottest[_HEADING])
        for rung in range(len(betas)):
            own = totals[holders[rung]]
            readings[rung, 0, sweep] = _energy(own)
            readings[rung, 1, sweep] = own[_SIGN] * own[_MAGNETIZATION]
            readings[rung, 2, sweep] = own[_SIGN] * own[_STAGGERED]
    store_stream(words, stream)


@nonallocating
def _anneal(
    layers: Layers, room: _Room, spins: Spins, pulls: Floats, totals: Floats, betas: Floats, heat_bath: bool
) -> None:
    for row in range(len(spins)):
        _take_stock(layers, spins[row], pulls, totals)
        for beta in betas:
            _sweep(layers, room, spins[row], pulls, totals, beta, heat_bath)
