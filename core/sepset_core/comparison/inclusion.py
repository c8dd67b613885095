"""Whether every independence that one graph implies among some variables holds in another graph too.

Separation is a compositional graphoid, so it is enough to check each pair given its observed ancestors (Sadeghi and
Lauritzen 2014, *Markov properties for mixed graphs*). Those statements are checked many at a time: the graph's are
kept exactly if, for every variable v and every set A of earlier variables that is closed under ancestors, v's blanket
within A is no larger in the other graph.

With nothing hidden, v's blanket is its parents whatever A is, so the one set of all earlier variables settles v: that
is the ordered local basis. Otherwise the blanket may hold non-ancestors of v. Their descendants are then *optional*,
and there is one A for each optional variable u: u, its ancestors, and all that is not optional. Each A gets a bit of a
word, so that one Bayes ball serves 64 of them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Words
from sepset_core.graphs.adjacency import Adjacency
from sepset_core.independence.bayes_ball import reached
from sepset_core.independence.separation import evenly_spread
from sepset_core.kernels.compiler import kernel

# Levels put the compared variables in order. Those of an undirected graph, and the ancestors of a selected variable,
# have no order among them, and share the first level.
_SELECTED, _FIRST, _HIDDEN = -1, 0, 2**31 - 1
_KEPT, _ALL_EARLIER, _NOTHING_OPTIONAL = -1, -2, -3
_LANES = 64
_EVERY_LANE, _NO_LANE = np.uint64(2**64 - 1), np.uint64(0)
_STEPS_BETWEEN_REPORTS = 20_000_000
_PROBES, _PROBE_STEPS = 48, 1_000_000


class _Side(NamedTuple):
    """One graph, and the ball that rolls in it."""

    adjacency: Adjacency
    level: Indices
    lowest: Indices  # the least level at or below each variable: the ball need not go down where nothing is given
    twin: Indices  # each compared variable's number in the other graph
    omitted: Words  # the lanes whose set lacks the variable
    up: Words
    down: Words
    touched: Indices
    queue: Indices
    queued: Flags


class Inclusion:
    """Looks for what `implying` says of the variables `own` that `other` does not say of its variables `twins`."""

    def __init__(self, implying: Adjacency, other: Adjacency, own: Indices, twins: Indices) -> None:
        unordered = _lowest(implying, _levels(implying, own, np.full(len(own), _HIDDEN))) == _SELECTED
        levels = np.where(unordered[own] | (implying.children.size == 0), _FIRST, implying.rank[own] + 1)
        self._own = own
        self._first, self._second = _side(implying, own, twins, levels), _side(other, twins, own, levels)
        self._optional = np.empty(len(implying.rank), np.int32)
        self._seen = np.zeros(len(implying.rank), np.bool_)
        self._failures = np.full(len(implying.rank), _KEPT, np.int32)

    def expected_steps(self) -> float:
        """Return roughly how many edges `failing` will look at, by trying a few variables."""
        done, _, steps = self._survey(self._own[evenly_spread(len(self._own), _PROBES)], 0, 0, _PROBE_STEPS)
        return steps * len(self._own) / max(done, 1e-9)

    def failing(self, progress: Callable[[float], None]) -> Indices:
        """Return the variables that have an independence from earlier ones that the other graph lacks."""
        done, lane = 0.0, 0
        while done < len(self._own):
            done, lane, _ = self._survey(self._own, int(done), lane, _STEPS_BETWEEN_REPORTS)
            progress(done / len(self._own))
        return np.flatnonzero(self._failures != _KEPT).astype(np.int32)

    def witnesses(self, variable: int) -> tuple[Indices, Indices]:
        """For a failing variable, return others and a set given which only the first graph separates it from each."""
        first, second, sources = self._first, self._second, np.array([variable], np.int32)
        within = (first.level <= first.level[variable]) & (first.level != _SELECTED)
        within[variable] = False
        if (chosen := self._failures[variable]) != _ALL_EARLIER:
            touched, _ = _roll(first, sources[0])
            optional = self._optional[: _gather_optional(first, sources[0], touched, self._optional, self._seen)[0]]
            _settle(first, touched)
            _omit(first, second, optional, np.array([chosen], np.int32)[: int(chosen >= 0)])
            within &= first.omitted & np.uint64(1) == 0
            _admit(first, second, optional)
        blanket = within & reached(first.adjacency, sources, within)
        given = np.zeros(len(second.level), np.bool_)
        given[first.twin[blanket]] = True
        connected = reached(second.adjacency, first.twin[sources], given)
        others = np.flatnonzero(within & ~blanket).astype(np.int32)
        return others[connected[first.twin[others]]], np.flatnonzero(blanket).astype(np.int32)

    def _survey(self, variables: Indices, start: int, lane: int, allowance: int) -> tuple[float, int, int]:
        return _survey(
            self._first, self._second, variables, start, lane, allowance, self._optional, self._seen, self._failures
        )


def _levels(adjacency: Adjacency, compared: Indices, levels: Integers) -> Indices:
    level = np.full(len(adjacency.rank), _HIDDEN, np.int32)
    level[compared], level[adjacency.selected] = levels, _SELECTED
    return level


def _lowest(adjacency: Adjacency, level: Indices) -> Indices:
    lowest = level.copy()
    _pass_up(adjacency, np.argsort(-adjacency.rank), lowest)
    return lowest


def _side(adjacency: Adjacency, compared: Indices, twins: Indices, levels: Integers) -> _Side:
    count, level = len(adjacency.rank), _levels(adjacency, compared, levels)
    twin, touched, queue = np.full((3, count), -1, np.int32)
    twin[compared] = twins
    omitted, up, down = np.zeros((3, count), np.uint64)
    return _Side(
        adjacency, level, _lowest(adjacency, level), twin, omitted, up, down, touched, queue, np.zeros(count, np.bool_)
    )


@kernel(_nrt=False)
def _pass_up(adjacency: Adjacency, children_first: Integers, lowest: Indices) -> None:
    for variable in children_first:
        for at in range(adjacency.child_starts[variable], adjacency.child_starts[variable + 1]):
            lowest[variable] = min(lowest[variable], lowest[adjacency.children[at]])


@kernel(_nrt=False)
def _survey(
    first: _Side,
    second: _Side,
    variables: Indices,
    start: int,
    lane: int,
    allowance: int,
    optional: Indices,
    seen: Flags,
    failures: Indices,
) -> tuple[float, int, int]:
    """Note for each variable a set within which its blanket grows, until `allowance` is spent.

    Returns how many variables are done, with the fraction of the next; the lane to go on from; and the steps taken.
    """
    steps = 0
    for place in range(start, len(variables)):
        if steps > allowance:
            return float(place), 0, steps
        variable = variables[place]
        touched, work = _roll(first, variable)
        count, gathering = _gather_optional(first, variable, touched, optional, seen)
        grown, comparing = _compare(first, second, variable, touched)
        steps += work + gathering + comparing
        if grown:
            failures[variable] = _ALL_EARLIER
        # The lane after the last optional variable's is for the set with none of them.
        while count and lane <= count and failures[variable] == _KEPT:
            steps += _omit(first, second, optional[:count], optional[lane : min(lane + _LANES, count)])
            touched, work = _roll(first, variable)
            grown, comparing = _compare(first, second, variable, touched)
            _admit(first, second, optional[:count])
            steps += work + comparing
            while grown:
                if grown & np.uint64(1):
                    failures[variable] = optional[lane] if lane < count else _NOTHING_OPTIONAL
                    break
                grown, lane = grown >> np.uint64(1), lane + 1
            lane += _LANES
            if steps > allowance and lane <= count:
                return place + lane / (count + 1), lane, steps
        lane = 0
    return float(len(variables)), 0, steps


@kernel(_nrt=False)
def _roll(side: _Side, source: int) -> tuple[int, int]:
    """Roll the ball with every earlier variable given, but where it is omitted. Return what it touched, and steps."""
    adjacency, up, down, queue, horizon = side.adjacency, side.up, side.down, side.queue, side.level[source]
    up[source] = down[source] = _EVERY_LANE
    queue[0] = side.touched[0] = source
    head, tail, waiting, touched, steps = 0, 1, 1, 1, 0
    while waiting:
        variable = queue[head]
        head, waiting = head + 1 if head + 1 < len(queue) else 0, waiting - 1
        side.queued[variable] = False
        given = ~side.omitted[variable] if side.level[variable] <= horizon and variable != source else _NO_LANE
        for rising in range(2):
            if rising:
                lanes, arrived = up[variable] & ~given | down[variable] & given, up
                starts, others = adjacency.parent_starts, adjacency.parents
            else:
                lanes, arrived = (up[variable] | down[variable]) & ~given, down
                starts, others = adjacency.child_starts, adjacency.children
            for at in range(starts[variable], starts[variable + 1] if lanes else 0):
                other = others[at]
                steps += 1
                if lanes & ~arrived[other] and (rising or side.lowest[other] <= horizon):
                    if not up[other] | down[other]:
                        side.touched[touched] = other
                        touched += 1
                    arrived[other] |= lanes
                    if not side.queued[other]:
                        tail = tail if tail < len(queue) else 0
                        side.queued[other], queue[tail] = True, other
                        tail, waiting = tail + 1, waiting + 1
    return touched, steps + touched


@kernel(_nrt=False)
def _settle(side: _Side, touched: int) -> None:
    for at in range(touched):
        side.up[side.touched[at]] = side.down[side.touched[at]] = _NO_LANE


@kernel(_nrt=False, no_cpython_wrapper=True)
def _compare(first: _Side, second: _Side, variable: int, touched: int) -> tuple[np.uint64, int]:
    """Return the lanes in which the second ball touches a given variable that the first did not; then clear both."""
    also_touched, steps = _roll(second, first.twin[variable])
    grown = _NO_LANE
    for at in range(also_touched):
        other = second.touched[at]
        if _FIRST <= second.level[other] <= first.level[variable]:
            twin = second.twin[other]
            grown |= (second.up[other] | second.down[other]) & ~(
                second.omitted[other] | first.up[twin] | first.down[twin]
            )
    _settle(first, touched)
    _settle(second, also_touched)
    return grown, steps


@kernel(_nrt=False)
def _gather_optional(side: _Side, variable: int, touched: int, optional: Indices, seen: Flags) -> tuple[int, int]:
    """List, children first, the blanket's non-ancestors of `variable` and what is below them. Return size and steps."""
    adjacency, horizon, found = side.adjacency, side.level[variable], side.queue
    floor = adjacency.rank[variable]
    for at in range(1, touched):
        if side.down[side.touched[at]] and _FIRST < side.level[side.touched[at]] < horizon:
            for member in side.touched[:touched]:
                floor = min(floor, adjacency.rank[member])
            break
    if floor == adjacency.rank[variable]:
        return 0, 0  # the ball came down to nothing earlier, so all that it touched is above
    found[0], seen[variable] = variable, True
    ancestors, at, steps = 1, 0, 0
    while at < ancestors:
        for parent in adjacency.parents[adjacency.parent_starts[found[at]] : adjacency.parent_starts[found[at] + 1]]:
            steps += 1
            if not seen[parent] and adjacency.rank[parent] >= floor:
                found[ancestors], seen[parent] = parent, True
                ancestors += 1
        at += 1
    # A depth-first search finishes children first. Nothing is omitted yet, so that array can count children taken.
    count, stack, cursors = 0, found[ancestors:], side.omitted
    for root in side.touched[:touched]:
        if seen[root] or not _FIRST < side.level[root] < horizon:
            continue
        stack[0], seen[root], depth = root, True, 1
        while depth:
            top = stack[depth - 1]
            at = adjacency.child_starts[top] + np.int64(cursors[top])
            steps += 1
            if at == adjacency.child_starts[top + 1]:
                optional[count], cursors[top] = top, _NO_LANE
                count, depth = count + 1, depth - 1
                continue
            cursors[top] += np.uint64(1)
            child = adjacency.children[at]
            if not seen[child] and side.lowest[child] < horizon:
                stack[depth], seen[child] = child, True
                depth += 1
    for at in range(ancestors):
        seen[found[at]] = False
    for at in range(count):
        seen[optional[at]] = False
    return count, steps


@kernel(_nrt=False)
def _omit(first: _Side, second: _Side, optional: Indices, chosen: Indices) -> int:
    """Omit from each lane the optional variables that are neither its chosen one nor above it. Return the steps."""
    adjacency, omitted, steps = first.adjacency, first.omitted, 0
    for variable in optional:
        omitted[variable] = _EVERY_LANE
    for lane in range(len(chosen)):
        omitted[chosen[lane]] = ~(np.uint64(1) << np.uint64(lane))
    for variable in optional:
        for at in range(adjacency.parent_starts[variable], adjacency.parent_starts[variable + 1]):
            omitted[adjacency.parents[at]] &= omitted[variable]
            steps += 1
        if first.twin[variable] >= 0:
            second.omitted[first.twin[variable]] = omitted[variable]
    return steps + len(optional)


@kernel(_nrt=False)
def _admit(first: _Side, second: _Side, optional: Indices) -> None:
    for variable in optional:
        first.omitted[variable] = _NO_LANE
        if first.twin[variable] >= 0:
            second.omitted[first.twin[variable]] = _NO_LANE
