"""Bayes ball for 2,048 conditioning sets at once, each of which has one bit.

The ball becomes AND and OR along the edges, swept up and down the graph until nothing changes.
"""

from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers, Words
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.pointers import pointer
from sepset_core.kernels.simd import LANES, any_set, broadcast, count_ones, load, scratch, store, sum_words

VECTORS = 4
SETS_PER_BLOCK = VECTORS * LANES
WORDS_PER_BLOCK = SETS_PER_BLOCK // 64


class Swept(NamedTuple):
    """A graph numbered in the order of the sweeps. If it is undirected, `above` and `below` are both the neighbours.

    `pool` lists the variables that statements are about.
    """

    above_starts: Indices
    above: Indices
    below_starts: Indices
    below: Indices
    pool: Indices
    directed: bool


class Block(NamedTuple):
    """Rows of one bit for each set of a block. The sets are of places in the pool with x taken out.

    `members[0]` has a row for each place, then a row of zeros and a row of ones, and `rows` says which of them
    tells where a variable is given. `members[j]` is the same with the j-th member of each set left out.
    `rising` and `falling` say where a variable passes the ball to its parents and to its children.
    """

    members: Words
    in_use: Words
    rows: Indices
    rising: Words
    falling: Words
    separated: Words


@nonallocating
def scan(graph: Swept, block: Block, chosen: Integers, sets: int, variants: int, first: int, counts: Integers) -> None:
    """Count the statements of `sets` sets from `chosen` on, for each x from `first` on, and move `chosen` past them.

    With more than one variant, only minimal sets count. The last x and block are left in `block.separated`.
    """
    pool, rows, places = graph.pool, block.rows, len(graph.pool) - 1
    for done in range(0, sets, SETS_PER_BLOCK):
        _lay_out(block, chosen, places, min(sets - done, SETS_PER_BLOCK), variants)
        for place in range(places):
            rows[pool[place + (place >= first)]] = place
        for x in range(first, first + len(counts)):
            if x > first:
                rows[pool[x - 1]] = x - 1
            rows[pool[x]] = places
            for variant in range(variants):
                _roll(graph, block, block.members[variant], pool[x])
                found = _collect(graph, block, x, variant)
                if not found:
                    break
            counts[x - first] += found


@inlined
def _lay_out(block: Block, chosen: Integers, places: int, sets: int, variants: int) -> None:
    """Write the next sets in lexicographic order: first where each row changes, and then the running XOR of that."""
    members, size, stride = pointer(block.members), len(chosen), block.members[0].size
    picks, one = pointer(chosen), np.uint64(1)
    for variant in range(variants):
        for at in range(places * WORDS_PER_BLOCK):
            members[variant * stride + at] = 0
        for index in range(size):
            members[variant * stride + picks[index] * WORDS_PER_BLOCK] = index + 1 != variant
    for lane in range(1, sets + 1):
        index = size - 1
        while index >= 0 and picks[index] == places - size + index:
            index -= 1
        if index < 0:
            break
        word, bit, place = lane >> 6, one << np.uint64(lane & 63), picks[index]
        for moved in range(index, size):
            place += 1
            for variant in range(variants if lane < SETS_PER_BLOCK else 0):
                if variant != moved + 1:
                    members[variant * stride + picks[moved] * WORDS_PER_BLOCK + word] ^= bit
                    members[variant * stride + place * WORDS_PER_BLOCK + word] ^= bit
            picks[moved] = place
    for variant in range(variants):
        for row in range(variant * stride, variant * stride + places * WORDS_PER_BLOCK, WORDS_PER_BLOCK):
            carry = np.uint64(0)
            for at in range(row, row + WORDS_PER_BLOCK):
                bits = members[at]
                for shift in range(6):
                    bits ^= bits << np.uint64(1 << shift)
                members[at] = bits ^ carry
                carry ^= np.uint64(np.int64(bits) >> 63)
    for word in range(WORDS_PER_BLOCK):
        used = min(max(sets - 64 * word, 0), 64)
        block.in_use[word] = ~np.uint64(0) >> np.uint64(64 - used) if used else np.uint64(0)


@inlined
def _gather(sent: Any, starts: Any, senders: Any, variable: int, into: Any) -> None:
    for vector in range(VECTORS):
        store(into, vector, broadcast(0))
    for at in range(starts[variable], starts[variable + 1]):
        row = VECTORS * senders[at]
        for vector in range(VECTORS):
            store(into, vector, load(into, vector) | load(sent, row + vector))


@inlined
def _roll(graph: Swept, block: Block, members: Words, source: int) -> None:
    """Leave in `falling` where each variable is connected to `source` and is not given."""
    rising, falling, rows, given = pointer(block.rising), pointer(block.falling), pointer(block.rows), pointer(members)
    above_starts, above = pointer(graph.above_starts), pointer(graph.above)
    below_starts, below = pointer(graph.below_starts), pointer(graph.below)
    count, arrived = len(block.rows), scratch()
    # A falling ball rises again from a given variable, or in an undirected graph from any other.
    flip = broadcast(0 if graph.directed else -1)
    for at in range(VECTORS * count):
        store(rising, at, broadcast(0))
        store(falling, at, broadcast(0))
    for vector in range(VECTORS):
        store(rising, VECTORS * source + vector, broadcast(-1))
    top = source if graph.directed else count - 1
    while True:
        news = broadcast(0)
        for variable in range(top, -1, -1):
            _gather(rising, below_starts, below, variable, arrived)
            here, row = VECTORS * variable, VECTORS * rows[variable]
            for vector in range(VECTORS):
                free = ~load(given, row + vector)
                rises = load(rising, here + vector) | (load(arrived, vector) & free)
                store(rising, here + vector, rises)
                news |= rises & free & ~load(falling, here + vector)
        if not any_set(news):
            return
        top = count - 1
        for variable in range(count):
            _gather(falling, above_starts, above, variable, arrived)
            here, row = VECTORS * variable, VECTORS * rows[variable]
            for vector in range(VECTORS):
                known, rises, ball = load(given, row + vector), load(rising, here + vector), load(arrived, vector)
                store(falling, here + vector, (ball | rises) & ~known)
                store(rising, here + vector, rises | (ball & (known ^ flip)))


@inlined
def _collect(graph: Swept, block: Block, x: int, variant: int) -> int:
    """Note and count the statements about each later y; for a variant, keep only those that it breaks."""
    falling, separated, given = pointer(block.falling), pointer(block.separated), pointer(block.members)
    in_use, pool, total = pointer(block.in_use), pointer(graph.pool), broadcast(0)
    for y in range(x + 1, len(graph.pool)):
        for vector in range(VECTORS):
            connected = load(falling, VECTORS * pool[y] + vector)
            if variant:
                holds = load(separated, VECTORS * y + vector) & connected
            else:
                holds = load(in_use, vector) & ~(connected | load(given, VECTORS * (y - 1) + vector))
            store(separated, VECTORS * y + vector, holds)
            total += count_ones(holds)
    return int(sum_words(total))
