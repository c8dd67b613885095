"""The families that have been scored, each with the changes of one parent that would improve it.

A family is known by its number here. What it holds depends on its variable and its set of parents alone, so the cache
may be emptied at any time, and no answer changes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Floats, Indices, Integers, Words
from sepset_core.kernels.compiler import inlined, nonallocating, subroutine
from sepset_core.kernels.pointers import as_int
from sepset_core.learning.structure._discrete import Counts, score_discrete
from sepset_core.learning.structure._gaussian import Moments, score_continuous

PARENTS, IMPROVING = range(2)
USED, LIMIT, HALTED = range(3)
TOLERANCE = 1e-6
"""In nats. A smaller gain may be rounding."""

_UNSCORED = 0
"""Stands for every new family once the cache has halted. It scores -inf, and nothing improves it."""


class Scorer(NamedTuple):
    """The data, and the rules: each variable's `candidates`, its `required` parents, and the `price` of a parameter."""

    counts: Counts
    moments: Moments
    candidate_starts: Integers
    candidates: Indices
    required: Flags
    max_parents: int
    price: float


class Cache(NamedTuple):
    """For each family: its key, its score, two `sets` of variables as bits, and a row of `moves` with their `gains`.

    A key is the exclusive or of random `words`: one for the variable, and another kind for each parent. `slots` is a
    hash table of the families. When `status[USED]` reaches `status[LIMIT]`, or `moves` is full, the cache halts.
    """

    slots: Indices
    keys: Words
    scores: Floats
    sets: Integers
    starts: Integers
    moves: Indices
    gains: NDArray[np.float32]
    words: Words
    status: Integers
    listed: Indices
    fresh_gains: Floats


def empty_cache(variables: int, families: int, moves: int) -> Cache:
    """`families` is a power of two. Memory is touched only as the cache fills."""
    cache = Cache(
        slots=np.zeros(2 * families, np.int32),
        keys=np.empty(families, np.uint64),
        scores=np.empty(families),
        sets=np.empty((families, 2, variables // 64 + 1), np.int64),
        starts=np.empty(families + 1, np.int64),
        moves=np.empty(moves, np.int32),
        gains=np.empty(moves, np.float32),
        words=np.random.PCG64(0).random_raw((2, variables)),
        status=np.array([1, 1, 0]),
        listed=np.empty(variables, np.int32),
        fresh_gains=np.empty(variables),
    )
    cache.scores[_UNSCORED], cache.sets[_UNSCORED], cache.starts[:2] = -math.inf, 0, 0
    return cache


@inlined
def has(sets: Integers, family: int, which: int, variable: int) -> bool:
    """Whether a variable is among a family's `PARENTS`, or would be `IMPROVING` as one."""
    return bool(sets[family, which, variable >> 6] >> (variable & 63) & 1)


@nonallocating
def family_of(scorer: Scorer, cache: Cache, child: int, parents: Flags) -> int:
    key = cache.words[0, child]
    for variable in range(len(parents)):
        if parents[variable]:
            key ^= cache.words[1, variable]
    slot = _slot(cache, key)
    if cache.slots[slot] or _halts(cache):
        return as_int(cache.slots[slot])  # type: ignore[no-any-return]
    fresh = cache.sets[cache.status[USED], PARENTS]
    for word in range(len(fresh)):
        fresh[word] = 0
    for variable in range(len(parents)):
        fresh[variable >> 6] |= as_int(parents[variable]) << (variable & 63)
    return _add(scorer, cache, child, key, slot)


@subroutine
def settled(scorer: Scorer, cache: Cache, child: int, family: int, dropped: int, ranks: Integers) -> int:
    """Drop a parent, unless that is -1, and then add or drop whichever gains most until none does: grow-shrink.

    Only variables that rank below `child` are added.
    """
    move, floor, bound = dropped, -math.inf, ranks[child]
    while True:
        if move >= 0:
            changed = _changed(scorer, cache, child, family, move)
            if cache.scores[changed] < floor:
                return family
            family = changed
        move, best, floor = -1, np.float32(0), cache.scores[family] + TOLERANCE / 2
        for at in range(cache.starts[family], cache.starts[family + 1]):
            if cache.gains[at] > best and ranks[cache.moves[at]] < bound:
                move, best = as_int(cache.moves[at]), cache.gains[at]
        if move < 0:
            return family


@inlined
def _changed(scorer: Scorer, cache: Cache, child: int, family: int, variable: int) -> int:
    """Return the family that has `variable` added, or dropped."""
    key = cache.keys[family] ^ cache.words[1, variable]
    slot = _slot(cache, key)
    if cache.slots[slot] or _halts(cache):
        return as_int(cache.slots[slot])  # type: ignore[no-any-return]
    fresh = cache.sets[cache.status[USED], PARENTS]
    for word in range(len(fresh)):
        fresh[word] = cache.sets[family, PARENTS, word]
    fresh[variable >> 6] ^= 1 << (variable & 63)
    return _add(scorer, cache, child, key, slot)


@inlined
def _slot(cache: Cache, key: np.uint64) -> int:
    """Return the slot that holds a key's family, or the empty one that would."""
    mask = len(cache.slots) - 1
    slot = as_int(key) & mask
    while cache.slots[slot] and cache.keys[cache.slots[slot]] != key:
        slot = (slot + 1) & mask
    return int(slot)


@inlined
def _halts(cache: Cache) -> bool:
    used = cache.status[USED]
    if used >= cache.status[LIMIT] or cache.starts[used] + len(cache.listed) > len(cache.moves):
        cache.status[HALTED] = 1
    return bool(cache.status[HALTED])


@subroutine
def _add(scorer: Scorer, cache: Cache, child: int, key: np.uint64, slot: int) -> int:
    """Score the next family, whose parents have been written."""
    family, listed, gains, count = cache.status[USED], cache.listed, cache.fresh_gains, 0
    for word in range(cache.sets.shape[2]):
        cache.sets[family, IMPROVING, word] = 0
        if cache.sets[family, PARENTS, word]:
            for variable in range(64 * word, 64 * word + 64):
                if has(cache.sets, family, as_int(PARENTS), variable):
                    listed[count], gains[variable], count = variable, 0.0, count + 1
    parents = count
    if parents < scorer.max_parents:
        for at in range(scorer.candidate_starts[child], scorer.candidate_starts[child + 1]):
            variable = as_int(scorer.candidates[at])
            if not has(cache.sets, family, as_int(PARENTS), variable):
                listed[count], gains[variable], count = variable, 0.0, count + 1
    if scorer.counts.sizes[child]:
        score = score_discrete(scorer.counts, child, listed[:parents], listed[parents:count], scorer.price, gains)
    else:
        score = score_continuous(scorer.moments, child, listed[:parents], listed[parents:count], scorer.price, gains)
    filled = cache.starts[family]
    for at in range(count):
        variable = as_int(listed[at])
        if gains[variable] > TOLERANCE and not (at < parents and scorer.required[child, variable]):
            cache.moves[filled], cache.gains[filled], filled = variable, gains[variable], filled + 1
            cache.sets[family, IMPROVING, variable >> 6] |= 1 << (variable & 63)
    cache.slots[slot], cache.keys[family], cache.scores[family], cache.starts[family + 1] = family, key, score, filled
    cache.status[USED] += 1
    return int(family)
