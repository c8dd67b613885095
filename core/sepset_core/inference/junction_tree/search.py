"""The search for a cheap tree, with effort in proportion to what is at stake.

Effort is counted in modelled seconds and random numbers are seeded, so a question always gets the same tree.
"""

import math
from dataclasses import dataclass
from itertools import count

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.inference.junction_tree.network import Network
from sepset_core.inference.junction_tree.ordering import MAX_CLIQUE_BITS, Order, greedy_order
from sepset_core.inference.junction_tree.tree import Draft, JunctionTree
from sepset_core.progress import UNWATCHED, Progress

SECONDS_PER_FRESH_BYTE = 0.4e-9
"""What the operating system takes to hand over a buffer, once for all the runs in it."""

_SHARE_FOR_SEARCH = 0.4
_SECONDS_PER_CALL, _SECONDS_PER_VISIT, _SECONDS_PER_ROTATION = 30e-6, 7e-9, 80e-9
_FIRST_SWEEPS = 10
_LONGEST_CALL_SECONDS = 0.1
# Low starts keep the shape that suits lattices, and high ones find new shapes for pedigrees and circuits.
_START_TEMPERATURES = (0.15, 0.4)
_SETTLING_TEMPERATURE = 0.03
_NOISES = (0.1, 0.5, 1.5)
# Offsets within a table are 32-bit.
MAX_SLICE_BYTES = 16 << 30
_MAX_SLICES = 2**24
_PATIENCE_SECONDS, _HOPELESS = 2.0, 100


@dataclass
class Effort:
    """What planning may spend, what it must fit, and what it has `spent`.

    A plan will be run `repeats` times, within `memory_bytes`, and is of no use if that takes more than `seconds`.
    `cut_short` says that a larger `budget` would have searched on.
    """

    memory_bytes: int
    seconds: float
    budget: float
    repeats: int = 1
    progress: Progress = UNWATCHED
    spent: float = 0.0
    cut_short: bool = False

    def spend(self, seconds: float) -> None:
        self.spent += _SECONDS_PER_CALL + seconds
        self.progress.tick()

    def affords(self, seconds: float) -> bool:
        """Whether the budget has room for `seconds` more. If not, the search counts as cut short."""
        self.cut_short |= self.spent + seconds > self.budget
        return self.spent + seconds <= self.budget


class Search:
    """Starts with one greedy order. Each round then tries more orders and anneals for twice as long as the last."""

    def __init__(self, network: Network, effort: Effort) -> None:
        self.network, self._effort, began = network, effort, effort.spent
        self._room, self._sizes = min(effort.memory_bytes, MAX_SLICE_BYTES), network.sizes.astype(np.float64)
        self._order = self._try_order(self._sizes, np.ones(len(self._sizes)), False, MAX_CLIQUE_BITS)
        self._order_seconds = effort.spent - began
        self._first = Draft(network, self._order) if self._order.entries < math.inf else None
        self.first_stake = self._stake(self._first) if self._first else math.inf
        """How long all the runs would take on the first tree, were there memory for it."""

    def finish(self) -> JunctionTree | None:
        """Return the best tree that is worth looking for, or None if every order that was tried is far too wide.

        If no tree could be made to fit in memory, it is the smallest whole one.
        """
        effort, began = self._effort, self._effort.spent
        best = self._fitted(self._first) if self._first else None
        for turn in count():
            spent, sweeps = effort.spent - began, _FIRST_SWEEPS << turn
            annealing = sweeps * _SECONDS_PER_ROTATION * len(self.network.sources)
            ordering = annealing / 2
            if turn or not best:
                ordering = max(ordering, 2 * self._order_seconds)
            stake, price = self._rank(best)[0], annealing + ordering + 4 * _SECONDS_PER_CALL
            if spent + price > _SHARE_FOR_SEARCH * stake or (turn and not best):
                break
            if spent > _PATIENCE_SECONDS and stake >= _HOPELESS * effort.seconds:
                break
            if not effort.affords(price):
                break
            best = min(best, self._round(turn, sweeps, int(ordering / self._order_seconds)), key=self._rank)
        return best

    def _stake(self, tree: JunctionTree | Draft) -> float:
        return tree.seconds * self._effort.repeats + SECONDS_PER_FRESH_BYTE * tree.memory_bytes

    def _rank(self, tree: JunctionTree | None) -> tuple[float, float]:
        """Trees that fit are ranked by their time, and come before the others, which are ranked by their memory."""
        if tree is None:
            return math.inf, math.inf
        fits = tree.memory_bytes <= self._room
        return (self._stake(tree) if fits else math.inf), tree.memory_bytes

    def _round(self, turn: int, sweeps: int, trials: int) -> JunctionTree | None:
        random = np.random.default_rng(turn)
        for trial in range(trials):
            weights = self._sizes ** random.integers(2)
            noise = 1 + random.random(len(weights)) * _NOISES[random.integers(len(_NOISES))]
            ceiling = min(MAX_CLIQUE_BITS, math.log2(1 + self._order.entries))
            order = self._try_order(weights, noise, trial % 8 == 1, ceiling)
            self._order = min(self._order, order, key=lambda order: order.entries)
        if self._order.entries == math.inf:
            return None
        draft = Draft(self.network, self._order)
        self._anneal(draft, _START_TEMPERATURES[turn % 2], sweeps)
        return self._fitted(draft)

    def _try_order(self, weights: Floats, noise: Floats, sweep: bool, ceiling: float) -> Order:
        order = greedy_order(self.network, weights, noise, sweep, ceiling)
        self._effort.spend(_SECONDS_PER_VISIT * (order.visits + 4 * len(weights)))
        return order

    def _anneal(self, draft: Draft, start: float, sweeps: int) -> None:
        temperatures, each = start * np.arange(sweeps)[::-1] / sweeps, _SECONDS_PER_ROTATION * draft.steps
        batch = math.ceil(_LONGEST_CALL_SECONDS / each)
        for first in range(0, sweeps, batch):
            draft.anneal(temperatures[first : first + batch], sweeps + first)
            self._effort.spend(each * min(batch, sweeps - first))

    def _fitted(self, draft: Draft) -> JunctionTree:
        """Condition on the variables that save most memory for the least added time, until one slice fits."""
        whole, price = draft.finished(), _FIRST_SWEEPS * _SECONDS_PER_ROTATION * draft.steps
        while draft.memory_bytes > self._room:
            fewest_slices = draft.slices * draft.memory_bytes / self._room
            if fewest_slices > _MAX_SLICES or not self._effort.affords(2 * price):
                return whole
            seconds, memory = draft.savings()
            memory[self.network.query.joint] = 0
            if not memory.any():
                return whole
            added = np.log(draft.sizes * np.maximum(1 - seconds, 1 / draft.sizes))
            draft.condition_on(int(np.argmax(-np.log1p(-memory) / (added + 0.02))))
            self._effort.spend(price)
            self._anneal(draft, _SETTLING_TEMPERATURE, _FIRST_SWEEPS)
        return draft.finished() if draft.slices > 1 else whole
