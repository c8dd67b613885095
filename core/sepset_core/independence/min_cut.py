"""The cheapest separator, as a minimum cut of the moral graph of the ancestors (Acid and de Campos 1996)."""

from collections.abc import Mapping

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, grouped
from sepset_core.costs import Cost
from sepset_core.errors import InvalidRequest
from sepset_core.graphs import Graph
from sepset_core.independence.separators import CANDIDATE, OUTSIDE, REQUIRED, SeparatorProblem, SeparatorSearch
from sepset_core.kernels.compiler import kernel
from sepset_core.progress import UNWATCHED, Progress

_SOURCE, _SINK = 0, 1
_FLOW_SECONDS_PER_EDGE = 3e-7
_FLOW_BYTES_PER_EDGE = 200


def costs_by_number(graph: Graph, stated: Mapping[str, float]) -> Floats:
    """Return what it costs to observe each variable: 1 unless it is stated."""
    costs = np.ones(len(graph))
    costs[graph.variables.indices(stated)] = list(stated.values())
    return costs


def cheapest_cut_cost(problem: SeparatorProblem) -> Cost:
    edges = problem.graph.adjacency.steps
    return problem.minimal_cost() + Cost(edges * _FLOW_SECONDS_PER_EDGE, edges * _FLOW_BYTES_PER_EDGE)


def cheapest_cut(problem: SeparatorProblem, costs: Floats, progress: Progress = UNWATCHED) -> Indices | None:
    """Return a minimal separator with the least sum of `costs`, or None if there is no separator.

    Dinic's algorithm finds the greatest flow from x to y, and the cut is where that flow leaves no room.
    """
    if not (np.isfinite(costs) & (costs >= 0)).all():
        raise InvalidRequest("The cost of observing a variable must be finite, and not negative.")
    if problem.minimal() is None:
        return None
    roles = problem.search.roles(problem.x, problem.y, problem.required)
    tails, heads, capacities = _network(problem, roles, costs)
    nodes = 2 + 3 * len(roles)
    # Arcs 2i and 2i + 1 are each other's reverse.
    leaving = grouped(np.stack([tails, heads], axis=1).ravel(), np.arange(2 * len(tails), dtype=np.int32), nodes)
    ends, room = np.stack([heads, tails], axis=1).ravel(), np.stack([capacities, np.zeros(len(tails))], axis=1).ravel()
    levels, stack, cursors = np.empty(nodes, np.int32), np.empty(nodes, np.int32), np.empty(nodes, np.int64)
    while _level(leaving.starts, leaving.items, ends, room, levels, stack):
        _saturate(leaving.starts, leaving.items, ends, room, levels, stack, cursors)
        progress.tick()
    entered, left, _ = (levels[2:] >= 0).reshape(3, -1)
    # A cut may hold variables that cost nothing and are not needed.
    cut = (roles == CANDIDATE) & entered & ~left
    found = SeparatorSearch(problem.graph.adjacency, cut).nearest(problem.x, problem.y, problem.required)
    assert found is not None
    return problem.completed(found)


def _network(problem: SeparatorProblem, roles: Indices, costs: Floats) -> tuple[Indices, Indices, Floats]:
    """Each variable is an arc of its cost from an entry to an exit. A hub joins it and its parents to each other."""
    count, parents = len(roles), problem.graph.adjacency.up
    entry, exit_, hub = 2, 2 + count, 2 + 2 * count
    inside = roles != OUTSIDE
    free = np.flatnonzero(inside & (roles != REQUIRED))
    members, families = parents.items[inside[parents.owners]], parents.owners[inside[parents.owners]]
    arcs = [(entry + free, exit_ + free), (np.full(len(problem.x), _SOURCE), entry + problem.x)]
    arcs.append((exit_ + problem.y, np.full(len(problem.y), _SINK)))
    if problem.graph.directed:
        members, families = np.concatenate([members, free]), np.concatenate([families, free])
        arcs += [(exit_ + members, hub + families), (hub + families, entry + members)]
    else:
        arcs.append((exit_ + members, entry + families))
    tails, heads = (np.concatenate(column).astype(np.int32) for column in zip(*arcs, strict=True))
    capacities = np.full(len(tails), np.inf)
    capacities[: len(free)] = np.where(roles[free] == CANDIDATE, costs[free], np.inf)
    return tails, heads, capacities


@kernel(_nrt=False)
def _level(starts: Integers, leaving: Indices, ends: Indices, room: Floats, levels: Indices, queue: Indices) -> bool:
    """Number the nodes by their distance from the source along arcs with room, and say whether the sink is one."""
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
                if room[path[at]] < room[path[narrowest]]:
                    narrowest = at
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
