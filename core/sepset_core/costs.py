"""What work is expected to cost, and how it is cut into parts that workers can share.

Costs are modelled from a question's size and never read from a clock, so that plans and parts, and with them results,
are the same on every machine.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from sepset_core.arrays import Integers

Span = tuple[int, int]
"""The start and the stop of a range."""

PART_SECONDS = 2.0
"""Long beside what it takes to hand a part to a worker."""
MAX_PARTS = 256


@dataclass(frozen=True)
class Cost:
    """`seconds` is for one thread, and `memory_bytes` is the most that is held at once."""

    seconds: float = 0.0
    memory_bytes: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        """The cost of both, where the second needs what the first holds."""
        return Cost(self.seconds + other.seconds, self.memory_bytes + other.memory_bytes)


def part_seconds(seconds: float) -> float:
    """Return how long each part should take, of work that takes `seconds` in all."""
    return max(PART_SECONDS, seconds / MAX_PARTS)


def part_count(seconds: float, items: int) -> int:
    """Return into how many parts to cut `items` pieces of work, which take `seconds` in all."""
    return max(1, min(math.floor(seconds / part_seconds(seconds)), items))


def cut_evenly(items: int, pieces: int) -> list[Span]:
    """Cut `range(items)` into nearly equal pieces.

    >>> cut_evenly(10, 3)
    [(0, 3), (3, 6), (6, 10)]
    """
    return list(pairwise(items * piece // pieces for piece in range(pieces + 1)))


def cut_by_cost(seconds: ArrayLike, piece_seconds: float) -> list[Span]:
    """Cut a row of items, each with its time, into pieces that take about `piece_seconds`.

    >>> cut_by_cost([1, 1, 5, 1, 1], 2)
    [(0, 2), (2, 3), (3, 4), (4, 5)]
    """
    pieces = np.cumulative_sum(np.asarray(seconds, np.float64), include_initial=True)[:-1] // piece_seconds
    return list(pairwise([0, *(np.flatnonzero(np.diff(pieces)) + 1).tolist(), len(pieces)]))


def evenly_spread(count: int, most: int) -> Integers:
    """Return a sample of numbers below `count`, in steps of the golden ratio, so that every start of it is even too."""
    return (np.arange(1, min(count, most) + 1) * 0.6180339887 % 1 * count).astype(np.int64)
