"""The families that have been scored, each with the changes of one parent that would improve it.

A family is known by its number here. What it holds depends on its variable and its set of parents alone, so the cache
may be emptied at any time, and no answer changes.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Floats, Indices, Integers, Words
from sepset_core.kernels.compiler import inlined, kernel, nonallocating
from sepset_core.kernels.pointers import as_int, pointer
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
def stage(cache: Cache, child: int, parents: Flags) -> int:
    """Return a family if it is in the cache. If not, return 0, and leave it for `add_staged`."""
    key = cache.words[0, child]
    fresh = cache.sets[cache.status[USED], PARENTS]
    for word in range(len(fresh)):
        fresh[word] = 0
    for variable in range(len(parents)):
        if parents[variable]:
            key ^= cache.words[1, variable]
            fresh[variable >> 6] |= 1 << (variable & 63)
    cache.keys[cache.status[USED]] = key
    return int(cache.slots[_slot(cache.slots, cache.keys, key)])


# Each kernel that calls `add_staged` compiles all the scores again, so the steps between are inlined by numba.
@kernel(inline="always")
def settled(scorer: Scorer, cache: Cache, child: int, family: int, dropped: int, ranks: Integers) -> int:
    """Drop a parent, unless that is -1, and then add or drop whichever gains most until none does: grow-shrink.

    Only variables that rank below `child` are added.
    """
    move, tried, floor = as_int(dropped), family, -math.inf
    while True:
        if move >= 0:
            tried = _stage_change(cache, tried, move)
            if not tried:
                tried = add_staged(scorer, cache, child)
        if cache.scores[tried] >= floor:
            family, floor = tried, cache.scores[tried] + TOLERANCE / 2
        elif cache.scores[tried] > -math.inf:
            break
        move = _best_move(cache, tried, ranks, ranks[child])
        if move < 0:
            break
    return family


@inlined
def _best_move(cache: Cache, family: int, ranks: Integers, bound: int) -> int:
    moves, gains, rank_of = pointer(cache.moves), pointer(cache.gains), pointer(ranks)
    move, best = -1, np.float32(0)
    for at in range(cache.starts[family], cache.starts[family + 1]):
        if gains[at] > best and rank_of[moves[at]] < bound:
            move, best = as_int(moves[at]), gains[at]
    return move


@inlined
def _stage_change(cache: Cache, family: int, variable: int) -> int:
    """As `stage`, for the family that has `variable` added or dropped."""
    key = cache.keys[family] ^ cache.words[1, variable]
    found, fresh = as_int(cache.slots[_slot(cache.slots, cache.keys, key)]), cache.status[USED]
    if not found:
        for word in range(cache.sets.shape[2]):
            cache.sets[fresh, PARENTS, word] = cache.sets[family, PARENTS, word]
        cache.sets[fresh, PARENTS, variable >> 6] ^= 1 << (variable & 63)
        cache.keys[fresh] = key
    return int(found)


@inlined
def _slot(slots: Indices, keys: Words, key: np.uint64) -> int:
    """Return the slot that holds a key's family, or the empty one that would."""
    slot = as_int(key) & (len(slots) - 1)
    while slots[slot] and keys[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)


@nonallocating
def add_staged(scorer: Scorer, cache: Cache, child: int) -> int:
    """Score the family that was staged last, and return its number; or halt."""
    family, listed, gains, count = cache.status[USED], cache.listed, cache.fresh_gains, 0
    if family >= cache.status[LIMIT] or cache.starts[family] + len(listed) > len(cache.moves):
        cache.status[HALTED] = 1
        return _UNSCORED
    own, names, numbers = pointer(cache.sets[family, PARENTS]), pointer(listed), pointer(gains)
    for word in range(cache.sets.shape[2]):
        cache.sets[family, IMPROVING, word], rest = 0, own[word]
        while rest:
            names[count], count = 64 * word + trailing_zeros(rest), count + 1
            rest &= rest - 1
    for variable in range(len(gains)):
        numbers[variable] = 0.0
    parents = count
    if parents <= scorer.max_parents:
        for variable in scorer.candidates[scorer.candidate_starts[child] : scorer.candidate_starts[child + 1]]:
            # Here and below, an entry is always written and only then kept or not, since a branch would be a guess.
            names[count] = variable
            count += 1 - (own[variable >> 6] >> (variable & 63) & 1)
    if scorer.counts.sizes[child]:
        score = score_discrete(scorer.counts, child, listed[:parents], listed[parents:count], scorer.price, gains)
    else:
        score = score_continuous(scorer.moments, child, listed[:parents], listed[parents:count], scorer.price, gains)
    filled = cache.starts[family]
    if parents > scorer.max_parents and score > -math.inf:
        # This family is only the way to swap a parent for a better one, so its one move drops the weakest.
        score, weakest = -math.inf, -1
        for variable in listed[:parents]:
            if not scorer.required[child, variable] and (weakest < 0 or gains[variable] > gains[weakest]):
                weakest = as_int(variable)
        listed[0], gains[weakest], count, parents = weakest, 1.0, int(weakest >= 0), 0
    for variable in listed[:parents]:
        if scorer.required[child, variable]:
            numbers[variable] = 0.0
    moves, move_gains, improving = pointer(cache.moves), pointer(cache.gains), pointer(cache.sets[family, IMPROVING])
    for at in range(count):
        moves[filled], move_gains[filled] = names[at], numbers[names[at]]
        filled += numbers[names[at]] > TOLERANCE
    for at in range(cache.starts[family], filled):
        improving[moves[at] >> 6] |= 1 << (moves[at] & 63)
    cache.slots[_slot(cache.slots, cache.keys, cache.keys[family])] = family
    cache.scores[family], cache.starts[family + 1] = score, filled
    cache.status[USED] += 1
    return int(family)
