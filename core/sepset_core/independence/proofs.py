"""Why a statement holds or fails: an open path, or a side that nothing leaves but through the given."""

from collections.abc import Iterator, Sequence
from typing import NotRequired, TypedDict

import numpy as np

from sepset_core.arrays import Indices, Integers
from sepset_core.graphs.adjacency import Adjacency
from sepset_core.graphs.graph import Dag
from sepset_core.independence.bayes_ball import (
    APART,
    DOWN,
    EVERYWHERE,
    GIVEN,
    JOINED,
    UNLIMITED,
    UP,
    X_UP,
    Ball,
    X,
    Y,
    clear,
    horizon_of,
    place,
    roll,
    search,
)
from sepset_core.independence.explanations import JUNCTIONS, Step, blocked_in_words, open_in_words
from sepset_core.independence.separation import numbered
from sepset_core.kernels.compiler import kernel
from sepset_core.models import Model
from sepset_core.statement import Statement

MAX_PROOF_VARIABLES = 10_000
# Up to this size the whole graph is searched, to tell the blocks that lie between the two sets from the rest.
MAX_SURVEYED_VARIABLES = 2_000


class Proof(TypedDict):
    """A statement with its verdict and the reason, as it is shown to users. `given` includes the selected variables."""

    x: Sequence[str]
    y: Sequence[str]
    given: Sequence[str]
    independent: bool
    explanation: str
    path: NotRequired[list[Step]]
    side: NotRequired[list[str]]
    blockers: NotRequired[list[str]]
    closed_colliders: NotRequired[list[str]]
    truncated: NotRequired[bool]


def prove(model: Model, statement: Statement) -> Proof:
    """Decide a statement, and return the open path or the certificate."""
    return next(proofs(model, [statement]))


def proofs(model: Model, statements: Sequence[Statement]) -> Iterator[Proof]:
    """Prove statements one after another, each at the cost of what it visits."""
    rows, adjacency, named = numbered(model, statements), model.graph.adjacency, model.variables.named
    directed, surveyed = isinstance(model.graph, Dag), len(adjacency.rank) <= MAX_SURVEYED_VARIABLES
    ball, selected = Ball.on(adjacency), named(adjacency.selected)
    lowest = horizon_of(adjacency, adjacency.selected, 0)
    found, spare = np.empty((3, len(adjacency.rank)), np.int32), np.empty(5 * len(adjacency.rank), np.int32)
    for number, (x, y, given) in enumerate(statements):
        given = list(dict.fromkeys([*given, *selected])) if selected else given
        independent, *sizes = _prove(adjacency, ball, rows.items, rows.starts, number, lowest, surveyed, found, spare)
        first, second, third = (row[: min(size, MAX_PROOF_VARIABLES)] for row, size in zip(found, sizes, strict=True))
        proof: Proof = {"x": x, "y": y, "given": given, "independent": independent, "explanation": ""}
        if independent:
            proof["side"], proof["blockers"], proof["closed_colliders"] = named(first), named(second), named(third)
            unlisted = directed and not surveyed
            proof["explanation"] = blocked_in_words(x, y, proof["blockers"], proof["closed_colliders"], unlisted)
        else:
            names, heads = named(first), second.tolist()
            steps: list[Step] = [{"variable": name} for name in names]
            for at in range(1, min(len(steps), sizes[0] - 1)) if directed else ():
                steps[at]["junction"] = JUNCTIONS[heads[at]]
                if heads[at] == 2:
                    steps[at]["opened_by"] = model.variables.names[third[at]]
            forwards = (adjacency.rank[first[:-1]] < adjacency.rank[first[1:]]).tolist() if directed else None
            proof["path"], proof["explanation"] = steps, open_in_words(steps, forwards, sizes[0])
        if max(sizes) > MAX_PROOF_VARIABLES:
            proof["truncated"] = True
        yield proof


@kernel(_nrt=False)
def _prove(
    adjacency: Adjacency,
    ball: Ball,
    members: Indices,
    starts: Integers,
    statement: int,
    lowest: int,
    surveyed: bool,
    found: Indices,
    spare: Indices,
) -> tuple[bool, int, int, int]:
    """Return the verdict and how much of each row of `found` is filled, as `_blocks` or `_open_path` fill them."""
    place(ball, members, starts, statement)
    horizon = horizon_of(adjacency, members[starts[3 * statement] : starts[3 * statement + 3]], lowest)
    horizon = EVERYWHERE if surveyed else horizon
    meeting = search(adjacency, ball, horizon)
    if meeting == APART:
        roll(adjacency, ball, X, horizon, UNLIMITED)
        joined = (
            _join(adjacency, ball, members[starts[3 * statement + 1] : starts[3 * statement + 2]], spare)
            if surveyed
            else 0
        )
        sizes = _blocks(adjacency, ball, surveyed, found)
        for variable in spare[:joined]:
            ball.marks[variable] &= ~JOINED
    else:
        length = _open_path(adjacency, ball, meeting, found, spare)
        sizes = length, length, length
    clear(ball, members, starts, statement)
    return meeting == APART, sizes[0], sizes[1], sizes[2]


@kernel(_nrt=False, no_cpython_wrapper=True)
def _open_path(adjacency: Adjacency, ball: Ball, meeting: int, found: Indices, spare: Indices) -> int:
    """Write the path's variables, the arrowheads at each, and what opens each; return its length.

    The two balls' routes make an open walk, which goes down to a given variable and back where a collider is opened
    from below. Cutting out its loops leaves an open path.
    """
    last_seen, walk = spare[: len(ball.marks)], spare[len(ball.marks) :]
    length = 0
    for end in range(2):
        at = ball.tails[end] - 1
        wanted = 2 * meeting + (UP if ball.marks[meeting] & (GIVEN | X_UP << 2 * end) == X_UP << 2 * end else DOWN)
        while ball.visits[end, at] != wanted:
            at -= 1
        at = ball.origins[end, at] if end == Y else at
        while at >= 0:
            walk[length] = ball.visits[end, at] >> 1
            length += 1
            at = ball.origins[end, at]
        for at in range(length // 2 if end == X else 0):
            walk[at], walk[length - 1 - at] = walk[length - 1 - at], walk[at]
    for at in range(length):
        last_seen[walk[at]] = at
    size = at = opener = 0
    while at < length:
        variable, leaving = walk[at], last_seen[walk[at]]
        heads = 0
        if at > 0 and leaving < length - 1:
            heads += adjacency.rank[walk[at - 1]] < adjacency.rank[variable]
            heads += adjacency.rank[walk[leaving + 1]] < adjacency.rank[variable]
        while heads == 2 and (opener < at or not ball.marks[walk[opener]] & GIVEN):
            opener += 1
        found[0, size], found[1, size], found[2, size] = variable, heads, walk[opener]
        size, at = size + 1, leaving + 1
    return size


@kernel(_nrt=False, no_cpython_wrapper=True)
def _join(adjacency: Adjacency, ball: Ball, sources: Indices, queue: Indices) -> int:
    """Mark what any path from `sources` reaches without entering the side of x; return how many there are."""
    head = tail = 0
    for variable in sources:
        ball.marks[variable] |= JOINED
        queue[tail] = variable
        tail += 1
    while head < tail:
        variable = queue[head]
        head += 1
        for starts, others in (
            (adjacency.parent_starts, adjacency.parents),
            (adjacency.child_starts, adjacency.children),
        ):
            for other in others[starts[variable] : starts[variable + 1]]:
                if not ball.marks[other] & JOINED and ball.marks[other] & (GIVEN | X_UP) != X_UP:
                    ball.marks[other] |= JOINED
                    queue[tail] = other
                    tail += 1
    return tail


@kernel(_nrt=False, no_cpython_wrapper=True)
def _blocks(adjacency: Adjacency, ball: Ball, surveyed: bool, found: Indices) -> tuple[int, int, int]:
    """Write the side of x, the given variables that stop its ball, and the colliders that do; return their numbers.

    The ball comes up to exactly those variables that are joined to x in the moral graph of the ancestors.
    """
    side = blockers = colliders = 0
    for visit in ball.visits[X, : ball.tails[X]]:
        variable = visit >> 1
        mark = ball.marks[variable]
        if visit & 1 == DOWN and mark & X_UP:
            continue
        if mark & (GIVEN | X_UP) == X_UP:
            found[0, side] = variable
            side += 1
            continue
        # Whether a path could go on from here towards y, by an edge that the ball was not let along.
        onwards = mark & X_UP and (mark & JOINED or not surveyed)
        starts, others = (
            (adjacency.child_starts, adjacency.children)
            if mark & GIVEN
            else (adjacency.parent_starts, adjacency.parents)
        )
        for other in others[starts[variable] : starts[variable + 1]]:
            if onwards or ball.marks[other] & JOINED or (mark & GIVEN and not surveyed):
                onwards = True
                break
        if onwards and mark & GIVEN:
            found[1, blockers] = variable
            blockers += 1
        elif onwards and starts[variable + 1] - starts[variable] > 1:
            found[2, colliders] = variable
            colliders += 1
    return side, blockers, colliders
