"""Local search over orders: each variable in turn moves to the place where the total score is best.

A variable's parents are grown and shrunk among those before it. As a variable passes another, only those two can
change, and each starts from the parents that it had.
"""

import math
from typing import NamedTuple

from sepset_core.arrays import Flags, Indices, Integers
from sepset_core.kernels.compiler import inlined, kernel, nonallocating
from sepset_core.kernels.pointers import as_int
from sepset_core.learning.structure._families import (
    HALTED,
    IMPROVING,
    PARENTS,
    TOLERANCE,
    Cache,
    Scorer,
    add_staged,
    has,
    settled,
    stage,
)

SETTLED, TURNS, IN_VAIN = range(3)


class Climb(NamedTuple):
    """`parents[v]` flags those of `v`. Variables take `turns` round and round; `cursor` says how far that is.

    The rest is room to work in. A rank is twice a place in the `order`, so that a variable can be tried between two.
    """

    order: Integers
    parents: Flags
    turns: Integers
    cursor: Integers
    ranks: Integers
    families: Indices
    tried: Indices


@nonallocating
def ascend(scorer: Scorer, cache: Cache, climb: Climb, ordered: bool, patience: float) -> None:
    """Grow and shrink every variable's parents, and then move variables until a whole round is in vain.

    A variable goes no further one way once it has lost `patience` nats. Unless `ordered`, parents come from among all
    the other variables, and nothing moves. If the cache halts, another call goes on from there.
    """
    count, ranks = len(climb.order), climb.ranks
    for place in range(count):
        ranks[climb.order[place]] = 2 * place if ordered else 0
    for child in range(count):
        family = stage(cache, child, climb.parents[child])
        if not family:
            family = add_staged(scorer, cache, child)
        if child == climb.cursor[SETTLED]:
            ranks[child] += 1
            family = settled(scorer, cache, child, family, -1, ranks)
            ranks[child] -= 1
        if cache.status[HALTED]:
            return
        climb.cursor[SETTLED] = max(climb.cursor[SETTLED], child + 1)
        _assign(cache.sets, climb, child, family)
    while ordered and climb.cursor[IN_VAIN] < count:
        moved = _reinsert(scorer, cache, climb, climb.turns[climb.cursor[TURNS] % count], patience)
        if cache.status[HALTED]:
            return
        climb.cursor[TURNS] += 1
        climb.cursor[IN_VAIN] = 0 if moved else climb.cursor[IN_VAIN] + 1


@kernel(inline="always")
def _reinsert(scorer: Scorer, cache: Cache, climb: Climb, mover: int, patience: float) -> bool:
    """Try `mover` at every place. `tried` keeps the family that each variable has once `mover` has passed it."""
    order, ranks, families, scores = climb.order, climb.ranks, climb.families, cache.scores
    origin = ranks[mover] // 2
    best_gain, best_place, best_family = TOLERANCE, origin, as_int(families[mover])
    for step in (1, -1):
        own, gain, place = as_int(families[mover]), 0.0, origin + step
        while 0 <= place < len(order) and gain > -patience and not cache.status[HALTED]:
            other = order[place]
            ranks[mover] = 2 * place + step
            # Of the two, `earlier` was the later one, and may lose a parent; `later` may gain one.
            earlier, later = (other, mover) if step > 0 else (mover, other)
            losing, gaining = (as_int(families[other]), own) if step > 0 else (own, as_int(families[other]))
            gain -= scores[losing] + scores[gaining]
            if has(cache.sets, losing, as_int(PARENTS), later):
                if scorer.required[earlier, later]:
                    break
                losing = settled(scorer, cache, earlier, losing, later, ranks)
            if has(cache.sets, gaining, as_int(IMPROVING), earlier):
                gaining = settled(scorer, cache, later, gaining, -1, ranks)
            gain += scores[losing] + scores[gaining]
            climb.tried[other], own = (losing, gaining) if step > 0 else (gaining, losing)
            if best_gain + TOLERANCE < gain < math.inf:
                best_gain, best_place, best_family = gain, place, own
            place += step
    ranks[mover] = 2 * origin
    if best_place == origin or cache.status[HALTED]:
        return False
    step = 1 if best_place > origin else -1
    for place in range(origin, best_place, step):
        other = order[place + step]
        order[place], ranks[other] = other, 2 * place
        if climb.tried[other] != families[other]:
            _assign(cache.sets, climb, other, as_int(climb.tried[other]))
    order[best_place], ranks[mover] = mover, 2 * best_place
    _assign(cache.sets, climb, mover, best_family)
    return True


@inlined
def _assign(sets: Integers, climb: Climb, child: int, family: int) -> None:
    climb.families[child] = family
    for variable in range(len(climb.order)):
        climb.parents[child, variable] = has(sets, family, as_int(PARENTS), variable)
