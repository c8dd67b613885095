"""The multispin update of 512 spins, which a table specialises to a lattice, its couplings and an algorithm.

Bit logic counts each spin's broken bonds, and that sorts the spins into a few cases, each with its probability of a
flip. Every spin then tosses coins of its own until one shows heads. If that is toss k, which has probability 2⁻ᵏ, it
flips when binary digit k of its probability is 1. So the probability is met exactly. After nine tosses few spins have
seen no heads, and one straggler in each word makes all its further tosses with one random word. Any that remain go
another round.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Integers, Words
from sepset_core.ising.samplers.acceptance import ACCEPTANCE_SCALE, flip_probability
from sepset_core.ising.samplers.tiling import PLACES, SOURCES, Geometry
from sepset_core.kernels.atomics import atomic_add, atomic_claim, atomic_read, yield_processor
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.pointers import pointer
from sepset_core.kernels.simd import (
    LANES,
    WORDS,
    Bits,
    any_set,
    broadcast,
    count_ones,
    load,
    load_from_bit,
    scratch,
    store,
    sum_words,
    where_set,
)
from sepset_core.kernels.streams import Stream, draw, load_vector_stream, store_vector_stream

UP, STAGGERED_UP, BROKEN = 0, 1, 2
COUNTS = BROKEN + 3
"""Counted after each sweep: spins that are up, spins that agree with the checkerboard, and broken bonds by axis."""

_TOSSES = 9
_ROUNDS = 6
_DIGITS = 62
_FEATURES = 13
_POLLS_BEFORE_YIELDING = 50_000
"""On a busy machine, yielding costs a thread far longer than a slab takes."""


class FlipTable(NamedTuple):
    """The cases whose probability of a flip is not `ACCEPTANCE_SCALE`, each with the features that identify it.

    A spin's features are the three bits of its number of broken bonds; whether it is up, if there is a field; and for
    each axis, the two bits of that axis's number if `by_axis`, and whether a bond is missing if the cell is on its rim.
    Each feature, and each toss's digit, is a word of all zeros or all ones.
    """

    starts: Integers  # [rim]: its first case
    features: Integers  # [case, feature]
    digits: Integers  # [case, round, toss]: where it differs from `ACCEPTANCE_SCALE`; then the rest, lowest bit first
    by_axis: bool
    field_cost: float  # 2h/T


def flip_table(couplings: Sequence[float], field: float, periodic: bool, heat_bath: bool) -> FlipTable:
    """Tabulate the probabilities of flips. `couplings`, one for each axis, and `field` are in units of T."""
    by_axis, scale = len(set(couplings)) > 1, 2**_DIGITS
    starts, features, differences = [0], [], []
    open_axes = 0 if periodic else len(couplings)
    for rim in range(2**open_axes):
        for case, cost in _flip_costs(couplings, field, rim, by_axis).items():
            probability = min(int(flip_probability(cost, heat_bath) * scale), scale - 1)
            if difference := probability ^ int(ACCEPTANCE_SCALE * scale):
                features.append(case + (0,) * (_FEATURES - len(case)))
                differences.append(difference)
        starts.append(len(features))
    digits = np.array(differences, np.int64)[:, None] >> np.arange(_DIGITS)[::-1] & 1
    rests = (digits << np.arange(_DIGITS)).sum(axis=1)[:, None] >> _TOSSES * np.arange(1, _ROUNDS + 1)
    rounds = np.dstack([-digits[:, : _ROUNDS * _TOSSES].reshape(-1, _ROUNDS, _TOSSES), rests])
    masks = -np.array(features, np.int64).reshape(-1, _FEATURES)
    return FlipTable(np.array(starts), masks, rounds, by_axis, 2.0 * field)


def _flip_costs(couplings: Sequence[float], field: float, rim: int, by_axis: bool) -> dict[tuple[int, ...], float]:
    """Return what a flip adds to E/T, by the spin's features. `rim` has a bit for each axis that may miss a bond."""
    on_rim = [rim >> axis & 1 for axis in range(len(couplings))]
    options = [[(missing, broken) for missing in range(1 + edge) for broken in range(3 - missing)] for edge in on_rim]
    costs = {}
    directions = (0, 1) if field else (0,)  # only a field tells up from down
    for up, axes in product(directions, product(*options)):
        total = sum(broken for _, broken in axes)
        case, cost = [total & 1, total >> 1 & 1, total >> 2, up], field * (2 * up - 1)
        for (missing, broken), edge, coupling in zip(axes, on_rim, couplings, strict=True):
            if by_axis:
                case += [broken & 1, broken >> 1]
            if edge:
                case.append(missing)
            cost += coupling * (2 - missing - 2 * broken)
        costs[tuple(case)] = 2 * cost
    return costs


@nonallocating
def sweep_together(
    spins: Words,
    signs: Words,
    streams: Words,
    geometry: Geometry,
    table: FlipTable,
    inversion_points: Floats,
    counts: Integers,
    tasks: Integers,
    home: int,
) -> None:
    """Fill each row of `counts` but the first by one sweep. Any number of threads may make this call at once.

    A sweep updates the even slabs and then the odd ones, each from its own stream, so it does not matter which thread
    does what. Each starts at its `home` pair of slabs, which stay in its cache, and goes on to any that are unclaimed,
    so one that has no processor delays nobody. `tasks` counts slabs done, and then each pair's claims, a row apiece.
    The spins stand for their opposites during sweep k if `field_cost` × (those up) < `inversion_points[k]`.
    """
    slabs = geometry.slabs
    pairs, scanned, waits = len(slabs) // 2, -1, 0
    while True:
        phase = atomic_read(tasks, 0) // pairs
        if phase == 2 * (len(counts) - 1):
            break
        if phase == scanned:
            waits += 1
            if waits > _POLLS_BEFORE_YIELDING:
                yield_processor()
            continue
        sweep, scanned, waits = phase >> 1, phase, 0
        inverted = table.field_cost * counts[sweep, UP] < inversion_points[sweep]
        for turn in range(pairs):
            pair = (home + turn) % pairs
            slab, claims = 2 * pair + (phase & 1), (1 + pair) * WORDS
            if atomic_read(tasks, claims) == phase and atomic_claim(tasks, claims, phase):
                _update(spins, signs, streams, geometry, table, slab, inverted)
                if phase & 1:
                    _count(spins, signs, geometry, slabs[slab - 1], slabs[slab + 1], counts, (sweep + 1) * COUNTS)
                atomic_add(tasks, 0, 1)


@inlined
def _update(
    spins: Words, signs: Words, streams: Words, geometry: Geometry, table: FlipTable, slab: int, inverted: bool
) -> None:
    stream = load_vector_stream(streams, slab)
    details, in_field, turn = scratch(), broadcast(-np.int64(table.field_cost != 0)), broadcast(-np.int64(inverted))
    for cell in range(geometry.slabs[slab], geometry.slabs[slab + 1]):
        kind = pointer(geometry.kinds)[cell]
        own, rim = load(spins, cell), pointer(geometry.rims)[kind]
        ones = twos = fours = broadcast(0)
        detail_count = 0
        for axis in range(3):
            if 2 * axis == len(geometry.steps):
                break
            behind = _broken(spins, signs, geometry, cell, kind, 2 * axis)
            ahead = _broken(spins, signs, geometry, cell, kind, 2 * axis + 1)
            single, both = behind ^ ahead, behind & ahead
            carry = both | (ones & single)
            ones, twos, fours = ones ^ single, twos ^ carry, fours | (twos & carry)
            if table.by_axis:
                store(details, detail_count, single)
                store(details, detail_count + 1, both)
                detail_count += 2
            if rim >> axis & 1:
                store(details, detail_count, load(geometry.exposed, axis * PLACES + (kind >> 2 * axis & PLACES - 1)))
                detail_count += 1
        features = ones, twos, fours, (own ^ turn) & in_field
        flips, stream = _draw_flips(stream, table, rim, features, details, detail_count, load(geometry.occupied, kind))
        store(spins, cell, own ^ flips)
    store_vector_stream(streams, slab, stream)


@inlined
def _broken(spins: Words, signs: Words, geometry: Geometry, cell: int, kind: int, direction: int) -> Bits:
    """The spins that differ from their neighbour; in a glass, those that do not if the bond's sign is set."""
    expected = load(spins, cell)
    if len(signs):
        expected ^= load(signs, cell * len(geometry.steps) + direction)
    if not pointer(geometry.crossings)[kind] >> direction & 1:
        return expected ^ load(spins, cell + pointer(geometry.steps)[direction])
    broken = broadcast(0)
    first = (direction * PLACES + (kind >> (direction & 6) & PLACES - 1)) * SOURCES
    for source in range(SOURCES):
        neighbours = load_from_bit(spins, cell * LANES + pointer(geometry.shifts)[first + source])
        broken |= (expected ^ neighbours) & load(geometry.masks, first + source)
    return broken


@inlined
def _draw_flips(
    stream: Stream, table: FlipTable, rim: int, features: Any, details: Any, detail_count: int, tossing: Bits
) -> tuple[Bits, Stream]:
    """Return which of the spins in `tossing` flip."""
    first_heads, flips = scratch(), broadcast(0)
    wanted, digits = pointer(table.features), pointer(table.digits)
    for done in range(_ROUNDS):
        for toss in range(_TOSSES):
            coins, stream = draw(stream)
            store(first_heads, toss, tossing & coins)
            tossing &= ~coins
        coins, stream = draw(stream)
        straggler, its_heads = _lowest_bit(tossing), _lowest_bit(coins)
        tossing ^= straggler
        if not done:  # `ACCEPTANCE_SCALE` is 0.1111 in binary.
            flips = load(first_heads, 0) | load(first_heads, 1) | load(first_heads, 2) | load(first_heads, 3)
        for case in range(pointer(table.starts)[rim], pointer(table.starts)[rim + 1]):
            at = (case * _ROUNDS + done) * (_TOSSES + 1)
            others, changes = broadcast(0), where_set(its_heads & digits[at + _TOSSES], straggler)
            for feature in range(4):
                others |= features[feature] ^ wanted[case * _FEATURES + feature]
            for detail in range(detail_count):
                others |= load(details, detail) ^ wanted[case * _FEATURES + 4 + detail]
            for toss in range(_TOSSES):
                changes |= load(first_heads, toss) & digits[at + toss]
            flips ^= changes & ~others
        if not any_set(tossing):
            break
    return flips, stream


@inlined
def _lowest_bit(words: Bits) -> Bits:
    return words & (~words + 1)


@inlined
def _count(spins: Words, signs: Words, geometry: Geometry, start: int, stop: int, counts: Integers, row: int) -> None:
    totals = scratch()
    for index in range(COUNTS):
        store(totals, index, broadcast(0))
    for cell in range(start, stop):
        kind = pointer(geometry.kinds)[cell]
        own, occupied = load(spins, cell), load(geometry.occupied, kind)
        store(totals, UP, load(totals, UP) + count_ones(own))
        store(totals, STAGGERED_UP, load(totals, STAGGERED_UP) + count_ones(own ^ load(geometry.odd, kind)))
        for axis in range(3):
            if 2 * axis < len(geometry.steps):
                broken = _broken(spins, signs, geometry, cell, kind, 2 * axis + 1) & occupied
                store(totals, BROKEN + axis, load(totals, BROKEN + axis) + count_ones(broken))
    for index in range(COUNTS):
        atomic_add(counts, row + index, sum_words(load(totals, index)))
