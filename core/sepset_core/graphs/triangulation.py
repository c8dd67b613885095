"""Directing an undirected graph without colliders, which takes a chord in every cycle."""

import heapq
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import networkx as nx

from sepset_core.errors import TooLarge
from sepset_core.graphs.cliques import Scope, tuples
from sepset_core.graphs.graph import UndirectedGraph

MAX_EDGES = 3_000_000


class Triangulation(NamedTuple):
    """`families` has each variable, last, after its parents; children come first. `cycle` has no chord."""

    families: list[Scope]
    cycle: list[int]


def triangulated(graph: UndirectedGraph, tick: Callable[[], None]) -> Triangulation:
    """Eliminate a variable whose neighbours are all joined, as in a chordal graph, or else one with the fewest."""
    around = dict(enumerate(map(set, tuples(graph.neighbors))))
    # Later variables go first, so that where there is a choice the arrows follow the model's order.
    queue = [(False, len(neighbors), -variable) for variable, neighbors in around.items()]
    heapq.heapify(queue)
    found, edges = Triangulation([], []), 0
    while queue:
        needs_chords, degree, negated = heapq.heappop(queue)
        neighbors = around.get(-negated)
        if neighbors is None or degree != len(neighbors):
            continue
        if not needs_chords and not all(
            len(around[n]) >= degree and len(neighbors - around[n]) == 1 for n in neighbors
        ):
            heapq.heappush(queue, (True, degree, negated))
            continue
        if needs_chords and not found.cycle:
            found.cycle.extend(_chordless_cycle(around))
        found.families.append((*sorted(neighbors), -negated))
        del around[-negated]
        for neighbor in neighbors:
            around[neighbor] |= neighbors
            around[neighbor] -= {neighbor, -negated}
            heapq.heappush(queue, (False, len(around[neighbor]), -neighbor))
        if (edges := edges + degree) + degree**2 // 2 > MAX_EDGES:
            raise TooLarge(f"The Bayesian network would need more than {MAX_EDGES:,} edges; keep the model undirected.")
        tick()
    return found


def _chordless_cycle(around: dict[int, set[int]]) -> list[int]:
    """In a graph where no variable's neighbours are all joined, return a cycle through the last one of a search.

    After a maximum cardinality search, a path outside that variable's neighbourhood links any two of its neighbours.
    """
    visited_neighbors, queue, last = dict.fromkeys(around, 0), [(0, next(iter(around)))], -1
    while queue:
        _, variable = heapq.heappop(queue)
        if visited_neighbors.pop(variable, None) is not None:
            last = variable
            for neighbor in filter(visited_neighbors.__contains__, around[variable]):
                visited_neighbors[neighbor] += 1
                heapq.heappush(queue, (-visited_neighbors[neighbor], neighbor))
    first, second = next(pair for pair in combinations(sorted(around[last]), 2) if pair[0] not in around[pair[1]])
    outside = nx.from_dict_of_lists(around)
    outside.remove_nodes_from(around[last] - {first, second} | {last})
    return [last, *nx.shortest_path(outside, first, second)]
