"""The multispin update of 512 spins, which tables specialise to a lattice, its couplings and an algorithm.

Bit logic counts each spin's broken bonds, and that sorts the spins into a few cases, each with its probability of a
flip. Every spin then tosses coins of its own until one shows heads. If that is toss k, which has probability 2⁻ᵏ, it
flips when binary digit k of its probability is 1. After nine tosses few spins have seen no heads, and each of these
stragglers compares a whole random word with the next 64 digits. So the probability is met exactly.

Each step is a short loop over a batch of stacks, and leaves planes of bits in the first-level cache for the next. So
the tables are read once for a batch, and few values are live at a time: AVX2 has registers for only eight vectors.
"""

from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Words
from sepset_core.ising.samplers.flip_tables import (
    BOUNDS,
    BROKEN,
    FEATURES,
    LANES_OF_CASE,
    LEAST_FEATURES,
    PLANES,
    REST,
    RUNS,
    STRAGGLER,
    TOSSES,
    UP,
    WORD,
    FlipTable,
)
from sepset_core.ising.samplers.tiling import BATCH
from sepset_core.ising.samplers.wiring import GROUP_LINKS, Link, Wiring
from sepset_core.kernels.atomics import atomic_add, atomic_claim, atomic_read, yield_processor
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.pointers import Pointer, as_int, pointer
from sepset_core.kernels.simd import (
    LANES,
    WORDS,
    Bits,
    aligned_words,
    any_set,
    broadcast,
    count_ones,
    load,
    load_from_bit,
    store,
    sum_words,
    vectors_from,
    where_less,
)
from sepset_core.kernels.streams import draw, load_vector_stream, store_vector_stream

UP_COUNT, STAGGERED_COUNT, BROKEN_COUNTS = 0, 1, 2
"""Counted after each sweep: spins that are up, those of them whose staggered sign is down, and broken bonds of each
of the cell's."""

_FIXED_COLUMNS = FEATURES + 2 * LEAST_FEATURES
_PENDING, _TOTALS = PLANES * BATCH * WORDS, PLANES * BATCH + BATCH
"""After the planes of each stack come a list of stacks, from this word on, and running counts, from this vector on."""
_POLLS_BEFORE_YIELDING = 50_000
"""On a busy machine, yielding costs a thread far longer than a slab takes."""


def workspace(counts: Integers) -> Words:
    """Return the `planes` for one thread."""
    planes = aligned_words(_TOTALS + counts.shape[1], WORDS)
    planes[: PLANES * BATCH : PLANES] = ~np.uint64(0)  # Before the first toss, nobody has seen heads.
    return planes


@nonallocating
def sweep_together(
    spins: Words,
    signs: Words,
    streams: Words,
    wiring: Wiring,
    table: FlipTable,
    inversion_points: Floats,
    counts: Integers,
    tasks: Integers,
    planes: Words,
    home: int,
) -> None:
    """Fill each row of `counts` but the first by one sweep. Any number of threads may make this call at once.

    A sweep updates the even slabs and then the odd ones, each from its own stream, so it does not matter which thread
    does what. Each starts at its `home` pair of slabs, which stay in its cache, and goes on to any that are unclaimed,
    so one that has no processor delays nobody. `tasks` counts slabs done, and then each pair's claims, a row apiece.
    The spins stand for their opposites during sweep k if `field_cost` × (those up) < `inversion_points[k]`.
    """
    slabs = wiring.slab_starts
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
        inverted = table.field_cost * counts[sweep, UP_COUNT] < inversion_points[sweep]
        for turn in range(pairs):
            pair = (home + turn) % pairs
            slab, claims = 2 * pair + (phase & 1), (1 + pair) * WORDS
            if atomic_read(tasks, claims) == phase and atomic_claim(tasks, claims, phase):
                _update(spins, signs, streams, wiring, table, pointer(planes), slab, inverted)
                if phase & 1:
                    _count(spins, signs, wiring, pointer(planes), slabs[slab - 1], slabs[slab + 1], counts[sweep + 1])
                atomic_add(tasks, 0, 1)


@inlined
def _update(
    spins: Words,
    signs: Words,
    streams: Words,
    wiring: Wiring,
    table: FlipTable,
    planes: Pointer,
    slab: int,
    inverted: bool,
) -> None:
    starts = pointer(wiring.batch_starts)
    for number in range(wiring.slab_starts[slab], wiring.slab_starts[slab + 1]):
        kind, batch = pointer(wiring.batch_kinds)[number] >> 1, wiring.order[starts[number] : starts[number + 1]]
        if table.field_cost:
            for at in range(len(batch)):
                store(planes, at * PLANES + UP, load(spins, batch[at]) ^ -np.int64(inverted))
        first_group = pointer(wiring.kind_starts)[kind]
        for group in range(first_group, pointer(wiring.kind_starts)[kind + 1]):
            _add_up_broken(spins, signs, wiring, batch, group, vectors_from(planes, BROKEN + 3 * (group - first_group)))
        pending = _toss(spins, batch, planes, load(wiring.occupied, kind), streams, 2 * slab)
        cases = range(pointer(table.starts)[kind], pointer(table.starts)[kind + 1])
        for case in cases:
            _flip(spins, batch, planes, table, case)
        for index in range(pending):
            at = as_int(planes[_PENDING + index])
            _flip_waiting(spins, batch[at], vectors_from(planes, at * PLANES), table, cases, streams, 2 * slab)


@inlined
def _add_up_broken(spins: Words, signs: Words, wiring: Wiring, batch: Indices, group: int, planes: Pointer) -> None:
    """Keep the three bits of the number of a group's bonds that are broken."""
    first, size, zero = group * GROUP_LINKS, pointer(wiring.group_sizes)[group], broadcast(0)
    if len(signs) or wiring.group_crosses[group]:
        for at in range(len(batch)):
            bits = zero, zero, zero
            for number in range(first, first + size, 2):
                one = _broken(spins, signs, wiring, batch[at], _link(wiring, number))
                bits = _plus_two(bits, one, _broken(spins, signs, wiring, batch[at], _link(wiring, number + 1)))
            _keep(planes, at * PLANES, bits)
        return
    # Here and in `_count_broken`, a loop of its own spares the usual case every test.
    pairs = _distances(wiring, first), _distances(wiring, first + 2), _distances(wiring, first + 4)
    for at in range(len(batch)):
        near, bits = vectors_from(spins, batch[at]), (zero, zero, zero)
        for pair in range(GROUP_LINKS // 2):
            if pair < 2 or 2 * pair < size:
                bits = _plus_two(bits, _differing(near, pairs[pair][0]), _differing(near, pairs[pair][1]))
        _keep(planes, at * PLANES, bits)


@inlined
def _carry_save(ones: Bits, first: Bits, second: Bits) -> tuple[Bits, Bits]:
    """Return the low and the high bit of the sum of three bits."""
    return ones ^ (first ^ second), (first & second) | (ones & (first ^ second))


@inlined
def _plus_two(bits: tuple[Bits, Bits, Bits], first: Bits, second: Bits) -> tuple[Bits, Bits, Bits]:
    ones, carry = _carry_save(bits[0], first, second)
    return ones, bits[1] ^ carry, bits[2] | (bits[1] & carry)


@inlined
def _keep(planes: Pointer, first: int, bits: tuple[Bits, Bits, Bits]) -> None:
    for bit in range(3):
        store(planes, first + bit, bits[bit])


@inlined
def _link(wiring: Wiring, number: int) -> Link:
    links, at = pointer(wiring.links), 4 * number
    return Link(links[at], links[at + 1], links[at + 2], links[at + 3])


@inlined
def _distances(wiring: Wiring, first: int) -> tuple[int, int]:
    return _link(wiring, first).distance, _link(wiring, first + 1).distance


@inlined
def _differing(near: Pointer, distance: int) -> Bits:
    """The spins of the stack that `near` points to which differ from those `distance` further on."""
    return load(near, 0) ^ load(near, distance)


@inlined
def _broken(spins: Words, signs: Words, wiring: Wiring, stack: int, link: Link) -> Bits:
    """The spins that differ from their neighbour; in a glass, those that do not if the bond's sign is set."""
    expected = load(spins, stack)
    if len(signs):
        expected ^= load(signs, stack * signs.shape[1] + link.slot)
    if not link.last_source:
        return expected ^ load(spins, stack + link.distance)
    broken = broadcast(0)
    for source in range(link.first_source, link.last_source):
        neighbours = load_from_bit(spins, stack * LANES + pointer(wiring.shifts)[source])
        broken |= (expected ^ neighbours) & load(wiring.masks, source)
    return broken


@inlined
def _toss(spins: Words, batch: Indices, planes: Pointer, occupied: Bits, streams: Words, first: int) -> int:
    """Toss the coins, and flip as `ACCEPTANCE_SCALE` has it. List the stacks whose stragglers wait, and count them.

    Two streams take turns, since each step of one must wait for its last. They keep one counter.
    """
    one, other, pending = load_vector_stream(streams, first), load_vector_stream(streams, first + 1), 0
    for at in range(len(batch)):
        own, tossing = vectors_from(planes, at * PLANES), occupied
        for toss in range(0, TOSSES, 2):
            word, other = draw((other[0], other[1], other[2], one[3]))
            tails, one = draw(one)
            if toss:
                store(own, toss, tossing)
            tossing &= tails
            store(own, toss + 1, tossing)
            if toss + 1 < TOSSES:
                tossing &= word
        store(spins, batch[at], load(spins, batch[at]) ^ occupied ^ load(own, 4))  # The scale is 0.1111 in binary.
        planes[_PENDING + pending] = at
        pending += _pick_stragglers(own, tossing, word)
    store_vector_stream(streams, first, one)
    store_vector_stream(streams, first + 1, other)
    return pending


@inlined
def _pick_stragglers(own: Pointer, tossing: Bits, word: Bits) -> bool:
    """Give a random word to the lowest straggler of each word, and return whether any others must wait."""
    others = tossing & (tossing + -1)
    store(own, WORD, word)
    store(own, STRAGGLER, tossing ^ others)
    return bool(any_set(others))


@inlined
def _flip(spins: Words, batch: Indices, planes: Pointer, table: FlipTable, case: int) -> None:
    """Change the spins that are in the case and whose digit is not that of `ACCEPTANCE_SCALE`."""
    row = table.cases[case]
    # Tuples stay in registers, where the array would be read again for each stack.
    bounds = (
        _two(row, BOUNDS)
        + _two(row, BOUNDS + 2)
        + _two(row, BOUNDS + 4)
        + _two(row, BOUNDS + 6)
        + _two(row, BOUNDS + 8)
    )
    features = row[FEATURES], row[FEATURES + 2], row[FEATURES + 4]
    turns = broadcast(row[FEATURES + 1]), broadcast(row[FEATURES + 3]), broadcast(row[FEATURES + 5])
    lanes, rest, runs = load(table.lanes, row[LANES_OF_CASE]), row[REST], row[RUNS]
    for at in range(len(batch)):
        own = vectors_from(planes, at * PLANES)
        changes = _lucky_stragglers(own, rest)
        for bound in range(4):
            changes ^= load(own, bounds[bound])
        if runs > 2:
            changes ^= load(own, bounds[4]) ^ load(own, bounds[5])
        if runs > 3:
            changes ^= load(own, bounds[6]) ^ load(own, bounds[7])
        if runs > 4:
            changes ^= load(own, bounds[8]) ^ load(own, bounds[9])
        for feature in range(LEAST_FEATURES):
            changes &= load(own, features[feature]) ^ turns[feature]
        if len(row) > _FIXED_COLUMNS:
            changes = _with_features(own, row, _FIXED_COLUMNS, changes)
        store(spins, batch[at], load(spins, batch[at]) ^ (changes & lanes))


@inlined
def _two(row: Integers, column: int) -> tuple[int, int]:
    return row[column], row[column + 1]


@inlined
def _flip_waiting(
    spins: Words, stack: int, own: Pointer, table: FlipTable, cases: Any, streams: Words, number: int
) -> None:
    """Decide the stragglers of one stack that shared their word with another."""
    waiting, is_waiting = load(own, TOSSES), True
    while is_waiting:
        word, stream = draw(load_vector_stream(streams, number))
        store_vector_stream(streams, number, stream)
        waiting ^= load(own, STRAGGLER)
        is_waiting = _pick_stragglers(own, waiting, word)
        for case in cases:
            row = table.cases[case]
            changes = _lucky_stragglers(own, row[REST]) & load(table.lanes, row[LANES_OF_CASE])
            store(spins, stack, load(spins, stack) ^ _with_features(own, row, FEATURES, changes))


@inlined
def _lucky_stragglers(own: Pointer, rest: int) -> Bits:
    return where_less(load(own, WORD), rest, load(own, STRAGGLER))


@inlined
def _with_features(own: Pointer, row: Integers, first: int, spins: Bits) -> Bits:
    """Those of `spins` that have the features in a case's row, from the `first` column on."""
    for column in range(first, len(row), 2):
        spins &= load(own, pointer(row)[column]) ^ pointer(row)[column + 1]
    return spins


@inlined
def _count(
    spins: Words, signs: Words, wiring: Wiring, planes: Pointer, first: int, last: int, counts: Integers
) -> None:
    """Add the spins and bonds of some batches to `counts`."""
    starts, totals = pointer(wiring.batch_starts), vectors_from(planes, _TOTALS)
    for count in range(len(counts)):
        store(totals, count, broadcast(0))
    for number in range(first, last):
        kind, batch = pointer(wiring.batch_kinds)[number] >> 1, wiring.order[starts[number] : starts[number + 1]]
        _count_spins(spins, batch, load(wiring.staggered, pointer(wiring.batch_kinds)[number]), totals)
        for counted in range(pointer(wiring.counted_starts)[kind], pointer(wiring.counted_starts)[kind + 1]):
            link = _link(wiring, pointer(wiring.counted)[2 * counted])
            broken = _count_broken(spins, signs, wiring, batch, link, load(wiring.occupied, kind))
            _add(totals, BROKEN_COUNTS + pointer(wiring.counted)[2 * counted + 1], broken)
    for count in range(len(counts)):
        atomic_add(counts, count, sum_words(load(totals, count)))


@inlined
def _count_spins(spins: Words, batch: Indices, down: Bits, totals: Pointer) -> None:
    """AVX2 has no instruction that counts bits, so stacks go through an adder in twos and only its carry is counted."""
    is_odd = len(batch) & 1
    ones = load(spins, batch[0]) & -is_odd
    up = staggered = broadcast(0)
    for at in range(is_odd, len(batch), 2):
        ones, twos = _carry_save(ones, load(spins, pointer(batch)[at]), load(spins, pointer(batch)[at + 1]))
        up, staggered = up + count_ones(twos), staggered + count_ones(twos & down)
    _add(totals, UP_COUNT, up + up + count_ones(ones))
    _add(totals, STAGGERED_COUNT, staggered + staggered + count_ones(ones & down))


@inlined
def _count_broken(spins: Words, signs: Words, wiring: Wiring, batch: Indices, link: Link, occupied: Bits) -> Bits:
    total, stacks, is_odd = broadcast(0), pointer(batch), len(batch) & 1
    if len(signs) or link.last_source:
        for stack in batch:
            total += count_ones(_broken(spins, signs, wiring, stack, link) & occupied)
        return total
    ones = _differing(vectors_from(spins, stacks[0]), link.distance) & -is_odd
    for at in range(is_odd, len(batch), 2):
        first = _differing(vectors_from(spins, stacks[at]), link.distance)
        ones, twos = _carry_save(ones, first, _differing(vectors_from(spins, stacks[at + 1]), link.distance))
        total += count_ones(twos & occupied)
    return total + total + count_ones(ones & occupied)


@inlined
def _add(totals: Pointer, count: int, words: Bits) -> None:
    store(totals, count, load(totals, count) + words)
