"""Metropolis, heat-bath, parallel tempering and annealing on any network, one spin at a time.

Each spin's pull from its neighbours is kept up to date, so only a flip costs a visit to them.
"""

import math
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Integers, Words
from sepset_core.ising.chain import Chain
from sepset_core.ising.network import Network, Spins
from sepset_core.ising.randomness import (
    EAGERNESS,
    Stream,
    close,
    draw,
    flip_chance,
    logistic,
    new_streams,
    opened,
    uniform,
)
from sepset_core.lanes import inner, outer, pointer

_BONDS, _FIELDS, _MAGNETIZATION, _STAGGERED, _SIGN, _HEADING = range(6)
"""A replica's totals: Σ J sᵢsⱼ, Σ h sᵢ, Σ sᵢ and the staggered sum of its stored spins; the sign that they stand
with; and whether it was last at the cold end of the ladder (1) or at the hot end since (−1)."""
_BRACKET_BITS = 10


def _brackets(heat_bath: bool) -> Floats:
    """The cost whose chance is k/1024, for each k. They decide nearly every flip without an exponential."""
    chances = np.linspace(0, 1, 2**_BRACKET_BITS + 1)
    with np.errstate(divide="ignore"):
        return np.log(1 / chances - 1 if heat_bath else np.where(chances > EAGERNESS, 0, EAGERNESS / chances))


_BRACKETS = np.array([_brackets(False), _brackets(True)])


class SingleFlipChain(Chain):
    """After each sweep all free spins may turn over, by the heat-bath rule, and then neighbouring rungs may swap."""

    def start(self, ordered: bool, random: np.random.Generator) -> None:
        rungs = len(self.ladder)
        spins = np.array([self._starting_spins(ordered, random) for _ in range(rungs)])
        pulls, totals = np.empty(spins.shape), np.zeros((rungs, _HEADING + 1))
        for replica in range(rungs):
            _take_stock(self.system.network, self.system.checkerboard, spins[replica], pulls[replica], totals[replica])
        self.state = {
            "spins": spins,
            "pulls": pulls,
            "totals": totals,
            "holders": np.arange(rungs),
            "swaps": np.zeros(rungs, np.int64),
            "stream": new_streams(random, 4),
            "sweeps": 0,
        }

    def advance(self, sweeps: int) -> Floats:
        state, system = self.state, self.system
        readings = np.empty((len(self.ladder), 3, sweeps))
        _temper(
            system.network,
            system.checkerboard,
            1 / np.array(self.ladder, np.float64),
            self.algorithm == "heat-bath",
            readings,
            *(state[name] for name in ("spins", "pulls", "totals", "holders", "swaps", "stream", "sweeps")),
        )
        state["sweeps"] += sweeps
        return readings + system.clamped_totals[:, None]

    def settle(self, sweeps: int) -> Floats:
        readings = self.advance(sweeps)
        self.state["swaps"][:] = 0
        return readings

    def spins(self, rung: int) -> Spins:
        replica = self.state["holders"][rung]
        return self.system.with_clamped(self.state["spins"][replica] * np.int8(self.state["totals"][replica, _SIGN]))


def anneal(network: Network, spins: Spins, betas: Floats, random: np.random.Generator) -> None:
    """Give each row of `spins` one Metropolis sweep at each inverse temperature."""
    pulls, totals = np.empty(spins.shape[1]), np.empty(_HEADING + 1)
    _anneal(network, np.zeros(spins.shape[1], np.int8), spins, pulls, totals, betas, new_streams(random, 4))


@outer
def _take_stock(network: Network, checkerboard: Spins, spins: Spins, pulls: Floats, totals: Floats) -> None:
    for total in range(len(totals)):
        totals[total] = total == _SIGN
    for site in range(len(spins)):
        kind, pull = network.kinds[site], 0.0
        for bond in range(network.starts[kind], network.starts[kind + 1]):
            pull += network.couplings[bond] * spins[site + network.offsets[bond]]
        pulls[site] = pull
        totals[_BONDS] += pull * spins[site] / 2
        totals[_FIELDS] += network.fields[kind] * spins[site]
        totals[_MAGNETIZATION] += spins[site]
        totals[_STAGGERED] += spins[site] * checkerboard[site]


@outer
def _sweep(
    network: Network,
    checkerboard: Spins,
    spins: Spins,
    pulls: Floats,
    totals: Floats,
    beta: float,
    heat_bath: bool,
    stream: Stream,
) -> Stream:
    spin_at, pull_at, brackets = pointer(spins), pointer(pulls), pointer(_BRACKETS[int(heat_bath)])
    starts, offsets, couplings = pointer(network.starts), pointer(network.offsets), pointer(network.couplings)
    sign, bonds, fields, magnetization, staggered = totals[_SIGN], 0.0, 0.0, 0, 0
    for site in range(len(spins)):
        kind, spin = pointer(network.kinds)[site], spin_at[site]
        field, change = pointer(network.fields)[kind], -2.0 * spin
        cost = -beta * change * (pull_at[site] + sign * field)
        bits, stream = draw(stream)
        bracket = np.int64(bits >> (64 - _BRACKET_BITS))
        if cost >= brackets[bracket]:
            continue
        if cost >= brackets[bracket + 1] and uniform(bits) >= flip_chance(cost, heat_bath):
            continue
        spin_at[site] = -spin
        bonds += change * pull_at[site]
        fields += change * field
        magnetization += spin
        staggered += spin * pointer(checkerboard)[site]
        for bond in range(starts[kind], starts[kind + 1]):
            pull_at[site + offsets[bond]] += change * couplings[bond]
    totals[_BONDS] += bonds
    totals[_FIELDS] += fields
    totals[_MAGNETIZATION] -= 2 * magnetization
    totals[_STAGGERED] -= 2 * staggered
    return stream


@inner
def _energy(totals: Floats) -> Any:
    return -totals[_BONDS] - totals[_SIGN] * totals[_FIELDS]


@outer
def _temper(
    network: Network,
    checkerboard: Spins,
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
    stream = opened(words)
    for sweep in range(readings.shape[2]):
        for rung in range(len(betas)):
            replica = holders[rung]
            own = totals[replica]
            stream = _sweep(network, checkerboard, spins[replica], pulls[replica], own, betas[rung], heat_bath, stream)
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
    close(words, stream)


@outer
def _anneal(
    network: Network, checkerboard: Spins, spins: Spins, pulls: Floats, totals: Floats, betas: Floats, words: Words
) -> None:
    stream = opened(words)
    for row in range(len(spins)):
        _take_stock(network, checkerboard, spins[row], pulls, totals)
        for beta in betas:
            stream = _sweep(network, checkerboard, spins[row], pulls, totals, beta, False, stream)
