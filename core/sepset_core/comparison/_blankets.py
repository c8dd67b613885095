"""The kernels of `inclusion`, in its words: a variable's blanket within 64 sets at once, each of which has one bit.

Like the Bayes ball for one set in `independence.bayes_ball`, this one costs only what it visits. The one for 2,048 sets
in `independence.enumeration.sweeps` passes over the whole graph.
"""

from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Words
from sepset_core.graphs.adjacency import Adjacency
from sepset_core.kernels.compiler import nonallocating, subroutine

# A ball's variable sees as given whatever has at most its tier: the selected always, and the hidden never.
SELECTED, FIRST_TIER, _HIDDEN = -1, 0, 2**31 - 1

# A test's outcome is one of these, or the number of the set (b) or (c) within which it failed. The sets (b) are
# numbered as the optional variables are listed, and (c) comes last.
PASSED, ALL_EARLIER = -1, -2

_SETS_PER_WORD = 64
_EVERY_SET, _NO_SET, _FIRST_SET = np.uint64(2**64 - 1), np.uint64(0), np.uint64(1)


class Side(NamedTuple):
    """One graph, and the ball that rolls in it. Between tests, every word is zero."""

    adjacency: Adjacency
    tier: Indices
    lowest: Indices  # the least tier at or below each variable: the ball need not go down where nothing is given
    twin: Indices  # each compared variable's number in the other graph
    omitted: Words  # the sets that lack the variable, though it is earlier
    up: Words  # the sets in which the ball came to the variable from a child
    down: Words  # and from a parent
    touched: Indices  # lists the variables that the ball came to, its source first
    queue: Indices  # a ring of the variables that have yet to pass the ball on
    queued: Flags

    @classmethod
    def of(cls, adjacency: Adjacency, compared: Indices, twins: Indices, tiers: Indices) -> "Side":
        count = len(adjacency.rank)
        tier = np.full(count, _HIDDEN, np.int32)
        tier[compared], tier[adjacency.selected] = tiers, SELECTED
        lowest = tier.copy()
        _pass_least_up(adjacency, np.argsort(-adjacency.rank), lowest)
        twin, touched, queue = np.full((3, count), -1, np.int32)
        twin[compared] = twins
        omitted, up, down = np.zeros((3, count), np.uint64)
        return cls(adjacency, tier, lowest, twin, omitted, up, down, touched, queue, np.zeros(count, np.bool_))


class OptionalVariables(NamedTuple):
    """One variable's optional variables, children first, and the working memory for finding them.

    Hidden ones are listed too where they lead down to an earlier variable, so that ancestry can be traced through them.
    """

    listed: Indices
    ancestors: Indices
    stack: Indices
    next_child: Integers  # for each place on the stack
    seen: Flags

    @classmethod
    def for_graph(cls, count: int) -> "OptionalVariables":
        listed, ancestors, stack = np.empty((3, count), np.int32)
        return cls(listed, ancestors, stack, np.empty(count, np.int64), np.zeros(count, np.bool_))


@nonallocating
def run_tests(
    implying: Side,
    other: Side,
    optional: OptionalVariables,
    outcomes: Indices,
    variables: Indices,
    start: int,
    first_set: int,
    allowance: int,
) -> tuple[float, int, int]:
    """Test `variables` from `start` on, and that one from its `first_set` on, until `allowance` steps are spent.

    Returns how many variables are done, with the fraction of the next; the set to go on from; and the steps taken.
    """
    steps = 0
    for place in range(start, len(variables)):
        if steps > allowance:
            return float(place), 0, steps
        variable = variables[place]

        # The set (a), whose blanket also tells what is optional.
        touched, rolling = _roll(implying, variable)
        count, listing = _list_optional(implying, optional, variable, touched)
        failed, comparing = _compare_blankets(implying, other, variable, touched)
        steps += rolling + listing + comparing
        if failed:
            outcomes[variable] = ALL_EARLIER

        # The sets (b) and (c), unless nothing is optional and they are (a).
        while count and first_set <= count and outcomes[variable] == PASSED:
            omitting = _omit(implying, other, optional.listed[:count], first_set)
            touched, rolling = _roll(implying, variable)
            failed, comparing = _compare_blankets(implying, other, variable, touched)
            _readmit(implying, other, optional.listed[:count])
            steps += omitting + rolling + comparing
            if failed:
                outcomes[variable] = first_set + _lowest_bit(failed)
                break
            first_set += _SETS_PER_WORD
            if steps > allowance and first_set <= count:
                return place + first_set / (count + 1), first_set, steps
        first_set = 0
    return float(len(variables)), 0, steps


@nonallocating
def flag_omitted(
    implying: Side, other: Side, optional: OptionalVariables, variable: int, number: int, omitted: Flags
) -> None:
    """Flag the optional variables that one of a variable's sets (b) and (c) lacks."""
    touched, _ = _roll(implying, variable)
    count, _ = _list_optional(implying, optional, variable, touched)
    _clear(implying, touched)
    _omit(implying, other, optional.listed[:count], number)
    for member in optional.listed[:count]:
        omitted[member] = implying.omitted[member] & _FIRST_SET != 0
    _readmit(implying, other, optional.listed[:count])


@subroutine
def _roll(side: Side, source: int) -> tuple[int, int]:
    """Roll the ball with each earlier variable given, but in the sets that omit it.

    Returns how many variables it touched, and the steps taken.
    """
    adjacency, up, down, queue, horizon = side.adjacency, side.up, side.down, side.queue, side.tier[source]
    up[source] = down[source] = _EVERY_SET
    queue[0] = side.touched[0] = source
    head, tail, waiting, touched, steps = 0, 1, 1, 1, 0
    while waiting:
        variable = queue[head]
        head, waiting = _around(queue, head + 1), waiting - 1
        side.queued[variable] = False
        given = _NO_SET
        if side.tier[variable] <= horizon and variable != source:
            given = ~side.omitted[variable]
        for rising in range(2):
            if rising:
                sets, arrived = (up[variable] & ~given) | (down[variable] & given), up
                starts, neighbors = adjacency.parent_starts, adjacency.parents
            else:
                sets, arrived = (up[variable] | down[variable]) & ~given, down
                starts, neighbors = adjacency.child_starts, adjacency.children
            if not sets:
                continue
            for at in range(starts[variable], starts[variable + 1]):
                neighbor = neighbors[at]
                steps += 1
                if sets & ~arrived[neighbor] and (rising or side.lowest[neighbor] <= horizon):
                    if not up[neighbor] | down[neighbor]:
                        side.touched[touched] = neighbor
                        touched += 1
                    arrived[neighbor] |= sets
                    if not side.queued[neighbor]:
                        tail = _around(queue, tail)
                        side.queued[neighbor], queue[tail] = True, neighbor
                        tail, waiting = tail + 1, waiting + 1
    return touched, steps + touched


@subroutine
def _compare_blankets(implying: Side, other: Side, variable: int, touched: int) -> tuple[np.uint64, int]:
    """Roll H's ball after G's, and clear both. Return the sets within which the variable fails, and the steps."""
    also_touched, steps = _roll(other, implying.twin[variable])
    failed = _NO_SET
    for member in other.touched[:also_touched]:
        if FIRST_TIER <= other.tier[member] <= implying.tier[variable]:
            twin = other.twin[member]
            in_other_blanket = (other.up[member] | other.down[member]) & ~other.omitted[member]
            failed |= in_other_blanket & ~(implying.up[twin] | implying.down[twin])
    _clear(implying, touched)
    _clear(other, also_touched)
    return failed, steps


@subroutine
def _clear(side: Side, touched: int) -> None:
    for variable in side.touched[:touched]:
        side.up[variable] = side.down[variable] = _NO_SET


@subroutine
def _list_optional(side: Side, optional: OptionalVariables, variable: int, touched: int) -> tuple[int, int]:
    """List a variable's optional variables, once its ball has rolled within (a). Return their count and the steps."""
    horizon, least_rank, came_down = side.tier[variable], side.adjacency.rank[variable], False
    for member in side.touched[:touched]:
        least_rank = min(least_rank, side.adjacency.rank[member])
        if side.down[member] and FIRST_TIER < side.tier[member] < horizon:
            came_down = True
    if not came_down:
        return 0, 0  # Beyond the first tier, the blanket has only ancestors.
    ancestors, steps = _see_ancestors(side.adjacency, optional, variable, least_rank)
    count = 0
    for member in side.touched[:touched]:
        if FIRST_TIER < side.tier[member] < horizon and not optional.seen[member]:
            count, descending = _list_descendants(side, optional, member, horizon, count)
            steps += descending
    for member in optional.ancestors[:ancestors]:
        optional.seen[member] = False
    for member in optional.listed[:count]:
        optional.seen[member] = False
    return count, steps


@subroutine
def _see_ancestors(adjacency: Adjacency, optional: OptionalVariables, source: int, least_rank: int) -> tuple[int, int]:
    """Mark as seen the ancestors from `least_rank` on. Return their count and the steps."""
    found, seen = optional.ancestors, optional.seen
    found[0], seen[source] = source, True
    count, done, steps = 1, 0, 0
    while done < count:
        variable = found[done]
        done += 1
        for parent in adjacency.parents[adjacency.parent_starts[variable] : adjacency.parent_starts[variable + 1]]:
            steps += 1
            if not seen[parent] and adjacency.rank[parent] >= least_rank:
                found[count], seen[parent] = parent, True
                count += 1
    return count, steps


@subroutine
def _list_descendants(side: Side, optional: OptionalVariables, root: int, horizon: int, count: int) -> tuple[int, int]:
    """Add to the `count` listed, by a depth-first search, which finishes children first. Return the count and steps."""
    starts, stack, next_child = side.adjacency.child_starts, optional.stack, optional.next_child
    stack[0], next_child[0], optional.seen[root] = root, starts[root], True
    top, steps = 0, 0
    while top >= 0:
        steps += 1
        if next_child[top] == starts[stack[top] + 1]:
            optional.listed[count] = stack[top]
            count, top = count + 1, top - 1
            continue
        child = side.adjacency.children[next_child[top]]
        next_child[top] += 1
        if not optional.seen[child] and side.lowest[child] < horizon:
            top += 1
            stack[top], next_child[top], optional.seen[child] = child, starts[child], True
    return count, steps


@subroutine
def _omit(implying: Side, other: Side, optional: Indices, first_set: int) -> int:
    """Lay out 64 sets from `first_set` on, in both graphs. Any bits past the last set (b) are (c). Return the steps."""
    adjacency, omitted, steps = implying.adjacency, implying.omitted, len(optional)
    for variable in optional:
        omitted[variable] = _EVERY_SET
    for bit in range(min(_SETS_PER_WORD, len(optional) - first_set)):
        omitted[optional[first_set + bit]] = ~(_FIRST_SET << np.uint64(bit))
    # Children come first, so each variable is final by the time it admits its parents to its own sets.
    for variable in optional:
        for at in range(adjacency.parent_starts[variable], adjacency.parent_starts[variable + 1]):
            omitted[adjacency.parents[at]] &= omitted[variable]
            steps += 1
        if implying.twin[variable] >= 0:
            other.omitted[implying.twin[variable]] = omitted[variable]
    return steps


@subroutine
def _readmit(implying: Side, other: Side, optional: Indices) -> None:
    for variable in optional:
        implying.omitted[variable] = _NO_SET
        if implying.twin[variable] >= 0:
            other.omitted[implying.twin[variable]] = _NO_SET


@nonallocating
def _pass_least_up(adjacency: Adjacency, children_first: Integers, lowest: Indices) -> None:
    for variable in children_first:
        for at in range(adjacency.child_starts[variable], adjacency.child_starts[variable + 1]):
            lowest[variable] = min(lowest[variable], lowest[adjacency.children[at]])


@subroutine
def _around(ring: Indices, place: int) -> int:
    return place if place < len(ring) else 0


@subroutine
def _lowest_bit(word: np.uint64) -> int:
    bit = 0
    while not word >> np.uint64(bit) & _FIRST_SET:
        bit += 1
    return bit
