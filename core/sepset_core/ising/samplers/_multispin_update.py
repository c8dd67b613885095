"""The multispin update of 512 spins, which tables specialise to a lattice, its couplings and an algorithm.

Bit logic counts each spin's broken bonds, and that sorts the spins into a few cases, each with its probability of a
flip. Every spin then tosses coins of its own until one shows heads. If that is toss k, which has probability 2⁻ᵏ, it
flips when binary digit k of its probability is 1. After nine tosses few spins have seen no heads, and each of these
stragglers compares a whole random word with the next 64 digits. So the probability is met exactly.

Each step leaves planes of bits in the first-level cache, where the next picks those that it needs by number. So few
values are live at a time, which matters with AVX2: it has registers for only eight vectors.
"""

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Words
from sepset_core.costs import Span
from sepset_core.ising.samplers._multispin_counts import UP_COUNT, add_up_broken, count_batches
from sepset_core.ising.samplers.flip_tables import (
    BOUNDS,
    BROKEN,
    FEATURES,
    LANES_OF_CASE,
    LEAST_FEATURES,
    MOST_FEATURES,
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
from sepset_core.ising.samplers.wiring import Wiring
from sepset_core.kernels.atomics import atomic_add, atomic_claim, atomic_read, yield_processor
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.pointers import Pointer, as_int, pointer
from sepset_core.kernels.simd import (
    WORDS,
    Bits,
    aligned_words,
    any_set,
    load,
    load_from_word,
    store,
    vectors_from,
    where_less,
)
from sepset_core.kernels.streams import draw, load_vector_stream, store_vector_stream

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
                    totals = vectors_from(planes, _TOTALS)
                    count_batches(spins, signs, wiring, totals, slabs[slab - 1], slabs[slab + 1], counts[sweep + 1])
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
            add_up_broken(spins, signs, wiring, batch, group, vectors_from(planes, BROKEN + 3 * (group - first_group)))
        pending = _toss_and_flip(spins, batch, planes, table, kind, load(wiring.occupied, kind), streams, 2 * slab)
        for index in range(pending):
            at = as_int(planes[_PENDING + index])
            _flip_waiting(spins, batch[at], vectors_from(planes, at * PLANES), table, kind, streams, 2 * slab)


@inlined
def _toss_and_flip(
    spins: Words,
    batch: Indices,
    planes: Pointer,
    table: FlipTable,
    kind: int,
    occupied: Bits,
    streams: Words,
    first: int,
) -> int:
    """Toss the coins and flip the spins. List the stacks that have stragglers waiting, and count them.

    Two streams share the draws, since each step of one must wait for its last. Tossing is arithmetic and flipping is
    mostly loads, so the processor does both at once if a stack is flipped while the next is tossed.
    """
    one, other, pending = load_vector_stream(streams, first), load_vector_stream(streams, first + 1), 0
    cases = _cases(table, kind)
    for at in range(len(batch)):
        own, tossing = vectors_from(planes, at * PLANES), occupied
        for toss in range(1, TOSSES + 1):
            if 2 * toss <= TOSSES + 1:
                tails, one = draw(one)
            else:
                tails, other = draw(other)
            tossing &= tails
            store(own, toss, tossing)
        word, other = draw(other)
        planes[_PENDING + pending] = at
        pending += _pick_stragglers(own, tossing, word)
        if at:
            _flip(spins, pointer(batch)[at - 1], vectors_from(own, -PLANES), occupied, table, cases)
    _flip(spins, batch[-1], vectors_from(planes, (len(batch) - 1) * PLANES), occupied, table, cases)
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
def _cases(table: FlipTable, kind: int) -> Span:
    """Where the columns of a kind's cases start and stop."""
    return pointer(table.starts)[kind] * table.cases.shape[1], pointer(table.starts)[kind + 1] * table.cases.shape[1]


@inlined
def _flip(spins: Words, stack: int, own: Pointer, occupied: Bits, table: FlipTable, cases: Span) -> None:
    """Flip as `ACCEPTANCE_SCALE` has it, which is 0.1111 in binary, except where a spin's case has another digit."""
    columns, case, flips = pointer(table.cases), cases[0], occupied ^ load(own, 4)
    while case < cases[1]:
        changes = _lucky_stragglers(own, columns[case + REST])
        for run in range((TOSSES + 1) // 2):
            if run >= 2 and run >= columns[case + RUNS]:
                break
            bounds = case + BOUNDS + 2 * run
            changes ^= load_from_word(own, columns[bounds]) ^ load_from_word(own, columns[bounds + 1])
        flips ^= _in_case(own, table, case, changes)
        case += table.cases.shape[1]
    store(spins, stack, load(spins, stack) ^ flips)


@inlined
def _flip_waiting(
    spins: Words, stack: int, own: Pointer, table: FlipTable, kind: int, streams: Words, number: int
) -> None:
    """Decide the stragglers of one stack that shared their word with another."""
    waiting, is_waiting = load(own, TOSSES), True
    while is_waiting:
        word, stream = draw(load_vector_stream(streams, number))
        store_vector_stream(streams, number, stream)
        waiting ^= load(own, STRAGGLER)
        is_waiting = _pick_stragglers(own, waiting, word)
        case, stop = _cases(table, kind)
        while case < stop:
            lucky = _lucky_stragglers(own, pointer(table.cases)[case + REST])
            store(spins, stack, load(spins, stack) ^ _in_case(own, table, case, lucky))
            case += table.cases.shape[1]


@inlined
def _lucky_stragglers(own: Pointer, rest: int) -> Bits:
    return where_less(load(own, WORD), rest, load(own, STRAGGLER))


@inlined
def _in_case(own: Pointer, table: FlipTable, case: int, spins: Bits) -> Bits:
    """Those of `spins` that are in the case whose columns start at this place."""
    columns = pointer(table.cases)
    spins &= load_from_word(table.lanes, columns[case + LANES_OF_CASE])
    # With a constant bound, the compiler lays the features out one after another, and sets up no loop.
    for feature in range(FEATURES, FEATURES + 2 * MOST_FEATURES, 2):
        if feature >= FEATURES + 2 * LEAST_FEATURES and feature >= table.cases.shape[1]:
            break
        spins &= load_from_word(own, columns[case + feature]) ^ columns[case + feature + 1]
    return spins
