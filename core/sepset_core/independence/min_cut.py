"""The cheapest separator, as a minimum cut of the moral graph of the ancestors (Acid and de Campos 1996)."""

from collections.abc import Callable

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, grouped
from sepset_core.independence.separators import CANDIDATE, OUTSIDE, REQUIRED, Question, SeparatorSearch
from sepset_core.kernels.compiler import kernel

_SOURCE, _SINK = 0, 1


def cheapest_separator(question: Question, costs: Floats, tick: Callable[[], None] = lambda: None) -> list[str] | None:
    """Return a minimal separator with the least sum of `costs`, which are finite and not negative; None if none is.

    Dinic's algorithm finds the cut. `tick` is called after each of its phases.
    """
    if question.minimal() is None:
        return None
    roles = question.search.roles(question.x, question.y, question.required)
    tails, heads, capacities = _network(question, roles, costs)
    nodes = 2 + 3 * len(roles)
    # Adjacency 2i and 2i + 1 are each other's reverse.
    leaving = grouped(np.stack([tails, heads], axis=1).ravel(), np.arange(2 * len(tails), dtype=np.int32), nodes)
    ends, room = np.stack([heads, tails], axis=1).ravel(), np.stack([capacities, np.zeros(len(tails))], axis=1).ravel()
    levels, stack, cursors = np.empty(nodes, np.int32), np.empty(nodes, np.int32), np.empty(nodes, np.int64)
    while _level(leaving.starts, leaving.items, ends, room, levels, stack):
        _saturate(leaving.starts, leaving.items, ends, room, levels, stack, cursors)
        tick()
    entered, left, _ = (levels[2:] >= 0).reshape(3, -1)
    # A cut may hold variables that cost nothing and are not needed.
    cut = (roles == CANDIDATE) & entered & ~left
    found = SeparatorSearch(question.adjacency, cut).nearest(question.x, question.y, question.required)
    assert found is not None
    return question.named(found)


def _network(question: Question, roles: Indices, costs: Floats) -> tuple[Indices, Indices, Floats]:
    """Each variable is an arc of its cost from an entry to an exit. A hub joins it and its parents to each other."""
    count, parents = len(roles), question.adjacency.up
    entry, exit_, hub = 2, 2 + count, 2 + 2 * count
    inside = roles != OUTSIDE
    free = np.flatnonzero(inside & (roles != REQUIRED))
    members, families = parents.items[inside[parents.owners]], parents.owners[inside[parents.owners]]
    adjacency = [(entry + free, exit_ + free), (np.full(len(question.x), _SOURCE), entry + question.x)]
    adjacency.append((exit_ + question.y, np.full(len(question.y), _SINK)))
    if question.adjacency.children.size:
        members, families = np.concatenate([members, free]), np.concatenate([families, free])
        adjacency += [(exit_ + members, hub + families), (hub + families, entry + members)]
    else:
        adjacency.append((exit_ + members, entry + families))
    tails, heads = (np.concatenate(column).astype(np.int32) for column in zip(*adjacency, strict=True))
    capacities = np.full(len(tails), np.inf)
    capacities[: len(free)] = np.where(roles[free] == CANDIDATE, costs[free], np.inf)
    return tails, heads, capacities


@kernel(_nrt=False)
def _level(starts: Integers, leaving: Indices, ends: Indices, room: Floats, levels: Indices, queue: Indices) -> bool:
    """Number the nodes by their distance from the source along adjacency with room, and say whether the sink is one."""
    for node in range(len(levels)):
        levels[node] = -1
    levels[_SOURCE], queue[0] = 0, _SOURCE
    head, tail = 0, 1
    while head < tail and levels[_SINK] < 0:
        node = queue[head]
        head += 1
        for arc in leaving[starts[node] : starts[node + 1]]:
            if room[arc] > 0 and levels[ends[arc]] < 0:
                levels[ends[arc]], queue[tail] = levels[node] + 1, ends[arc]
                tail += 1
    return bool(levels[_SINK] >= 0)


@kernel(_nrt=False)
def _saturate(
    starts: Integers, leaving: Indices, ends: Indices, room: Floats, levels: Indices, path: Indices, cursors: Integers
) -> None:
    """Fill every shortest path. The narrowest arc of each is left with exactly no room, so rounding cannot stall it."""
    for node in range(len(cursors)):
        cursors[node] = starts[node]
    depth = 0
    while depth >= 0:
        node = ends[path[depth - 1]] if depth else _SOURCE
        if node == _SINK:
            narrowest = 0
            for at in range(depth):
                narrowest = at if room[path[at]] < room[path[narrowest]] else narrowest
            flow = room[path[narrowest]]
            for arc in path[:depth]:
                room[arc] -= flow
                room[arc ^ 1] += flow
            depth = narrowest
        elif cursors[node] == starts[node + 1]:
            levels[node] = -1
            depth -= 1
        elif room[leaving[cursors[node]]] > 0 and levels[ends[leaving[cursors[node]]]] == depth + 1:
            path[depth] = leaving[cursors[node]]
            depth += 1
        else:
            cursors[node] += 1
