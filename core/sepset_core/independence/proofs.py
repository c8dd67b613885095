"""Why a statement holds or fails: an open path, or a side that nothing leaves but through the given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sepset_core.arrays import Indices, Integers, Ragged
from sepset_core.graphs import Graph, Lattice
from sepset_core.graphs.adjacency import Adjacency
from sepset_core.independence._ball import (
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
from sepset_core.independence.explanations import blocked_in_words, openness_in_words, route_in_words
from sepset_core.independence.lattices import CoarsenedLattice, Route, shifted, widest_gaps
from sepset_core.kernels.compiler import kernel
from sepset_core.numbered import NumberedStatements
from sepset_core.statement import Statement

MAX_PROOF_VARIABLES = 10_000
MAX_SURVEYED_VARIABLES = 2_000
"""Up to this size the whole graph is searched, to tell the blocks that lie between the two sets from the rest."""

JUNCTIONS = ("tail-to-tail", "head-to-tail", "head-to-head")
"""By the number of arrowheads that meet at the variable."""


@dataclass(slots=True)
class OpenPath:
    """The proof that a statement fails: a path from x to y that repeats no variable, and that nothing blocks.

    `length` is the number of its variables before it was cut, if that is known. In a directed graph, `forwards` says
    which way each edge points, `junctions` how they meet at each inner variable, and `openers` has for each collider
    the given variable that opens it: itself, or a descendant.
    """

    statement: Statement
    variables: list[str]
    length: int | None
    forwards: list[bool] | None
    junctions: list[str]
    openers: dict[str, str]
    independent: Literal[False] = False

    @property
    def truncated(self) -> bool:
        return self.length != len(self.variables)

    @property
    def explanation(self) -> str:
        route = route_in_words(self.variables, self.forwards, self.length)
        inner = self.variables[1:] if self.truncated else self.variables[1:-1]
        why = openness_in_words(inner, self.junctions, self.openers)
        return f"The path {route} is open: {why}. An open path allows dependence, and does not prove it."


@dataclass(slots=True)
class Certificate:
    """The proof that a statement holds: a `side` that has x and not y, and that no edge leaves except to the given.

    In a directed graph the edges are those of the moral graph of the statement's ancestors. Paths end at the given
    `blockers`, and at the `closed_colliders`, of which there may be more if some are `unlisted`.
    """

    statement: Statement
    side: list[str]
    blockers: list[str]
    closed_colliders: list[str]
    unlisted: bool
    truncated: bool
    independent: Literal[True] = True

    @property
    def explanation(self) -> str:
        x, y, _ = self.statement
        return blocked_in_words(x, y, self.blockers, self.closed_colliders, self.unlisted)


Proof = OpenPath | Certificate
"""Its statement has the selected variables among the given, and its lists are cut at `MAX_PROOF_VARIABLES`."""


def proofs_on_graph(graph: Graph, statements: Sequence[Statement], numbers: NumberedStatements) -> Iterator[Proof]:
    """Prove statements, which come both by name and by number, by a search of the graph itself."""
    named, selected = graph.variables.named, graph.variables.named(graph.selected)
    unlisted = graph.directed and len(graph) > MAX_SURVEYED_VARIABLES
    for statement, (independent, rows, longest) in zip(statements, _findings(graph, numbers), strict=True):
        if selected:
            statement = statement._replace(given=list(dict.fromkeys([*statement.given, *selected])))
        if independent:
            side, blockers, colliders = map(named, rows)
            yield Certificate(statement, side, blockers, colliders, unlisted, longest > MAX_PROOF_VARIABLES)
        elif graph.directed:
            yield _directed_path(graph, statement, rows, longest)
        else:
            yield OpenPath(statement, named(rows[0]), longest, None, [], {})


def proof_on_lattice(graph: Graph, grid: Lattice, statement: Statement, numbers: NumberedStatements) -> Proof:
    """Prove one statement on a coarsened lattice, and carry the proof back to the sites that its cells stand for."""
    coarse, named = CoarsenedLattice(grid, numbers.sets.items), graph.variables.named
    independent, rows, longest = next(_findings(coarse.graph, coarse.restated(numbers)))
    was_cut = longest > MAX_PROOF_VARIABLES
    if independent:
        (side, size), (blockers, _) = (coarse.sites(cells, MAX_PROOF_VARIABLES) for cells in rows[:2])
        return Certificate(statement, named(side), named(blockers), [], False, was_cut or size > MAX_PROOF_VARIABLES)
    route = coarse.route(rows[0], MAX_PROOF_VARIABLES)
    is_long_way = grid.periodic and route.length > longest
    if is_long_way and (near := _route_within(grid, numbers)) and near.length < route.length:
        route, was_cut = near, False
    return OpenPath(
        statement, named(route.sites), route.length if route.is_counted and not was_cut else None, None, [], {}
    )


def _route_within(grid: Lattice, statement: NumberedStatements) -> Route | None:
    """Find an open path on a periodic lattice that is cut open far from the statement's sites.

    The long way round such a lattice is only one cell, so a search may prefer it to a detour of a few sites.
    """
    cuts = widest_gaps(grid, statement.sets.items)
    sites = shifted(grid, statement.sets.items, -cuts)
    coarse = CoarsenedLattice(replace(grid, periodic=False), sites)
    cells = NumberedStatements(Ragged(statement.sets.starts, coarse.shrunk(sites)))
    independent, rows, longest = next(_findings(coarse.graph, cells))
    if independent or longest > MAX_PROOF_VARIABLES:
        return None
    route = coarse.route(rows[0], MAX_PROOF_VARIABLES)
    return route._replace(sites=shifted(grid, route.sites, cuts))


def _findings(graph: Graph, statements: NumberedStatements) -> Iterator[tuple[bool, list[Indices], int]]:
    """Yield each verdict, with the rows that `_prove` wrote and the length of the longest before they were cut."""
    adjacency, sets, surveyed = graph.adjacency, statements.sets, len(graph) <= MAX_SURVEYED_VARIABLES
    adjacency.check_numbers(sets.items)
    ball, lowest = Ball.on(adjacency), horizon_of(adjacency, adjacency.selected, 0)
    found, spare = np.empty((3, len(graph)), np.int32), np.empty(5 * len(graph), np.int32)
    for number in range(len(statements)):
        independent, *sizes = _prove(adjacency, ball, sets.items, sets.starts, number, lowest, surveyed, found, spare)
        yield independent, [found[row, : min(size, MAX_PROOF_VARIABLES)] for row, size in enumerate(sizes)], max(sizes)


def _directed_path(graph: Graph, statement: Statement, rows: list[Indices], length: int) -> OpenPath:
    route, arrowheads, opened_by = rows
    variables, names, rank = graph.variables.named(route), graph.variables.names, graph.adjacency.rank[route]
    inner = arrowheads[1 : length - 1].tolist()
    junctions = [JUNCTIONS[heads] for heads in inner]
    openers = {variables[at]: names[opened_by[at]] for at, heads in enumerate(inner, 1) if heads == 2}
    return OpenPath(statement, variables, length, (rank[:-1] < rank[1:]).tolist(), junctions, openers)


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
    if surveyed:
        horizon = EVERYWHERE
    else:
        horizon = horizon_of(adjacency, members[starts[3 * statement] : starts[3 * statement + 3]], lowest)
    meeting = search(adjacency, ball, horizon)
    if meeting == APART:
        roll(adjacency, ball, X, horizon, UNLIMITED)
        joined = 0
        if surveyed:
            joined = _join(adjacency, ball, members[starts[3 * statement + 1] : starts[3 * statement + 2]], spare)
        sizes = _blocks(adjacency, ball, surveyed, found)
        for variable in spare[:joined]:
            ball.marks[variable] &= ~JOINED
    else:
        length = _open_path(adjacency, ball, meeting, found, spare)
        sizes = length, length, length
    clear(ball, members, starts, statement)
    return meeting == APART, sizes[0], sizes[1], sizes[2]


@kernel(_nrt=False, no_cpython_wrapper=True)
def _open_walk(ball: Ball, meeting: int, walk: Indices) -> int:
    """Write the route of x's ball to the meeting, and that of y's ball from there back to y. Return the length."""
    length = 0
    for end in range(2):
        came_up = ball.marks[meeting] & (X_UP << 2 * end) and not ball.marks[meeting] & GIVEN
        last_visit = 2 * meeting + (UP if came_up else DOWN)
        at = ball.tails[end] - 1
        while ball.visits[end, at] != last_visit:
            at -= 1
        if end == Y:
            at = ball.origins[end, at]  # The meeting is written already.
        while at >= 0:
            walk[length] = ball.visits[end, at] >> 1
            length += 1
            at = ball.origins[end, at]
        if end == X:
            for at in range(length // 2):
                walk[at], walk[length - 1 - at] = walk[length - 1 - at], walk[at]
    return length


@kernel(_nrt=False, no_cpython_wrapper=True)
def _open_path(adjacency: Adjacency, ball: Ball, meeting: int, found: Indices, spare: Indices) -> int:
    """Write the path's variables, the arrowheads at each, and what opens each; return its length.

    The two balls' routes make an open walk, which goes down to a given variable and back where a collider is opened
    from below. Cutting out its loops leaves an open path.
    """
    last_seen, walk = spare[: len(ball.marks)], spare[len(ball.marks) :]
    length = _open_walk(ball, meeting, walk)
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
        if mark & GIVEN:
            starts, others = adjacency.child_starts, adjacency.children
        else:
            starts, others = adjacency.parent_starts, adjacency.parents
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
