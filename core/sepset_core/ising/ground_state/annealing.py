"""A search for low energies: annealing, and then annealing again over what several good answers disagree on.

Spins that keep their relative signs in several answers are merged into one block. That leaves a smaller model whose
single flips are cluster moves, and which is searched in the same way (after Houdayer and Martin 1999,
*Renormalization for discrete optimization*). Answers meet in a tournament, so each round starts from better ones.
"""

import time

import numpy as np

from sepset_core.ising.hamiltonian import Hamiltonian, components
from sepset_core.ising.samplers.single_flips import Layers, anneal, layered
from sepset_core.ising.spins import Spins, random_spins
from sepset_core.models.couplings import merged_bonds
from sepset_core.progress import Progress, State

_GROUP = 8
_ANNEALS = 200
_LEAST_SWEEPS, _MOST_SWEEPS = 10, 5_000
_HOT, _COLD = 0.7, 0.1
"""In units of the root of the sum of a spin's squared couplings."""
_QUENCH_SWEEPS = 4
_SHRINKAGE = 0.9
_STEP_SECONDS = 0.3
_SECONDS_PER_SWEEP, _SECONDS_PER_SPIN, _SECONDS_PER_BOND = 1e-7, 2e-9, 3e-10


class AnnealingSearch:
    """Searches for `seconds`, or what a checkpoint leaves of them. It reads the clock, so a seed fixes no answer."""

    def __init__(self, hamiltonian: Hamiltonian, seconds: float, seed: int, progress: Progress) -> None:
        saved = progress.checkpoint() or {"spent": 0.0, "rounds": []}
        self._started, self._seconds, self._progress = time.monotonic() - saved["spent"], seconds, progress
        self._rounds: list[list[Spins]] = saved["rounds"]
        self._random = np.random.default_rng([seed, int(1000 * saved["spent"])])
        self._bonds = _rescaled(hamiltonian.without_fields())
        self._sweeps = int(np.clip(seconds / _ANNEALS / _sweep_seconds(self._bonds), _LEAST_SWEEPS, _MOST_SWEEPS))

    def run(self) -> Spins:
        """Return the best spins found in the time."""
        layers, longest = _layers(self._bonds), 0.0
        while not self._rounds or self._spent + 2 * longest < self._seconds:
            before = self._spent
            self._enter(self._annealed(self._bonds, layers, 1)[0])
            longest = max(longest, self._spent - before)
            self._report(lambda: {"spent": self._spent, "rounds": self._rounds})
        best: list[Spins] = []
        for waiting in filter(None, self._rounds):
            best = [self._combined(self._bonds, np.array(waiting + best))]
        spins: Spins = best[0][:-1] * best[0][-1]
        return spins

    @property
    def _spent(self) -> float:
        return float(time.monotonic() - self._started)

    def _report(self, state: State | None = None) -> None:
        self._progress.report(min(1.0, self._spent / self._seconds), state)

    def _enter(self, answer: Spins) -> None:
        """Enter an answer in the first round. A round that fills is combined, and its winner enters the next."""
        for waiting in self._rounds:
            waiting.append(answer)
            if len(waiting) < _GROUP:
                return
            answer = self._combined(self._bonds, np.array(waiting))
            waiting.clear()
        self._rounds.append([answer])

    def _annealed(self, bonds: Hamiltonian, layers: Layers, count: int) -> Spins:
        """Return `count` rows of spins, each annealed from a random start and then quenched."""
        strengths = np.sqrt(bonds.at_each_spin(bonds.couplings**2))
        low, high = np.quantile(strengths[strengths > 0], [0.25, 0.75])
        temperatures = np.linspace(_HOT * high, _COLD * low, self._sweeps)
        betas = 1 / np.append(temperatures, temperatures[-1] * 0.1 ** np.arange(1, _QUENCH_SWEEPS + 1))
        spins = random_spins(count * len(strengths), self._random).reshape(count, -1)
        step = int(_STEP_SECONDS / (count * _sweep_seconds(bonds))) + 1
        for first in range(0, len(betas), step):
            spins = anneal(layers, spins, betas[first : first + step], self._random)
            self._report()
        return spins

    def _combined(self, bonds: Hamiltonian, answers: Spins) -> Spins:
        """Return spins that are at least as good as each row of `answers`."""
        best: Spins = min(answers, key=bonds.energy)
        for other in answers:
            if self._spent > self._seconds:
                return best
            if not np.array_equal(best, other):
                best = _crossed(bonds, best, other)
            self._report()
        first, second = bonds.pairs.T
        relative = answers * best
        rigid = (relative[:, first] == relative[:, second]).all(axis=0)
        blocks = components(len(best), bonds.pairs[rigid])
        between = blocks[first] != blocks[second]
        merged = merged_bonds(blocks[bonds.pairs[between]], (bonds.couplings * best[first] * best[second])[between])
        smaller = _rescaled(Hamiltonian(merged.pairs, merged.couplings, np.zeros(blocks.max() + 1)))
        if not len(smaller.pairs) or len(smaller.fields) > _SHRINKAGE * len(best):
            return best
        found = self._annealed(smaller, _layers(smaller), _GROUP - 1)
        improved: Spins = best * self._combined(smaller, np.vstack([np.ones_like(found[0]), found]))[blocks]
        return improved


def _crossed(bonds: Hamiltonian, spins: Spins, other: Spins) -> Spins:
    """Flip each connected piece in which `spins` differ from `other`, or from its opposite, if that gains."""
    first, second = bonds.pairs.T
    relative = spins * other
    inside = relative[first] == relative[second]
    pieces = components(len(spins), bonds.pairs[inside])
    border = (bonds.couplings * spins[first] * spins[second])[~inside]
    costs = np.bincount(pieces[bonds.pairs[~inside]].ravel(), border.repeat(2), len(spins))[pieces]
    options = (np.where((costs < 0) & (relative == sign), -spins, spins) for sign in (-1, 1))
    return min(options, key=bonds.energy)


def _rescaled(bonds: Hamiltonian) -> Hamiltonian:
    """Bring the largest coupling near 1, by a power of two, so that its square cannot underflow."""
    _, exponent = np.frexp(np.abs(bonds.couplings).max(initial=0))
    return Hamiltonian(bonds.pairs, np.ldexp(bonds.couplings, -exponent), bonds.fields)


def _layers(bonds: Hamiltonian) -> Layers:
    return layered(bonds, np.zeros(len(bonds.fields), np.int8))


def _sweep_seconds(bonds: Hamiltonian) -> float:
    return _SECONDS_PER_SWEEP + _SECONDS_PER_SPIN * len(bonds.fields) + _SECONDS_PER_BOND * len(bonds.pairs)
