"""The probability of a flip in each case that multispin coding tells apart, in the form that its kernel reads.

The kernel keeps planes of bits for each stack in hand, and a case names some of them by number. Its features say which
spins are in the case, and its digits which of those flip.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Integers, Words, starts_of
from sepset_core.ising.samplers.acceptance import ACCEPTANCE_SCALE, flip_probability
from sepset_core.ising.samplers.tiling import as_words
from sepset_core.ising.samplers.wiring import MOST_GROUPS, Surroundings
from sepset_core.kernels.simd import WORDS

TOSSES = 9
"""Plane k, up to this one, has the spins that saw no heads in k tosses. So those whose first heads came in a run of
tosses are in just one of two planes."""
EMPTY, STRAGGLER, WORD, UP, BROKEN = range(TOSSES + 1, TOSSES + 6)
"""From `BROKEN` on come the three bits of each group's number of broken bonds."""
PLANES = BROKEN + 3 * MOST_GROUPS + 3
"""The spare ones make 36, at which pitch the planes of a batch spread evenly over the 64 sets of a cache."""

LANES_OF_CASE, REST, RUNS, BOUNDS, FEATURES = 0, 1, 2, 3, 4 + TOSSES
"""The columns of a case. `BOUNDS` has two planes for each of its `RUNS` of ones. A feature also takes two columns: its
plane, and a word that turns that to ones where the case holds. Planes and lanes are given by their first word."""
LEAST_FEATURES, MOST_FEATURES = 3, 1 + 3 * MOST_GROUPS
_ALWAYS = [EMPTY * WORDS, -1]


class FlipTable(NamedTuple):
    """The cases whose probability of a flip is not `ACCEPTANCE_SCALE`. Their digits are those that differ from its.

    A case's `REST` is the 64 digits after those that coins decide, less 2⁶³.
    """

    starts: Integers  # [kind]: its first case
    cases: Integers  # [case, column]
    lanes: Words  # those to which a case applies
    field_cost: float  # 2h/T


def flip_table(
    surroundings: Sequence[Sequence[Surroundings]], field: float, temperature: float, heat_bath: bool
) -> FlipTable:
    """Tabulate the probabilities of flips, given the surroundings that occur in each kind of stack."""

    @cache
    def rows_of(couplings: tuple[float, ...], bonds: tuple[int, ...]) -> list[list[int]]:
        rows = []
        for features, cost in _flip_costs(couplings, bonds, field):
            if difference := _digits(flip_probability(cost / temperature, heat_bath)) ^ _digits(ACCEPTANCE_SCALE):
                tossed, rest = divmod(difference, 2**64)
                ends = tossed ^ tossed << 1
                bounds = [plane * WORDS for plane in range(TOSSES + 1) if ends >> TOSSES - plane & 1]
                padding = [EMPTY * WORDS] * (FEATURES - BOUNDS - len(bounds))
                rows.append([rest - 2**63, len(bounds) // 2, *bounds, *padding, *features])
        return rows

    lanes: list[Flags] = []
    rows, counts = [], []
    for of_kind in surroundings:
        counts.append(sum(len(rows_of(each.couplings, each.bonds)) for each in of_kind))
        for each in of_kind:
            rows += [[len(lanes) * WORDS, *row] for row in rows_of(each.couplings, each.bonds)]
            lanes.append(each.lanes)
    width = max([FEATURES + 2 * LEAST_FEATURES, *map(len, rows)])
    cases = np.array([row + _ALWAYS * ((width - len(row)) // 2) for row in rows], np.int64).reshape(-1, width)
    return FlipTable(starts_of(counts), cases, as_words(np.array(lanes)), 2.0 * field / temperature)


def _flip_costs(couplings: Sequence[float], bonds: Sequence[int], field: float) -> Iterator[tuple[list[int], float]]:
    """Yield the features of each case, and what its flip adds to the energy."""
    # Only a field tells up from down.
    directions = [([UP * WORDS, 0], field), ([UP * WORDS, -1], -field)] if field else [([], 0.0)]
    for (direction, bias), counts in product(directions, product(*(range(most + 1) for most in bonds))):
        features, cost = list(direction), bias
        for group, (coupling, most, broken) in enumerate(zip(couplings, bonds, counts, strict=True)):
            for bit in range(most.bit_length()):
                features += [(BROKEN + 3 * group + bit) * WORDS, (broken >> bit & 1) - 1]
            cost += coupling * (most - 2 * broken)
        yield features, 2 * cost


def _digits(probability: float) -> int:
    scale = 2 ** (TOSSES + 64)
    return int(min(int(probability * scale), scale - 1))
