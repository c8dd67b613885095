"""The kernels of `bayes_ball`, which `proofs` shares. A ball is rolled from each end of a statement, X and Y.

A visit is `2 * variable + direction`: the ball came UP from a child (or started there), or DOWN from a parent.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Indices, Integers
from sepset_core.graphs.adjacency import Adjacency
from sepset_core.kernels.compiler import kernel

UP, DOWN = 0, 1
X: Any = np.int64(0)
Y = 1

# A variable's marks. A ball's bit for a direction is `X_UP << 2 * end + direction`. JOINED is for `proofs`.
GIVEN, SELECTED, X_UP, X_DOWN, Y_UP, Y_DOWN, JOINED = 1, 2, 4, 8, 16, 32, 64

APART = -1
"""In place of the variable where the two balls meet."""
EVERYWHERE = 2**31 - 1
"""A horizon that stops no ball."""
# numba compiles a kernel again for each plain constant that it is called with, but not for numpy's.
UNLIMITED: Any = np.int64(2**62)
_FIRST_ALLOWANCE: Any = np.int64(8)
_LEAST_RANK: Any = np.int64(0)


class Ball(NamedTuple):
    """Working memory for one search at a time. All but `marks` have a row or an entry for each end.

    `visits` is a queue, from `heads` to `tails`, and `origins` has the place in it of the visit that led to each.
    `work` counts the steps taken.
    """

    marks: NDArray[np.uint8]
    visits: Indices
    origins: Indices
    heads: Integers
    tails: Integers
    work: Integers

    @classmethod
    def on(cls, adjacency: Adjacency) -> "Ball":
        marks = np.zeros(len(adjacency.rank), np.uint8)
        marks[adjacency.selected] = GIVEN | SELECTED
        visits, origins = np.empty((2, 2, 2 * len(marks)), np.int32)
        heads, tails, work = np.zeros((3, 2), np.int64)
        return cls(marks, visits, origins, heads, tails, work)


@kernel(_nrt=False)
def place(ball: Ball, members: Indices, starts: Integers, statement: int) -> None:
    """Set up a statement, whose three sets are rows `3 * statement` and onwards of `members`."""
    for end in range(2):
        first, stop = starts[3 * statement + end], starts[3 * statement + end + 1]
        for at in range(first, stop):
            ball.marks[members[at]] |= X_UP << 2 * end
            ball.visits[end, at - first] = 2 * members[at] + UP
            ball.origins[end, at - first] = -1
        ball.heads[end], ball.tails[end], ball.work[end] = 0, stop - first, 0
    for at in range(starts[3 * statement + 2], starts[3 * statement + 3]):
        ball.marks[members[at]] |= GIVEN


@kernel(_nrt=False, no_cpython_wrapper=True)
def clear(ball: Ball, members: Indices, starts: Integers, statement: int) -> None:
    """Undo `place` and the rolling since, at the cost of what they touched."""
    for end in range(2):
        for at in range(ball.tails[end]):
            ball.marks[ball.visits[end, at] >> 1] &= GIVEN | SELECTED
    for at in range(starts[3 * statement + 2], starts[3 * statement + 3]):
        ball.marks[members[at]] = GIVEN | SELECTED if ball.marks[members[at]] & SELECTED else 0


@kernel(_nrt=False)
def roll(adjacency: Adjacency, ball: Ball, end: int, horizon: int, allowance: int) -> int:
    """Roll one end's ball until its work would pass `allowance`. Return the variable where it meets the other's.

    It never goes down past the rank `horizon`, below which nothing is given to bounce it back.
    """
    marks, visits, origins = ball.marks, ball.visits[end], ball.origins[end]
    head, tail, work = ball.heads[end], ball.tails[end], ball.work[end]
    up, down = X_UP << 2 * end, X_DOWN << 2 * end
    other_up, other_down = Y_UP >> 2 * end, Y_DOWN >> 2 * end
    meeting = APART
    while head < tail and meeting == APART:
        variable, direction = np.uint32(visits[head] >> 1), visits[head] & 1
        given = marks[variable] & GIVEN
        first_parent, first_child = adjacency.parent_starts[variable], adjacency.child_starts[variable]
        # Upwards, the ball passes what is not given; downwards, it bounces off what is. So it goes on to the parents
        # where the direction equals the GIVEN bit. The ranges are known first, since a visit is made whole or not.
        last_parent = adjacency.parent_starts[variable + 1] if direction == given else first_parent
        last_child = first_child if given else adjacency.child_starts[variable + 1]
        cost = 1 + last_parent - first_parent + last_child - first_child
        if work + cost > allowance:
            break
        work += cost
        for at in range(first_parent, last_parent):
            parent = np.uint32(adjacency.parents[np.uint64(at)])
            mark = marks[parent]
            if not mark & up:
                marks[parent] = mark | up
                visits[tail], origins[tail] = 2 * parent + UP, head
                tail += 1
                if mark & (other_up | other_down) and not mark & GIVEN:
                    meeting = int(parent)
                    break
        if meeting != APART:
            head += 1
            break
        for at in range(first_child, last_child):
            child = np.uint32(adjacency.children[np.uint64(at)])
            mark = marks[child]
            # Coming down adds nothing to having come up, unless the variable is given and so bounces the ball.
            if not mark & (down if mark & GIVEN else down | up) and adjacency.rank[child] <= horizon:
                marks[child] = mark | down
                visits[tail], origins[tail] = 2 * child + DOWN, head
                tail += 1
                if mark & (other_down if mark & GIVEN else other_up):
                    meeting = int(child)
                    break
        head += 1
    ball.heads[end], ball.tails[end], ball.work[end] = head, tail, work
    return meeting


@kernel(_nrt=False)
def horizon_of(adjacency: Adjacency, members: Indices, least: int) -> int:
    """Return the highest rank of `members`, or `least`."""
    for variable in members:
        least = max(least, adjacency.rank[variable])
    return least


@kernel(_nrt=False, no_cpython_wrapper=True)
def search(adjacency: Adjacency, ball: Ball, horizon: int) -> int:
    """Roll both balls by turns, until they meet or either comes to rest. Return where they met, or `APART`."""
    allowance = _FIRST_ALLOWANCE
    while True:
        for end in range(2):
            meeting = roll(adjacency, ball, end, horizon, allowance)
            if meeting != APART or ball.heads[end] == ball.tails[end]:
                return meeting
        allowance += 16 + allowance // 2


@kernel(_nrt=False)
def decide_from(
    adjacency: Adjacency, ball: Ball, members: Indices, starts: Integers, verdicts: Flags, first: int, allowance: int
) -> tuple[int, int]:
    """Decide statements from `first` on, until `allowance` is spent. Return the next one, and the work done."""
    statement, work = first, 0
    lowest = horizon_of(adjacency, adjacency.selected, _LEAST_RANK)
    while statement < len(verdicts) and work < allowance:
        place(ball, members, starts, statement)
        horizon = horizon_of(adjacency, members[starts[3 * statement] : starts[3 * statement + 3]], lowest)
        verdicts[statement] = search(adjacency, ball, horizon) == APART
        clear(ball, members, starts, statement)
        work += ball.work[X] + ball.work[Y]
        statement += 1
    return statement, work
