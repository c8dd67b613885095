"""The kernel that eliminates one row's unobserved variables, a connected component at a time.

Within a component, variables are numbered as they are found, so a table's scope is a word of bits. A table's axes are
in that order, with the lowest bit varying fastest. All tables over one variable are multiplied into its `vector`.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from sepset_core.arrays import Flags, Floats, Indices, Integers
from sepset_core.kernels.compiler import inlined, nonallocating, subroutine
from sepset_core.kernels.pointers import Pointer, as_int, pointer

MAX_MEMBERS = 63
TINY = 1e-280
"""A product of positive numbers that is below this may have lost digits, and its row is declined."""

# A step is about one multiplication. These are the prices of what goes on around them.
_STEPS_PER_TABLE, _STEPS_PER_AXIS = 12, 3
_STEPS_PER_CALL = 100_000_000
_LOWEST_PEAK, _HIGHEST_PEAK = 2.0**-16, 2.0**4
_LOWEST_WEIGHT, _HIGHEST_WEIGHT = 1e-20, 1e20

MEMBER = np.dtype(
    [(name, np.int64) for name in ("variable", "size", "vector", "neighbors", "stride")] + [("clique", np.float64)]
)
TABLE = np.dtype([("scope", np.int64), ("at", np.int64)])
TALLY = np.dtype(
    [(name, np.float64) for name in ("weight", "log_weight", "steps", "budget")]
    + [(name, np.int64) for name in ("members", "tables", "filled", "room", "visit", "declined")]
)
"""The row's total is `weight` times exp(`log_weight`). `filled` counts the used entries of the `room` in `numbers`."""


class Layout(NamedTuple):
    """A model's factors, with no entry above 1, and the question.

    `strides` goes with `scopes`, and `factors` lists those of each variable. `order` has children before parents if
    the factors are `conditional`. A variable is `wanted` if it counts even with nothing observed below it.
    """

    scope_starts: Integers
    scopes: Indices
    strides: Integers
    value_starts: Integers
    values: Floats
    factor_starts: Integers
    factors: Indices
    sizes: Integers
    order: Indices
    conditional: bool
    wanted: Flags
    targets: Indices


class Workspace(NamedTuple):
    """`origins` has where each factor's slice starts, or -1 if it is not needed.

    `places` has each variable's number in its component. `found` and `taken` have the latest visit to each variable
    and to each factor.
    """

    needed: Flags
    origins: Integers
    places: Integers
    found: Integers
    taken: Integers
    members: Any
    tables: Any
    tally: Any
    numbers: Floats
    offsets: Integers


@nonallocating
def solve_rows(
    layout: Layout, work: Workspace, states: Indices, log_weights: Floats, answers: Floats, steps: Floats
) -> int:
    """Answer rows in turn for a fraction of a second, and return how many. A declined one has the log weight NaN."""
    tally, spent = work.tally[0], 0.0
    for row in range(len(states)):
        tally.weight, tally.log_weight, tally.steps, tally.declined = 1.0, 0.0, 0.0, 0
        _solve_row(layout, work, pointer(states[row]), pointer(answers[row]))
        log_weights[row] = math.nan if tally.declined else tally.log_weight + math.log(tally.weight)
        steps[row] = tally.steps + _STEPS_PER_AXIS * len(layout.scopes)
        spent += steps[row]
        if spent > _STEPS_PER_CALL:
            return row + 1
    return len(states)


@inlined
def _solve_row(layout: Layout, work: Workspace, states: Pointer, answer: Pointer) -> None:
    """Start a component from each target, and then from every variable that is in none yet."""
    tally, numbers, targets, written = work.tally[0], pointer(work.numbers), len(layout.targets), 0
    _slice_factors(layout, work, states)
    earlier = tally.visit
    for turn in range(targets + len(layout.sizes)):
        root = as_int(layout.targets[turn]) if turn < targets else turn - targets
        is_new = work.found[root] <= earlier
        if turn >= targets and not (states[root] < 0 and work.needed[root] and is_new):
            continue
        before = tally.weight, tally.log_weight
        _gather_component(layout, work, states, root)
        _eliminate_all_but_first(work)
        if tally.declined:
            return
        vector, size, total = work.members[0].vector, layout.sizes[root], 0.0
        for state in range(size):
            total += numbers[vector + state]
        _scale(tally, total)
        if not is_new:
            tally.weight, tally.log_weight = before
        if turn < targets:
            for state in range(size):
                answer[written + state] = numbers[vector + state] / total
            written += size


@inlined
def _slice_factors(layout: Layout, work: Workspace, states: Pointer) -> None:
    """Find each needed factor's slice at the observed states, and multiply in those that are one number."""
    needed, scopes, strides = work.needed, pointer(layout.scopes), pointer(layout.strides)
    starts, origins = pointer(layout.scope_starts), pointer(work.origins)
    for variable in range(len(layout.sizes)):
        needed[variable] = layout.wanted[variable] | (states[variable] >= 0)
    for factor in layout.order:
        if layout.conditional and not needed[factor]:
            origins[factor] = -1
            continue
        origin, lowest = layout.value_starts[factor], 0
        for axis in range(starts[factor], starts[factor + 1]):
            state = states[scopes[axis]]
            origin, lowest = origin + max(state, 0) * strides[axis], min(lowest, state)
            needed[scopes[axis]] = True
        origins[factor] = origin
        if lowest >= 0:
            _scale(work.tally[0], layout.values[origin])


@inlined
def _gather_component(layout: Layout, work: Workspace, states: Pointer, root: int) -> None:
    """List the unobserved variables that needed factors join to `root`, and copy in those factors' slices."""
    tally, members, scopes = work.tally[0], work.members, pointer(layout.scopes)
    tally.members = tally.tables = tally.filled = place = 0
    tally.visit += 1
    _add_member(work, root, layout.sizes[root])
    while place < tally.members and not tally.declined:
        variable = members[place].variable
        for at in range(layout.factor_starts[variable], layout.factor_starts[variable + 1]):
            factor, scope = layout.factors[at], 0
            if work.origins[factor] < 0 or work.taken[factor] == tally.visit:
                continue
            work.taken[factor] = tally.visit
            for axis in range(layout.scope_starts[factor], layout.scope_starts[factor + 1]):
                other = as_int(scopes[axis])
                if states[other] >= 0:
                    continue
                if work.found[other] != tally.visit:
                    _add_member(work, other, layout.sizes[other])
                if tally.declined:
                    return
                scope |= 1 << work.places[other]
                members[work.places[other]].stride = layout.strides[axis]
            _add_slice(work, scope, pointer(layout.values), work.origins[factor])
        place += 1


@inlined
def _add_member(work: Workspace, variable: int, size: int) -> None:
    tally = work.tally[0]
    tally.declined |= tally.members == MAX_MEMBERS
    if not _affords(tally, float(size), float(size)):
        return
    member = work.members[tally.members]
    member.variable, member.size, member.vector, member.neighbors = variable, size, tally.filled, 0
    work.found[variable], work.places[variable] = tally.visit, tally.members
    for state in range(size):
        work.numbers[tally.filled + state] = 1.0
    tally.members += 1
    tally.filled += size


@inlined
def _add_slice(work: Workspace, scope: int, values: Pointer, origin: int) -> None:
    """Add the table over `scope` that starts at `origin` of `values`, with the strides that its members have."""
    tally, members, numbers, offsets = work.tally[0], work.members, pointer(work.numbers), pointer(work.offsets)
    if not scope & (scope - 1):
        member = members[trailing_zeros(scope)]
        _weigh(tally, numbers, member, values, origin, member.stride)
        return
    entries = _entries(members, scope)
    if not _affords(tally, 2 * entries, entries):
        return
    count = _list_offsets(members, scope, scope, offsets)
    for entry in range(count):
        numbers[tally.filled + entry] = values[origin + offsets[entry]]
    _add_table(work, scope, count)


@inlined
def _add_table(work: Workspace, scope: int, count: int) -> None:
    """Keep the `count` entries that have just been written."""
    tally, rest = work.tally[0], scope
    table = work.tables[tally.tables]
    table.scope, table.at = scope, tally.filled
    tally.tables += 1
    tally.filled += count
    while rest:
        member = work.members[trailing_zeros(rest)]
        member.neighbors |= scope
        member.clique = 0.0
        rest &= rest - 1


@inlined
def _eliminate_all_but_first(work: Workspace) -> None:
    """Sum out the member with the smallest clique, again and again. A clique of 0 is yet to be counted."""
    tally, members = work.tally[0], work.members
    left = ~(-1 << tally.members)
    while left > 1 and not tally.declined:
        best, smallest, rest = 0, math.inf, left - 1
        while rest:
            place = trailing_zeros(rest)
            member = members[place]
            if not member.clique:
                member.clique = _entries(members, member.neighbors & left)
            if member.clique <= smallest:
                best, smallest = place, member.clique
            rest &= rest - 1
        tally.steps += tally.members
        left ^= 1 << best
        _eliminate(work, best, members[best].neighbors & left)


@inlined
def _eliminate(work: Workspace, place: int, scope: int) -> None:
    """Replace the tables that have one member by their product with it summed out, which is a table over `scope`."""
    tally, members, tables = work.tally[0], work.members, work.tables
    numbers, offsets, member = pointer(work.numbers), pointer(work.offsets), members[place]
    if not _affords(tally, 2 * member.clique, member.clique):
        return
    size, product = member.size, tally.filled
    count = as_int(member.clique) // size
    for state in range(size):
        for entry in range(count):
            numbers[product + state * count + entry] = numbers[member.vector + state]
    for number in range(tally.tables - 1, -1, -1):
        table = tables[number]
        if not table.scope >> place & 1:
            continue
        if not _affords(tally, member.clique + count, 0.0):
            return
        _set_strides(members, table.scope)
        _list_offsets(members, scope, table.scope, offsets)
        for state in range(size):
            _multiply(tally, numbers, product + state * count, table.at + state * member.stride, offsets, count)
        tally.tables -= 1
        table.scope, table.at = tables[tally.tables].scope, tables[tally.tables].at
    for state in range(1, size):
        for entry in range(count):
            numbers[product + entry] += numbers[product + state * count + entry]
    _rescale(tally, numbers, product, count)
    if scope & (scope - 1):
        _add_table(work, scope, count)
    else:
        neighbor = members[trailing_zeros(scope)]
        neighbor.clique = 0.0
        _weigh(tally, numbers, neighbor, numbers, product, as_int(1))


@inlined
def _multiply(tally: Any, numbers: Pointer, product: int, origin: int, offsets: Pointer, count: int) -> None:
    lost = False
    for entry in range(count):
        one, other = numbers[product + entry], numbers[origin + offsets[entry]]
        numbers[product + entry] = one * other
        lost |= _underflows(one, other)
    tally.declined |= lost


@subroutine
def _weigh(tally: Any, numbers: Pointer, member: Any, values: Pointer, origin: int, stride: int) -> None:
    """Multiply a member's vector by a table over it alone."""
    lost = False
    for state in range(member.size):
        one, other = numbers[member.vector + state], values[origin + state * stride]
        numbers[member.vector + state] = one * other
        lost |= _underflows(one, other)
    tally.declined |= lost
    tally.steps += _STEPS_PER_TABLE + 2 * member.size
    _rescale(tally, numbers, member.vector, member.size)


@inlined
def _underflows(one: float, other: float) -> bool:
    # No branches, since zeros are as good as random.
    return (one * other < TINY) & (one > 0) & (other > 0)


@inlined
def _rescale(tally: Any, numbers: Pointer, begin: int, count: int) -> None:
    """Keep a table's largest entry near 1, unless all are zero."""
    peak = 0.0
    for at in range(begin, begin + count):
        peak = max(peak, numbers[at])
    if 0 < peak < _LOWEST_PEAK or peak > _HIGHEST_PEAK:
        for at in range(begin, begin + count):
            numbers[at] /= peak
        _scale(tally, peak)


@inlined
def _scale(tally: Any, factor: float) -> None:
    """Multiply the row's total."""
    tally.weight *= factor
    if not _LOWEST_WEIGHT < tally.weight < _HIGHEST_WEIGHT:
        tally.declined |= 0 < factor < TINY
        tally.weight, tally.log_weight = 1.0, tally.log_weight + math.log(tally.weight)


@inlined
def _affords(tally: Any, steps: float, entries: float) -> bool:
    """Spend `steps` on a table of so many `entries`, or decline the row if the budget or the room is too small."""
    if tally.steps + steps > tally.budget or tally.filled + entries > tally.room:
        tally.declined = 1
    else:
        tally.steps += _STEPS_PER_TABLE + steps
    return not tally.declined


@subroutine
def _entries(members: Any, scope: int) -> float:
    entries = 1.0
    while scope:
        entries *= members[trailing_zeros(scope)].size
        scope &= scope - 1
    return entries


@subroutine
def _set_strides(members: Any, scope: int) -> None:
    stride = 1
    while scope:
        member = members[trailing_zeros(scope)]
        member.stride = stride
        stride *= member.size
        scope &= scope - 1


@subroutine
def _list_offsets(members: Any, scope: int, present: int, offsets: Pointer) -> int:
    """Write where each combination of the states of `scope` lies in a table over `present`, and return how many."""
    offsets[0], count = 0, 1
    while scope:
        place = trailing_zeros(scope)
        stride = members[place].stride if present >> place & 1 else 0
        for entry in range(count, count * members[place].size):
            offsets[entry] = offsets[entry - count] + stride
        count *= members[place].size
        scope &= scope - 1
    return count
