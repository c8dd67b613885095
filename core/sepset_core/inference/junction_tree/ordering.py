"""Elimination orders by greedy weighted min-fill, with every score kept up to date as edges come and go."""

import math
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.inference.junction_tree.network import Network
from sepset_core.kernels.compiler import inlined, kernel, nonallocating
from sepset_core.kernels.pointers import as_int

MAX_CLIQUE_BITS = 64
# A graph that takes this many visits is dense, and no order of it would fit.
_MAX_VISITS, _MAX_VISITS_PER_EDGE = 100_000_000, 40
# Among variables of equal fill, the one with the smallest clique goes first.
_FILL_PER_CLIQUE_BIT = 1 / 128
_PENALTY_OUTSIDE_SWEEP = 1e9
_VISITS_PER_RESCORING = 8

_VERTEX = np.dtype(
    [
        ("weight", np.float64),
        ("bits", np.float64),  # log2 of its number of states
        ("noise", np.float64),
        ("around", np.float64),  # the total weight of its neighbors
        ("fill", np.float64),  # the total weight of the edges that are missing among them
        ("clique_bits", np.float64),  # its bits and theirs
        ("degree", np.int32),
        ("stays", np.bool_),  # it is in the joint table, and is never eliminated
        ("gone", np.bool_),
        ("stale", np.bool_),  # its score in the tournament is out of date
        ("reached", np.bool_),  # it borders the region that a sweep has eliminated
    ],
    align=True,
)
_LINK = np.dtype([("neighbor", np.int32), ("next", np.int32)])
_TALLY = np.dtype([(name, np.int64) for name in ("links", "stale", "visits", "most_visits")])


class _NeighborLists(NamedTuple):
    """A linked list for each vertex `v`, which starts at `links[v].next` and ends at 0. It may hold gone vertices."""

    links: Any


class _EdgeSet(NamedTuple):
    """A hash table with linear probing, whose length is a power of two. A free slot holds 0."""

    keys: Integers


class _Tournament(NamedTuple):
    """A priority queue. Node `i` has the better of nodes `2i` and `2i + 1`, and the second half are the vertices."""

    scores: Floats
    winners: Indices


class _Graph(NamedTuple):
    """The graph as elimination fills it in. `tally[0]` counts the links in use, the `stale` vertices and the work."""

    vertices: Any
    neighbors: _NeighborLists
    edges: _EdgeSet
    stale: Indices
    tally: Any


class Order(NamedTuple):
    """`entries` is the total size of the cliques, or infinite if one passed the ceiling; `visits` is the work done."""

    variables: Indices
    entries: float
    widest: int
    visits: int


def greedy_order(network: Network, weights: Floats, noise: Floats, sweep: bool, ceiling: float) -> Order:
    """Eliminate next the variable whose missing edges weigh least, an edge weighing the product of its ends' `weights`.

    `noise` multiplies each variable's score. A `sweep` grows one region outwards, which suits lattices.
    The search gives up at a clique of more than `ceiling` bits.
    """
    scopes, count = network.scopes, len(weights)
    room = len(scopes.items) + min(7 * len(scopes.items), 100_000)
    order, clique = np.empty(np.count_nonzero(network.sizes > 1), np.int32), np.empty(count, np.int32)
    nodes = 2 << count.bit_length()
    while True:
        graph, tournament = _empty_graph(count, room), _Tournament(np.empty(nodes), np.empty(nodes, np.int32))
        _describe(graph.vertices, network.sizes, weights, noise, network.query.joint)
        eliminated, entries, widest = _eliminate(
            scopes.starts, scopes.items, graph, tournament, sweep, float(ceiling), clique, order
        )
        links, _, visits, _ = graph.tally.item()
        if entries < math.inf or links < len(graph.neighbors.links):
            return Order(order[:eliminated], entries, widest, visits)
        room *= 3


def _empty_graph(vertices: int, room: int) -> _Graph:
    """Return a graph with `room` for that many edges."""
    return _Graph(
        vertices=np.zeros(vertices, _VERTEX),
        neighbors=_NeighborLists(np.zeros(vertices + 2 * room, _LINK)),
        edges=_EdgeSet(np.zeros(1 << (2 * room).bit_length(), np.int64)),
        stale=np.empty(vertices, np.int32),
        tally=np.zeros(1, _TALLY),
    )


@kernel
def _describe(vertices: Any, sizes: Integers, weights: Floats, noise: Floats, joint: Indices) -> None:
    for variable in range(len(sizes)):
        vertex = vertices[variable]
        vertex.weight, vertex.noise = weights[variable], noise[variable]
        vertex.bits = vertex.clique_bits = math.log2(sizes[variable])
    for variable in joint:
        vertices[variable].stays = True


@nonallocating
def _eliminate(
    scope_starts: Integers,
    scopes: Indices,
    graph: _Graph,
    tournament: _Tournament,
    sweep: bool,
    ceiling: float,
    clique: Indices,
    order: Indices,
) -> tuple[int, float, int]:
    """Fill in `order`. Returns how far it got, the cliques' entries (infinite if it gave up), and the widest clique."""
    tally = graph.tally[0]
    tally.links, tally.most_visits = len(graph.vertices), _MAX_VISITS + _MAX_VISITS_PER_EDGE * len(scopes)
    for node in range(len(tournament.scores)):
        tournament.scores[node] = math.inf
    entries, widest = 0.0, 0
    for leaf in range(len(scope_starts) - 1):
        scope = scopes[scope_starts[leaf] : scope_starts[leaf + 1]]
        widest = max(widest, len(scope) + 1)
        if not _join_all(graph, scope):
            return 0, math.inf, widest

    for count in range(len(order)):
        _rescore(graph, tournament, sweep)
        if tournament.scores[1] == math.inf:
            return count, entries, widest
        chosen = order[count] = tournament.winners[1]
        vertex = graph.vertices[chosen]
        if vertex.clique_bits > ceiling:
            return count + 1, math.inf, widest
        entries += 2.0**vertex.clique_bits
        neighbors = clique[: _list_neighbors(graph, chosen, clique)]
        widest = max(widest, len(neighbors) + 1)
        if vertex.fill > 0:
            for neighbor in neighbors:
                graph.vertices[neighbor].reached = True
        if not _join_all(graph, neighbors):
            return count + 1, math.inf, widest
        _remove(graph, chosen, neighbors)
    return len(order), entries, widest


@inlined
def _rescore(graph: _Graph, tournament: _Tournament, sweep: bool) -> None:
    tally = graph.tally[0]
    for variable in graph.stale[: tally.stale]:
        vertex = graph.vertices[variable]
        vertex.stale = False
        score = (vertex.fill + vertex.clique_bits * _FILL_PER_CLIQUE_BIT) * vertex.noise
        if vertex.gone or vertex.stays:
            score = math.inf
        elif sweep and vertex.fill > 0 and not vertex.reached:
            score *= _PENALTY_OUTSIDE_SWEEP
        _set_score(tournament, variable, score)
    tally.visits += _VISITS_PER_RESCORING * tally.stale
    tally.stale = 0


@inlined
def _join_all(graph: _Graph, members: Indices) -> bool:
    """Make `members` a clique. Returns false if the graph runs out of room, or of visits."""
    tally = graph.tally[0]
    for at in range(len(members)):
        _mark_stale(graph, members[at])
        tally.visits += at
        for before in range(at):
            if _has_edge(graph.edges, members[at], members[before]):
                continue
            if tally.links == len(graph.neighbors.links) or tally.visits > tally.most_visits:
                return False
            _join(graph, members[at], members[before])
    return True


@inlined
def _join(graph: _Graph, first: int, second: int) -> None:
    """Add an edge. Their common neighbors no longer miss it, and each end misses more."""
    vertices, links = graph.vertices, graph.neighbors.links
    if vertices[first].degree > vertices[second].degree:
        first, second = second, first
    edge_weight, common_weight = vertices[first].weight * vertices[second].weight, 0.0
    previous, link = first, links[first].next
    while link:
        neighbor = links[link].neighbor
        if vertices[neighbor].gone:
            links[previous].next = links[link].next
        else:
            previous = link
            if _has_edge(graph.edges, neighbor, second):
                common_weight += vertices[neighbor].weight
                vertices[neighbor].fill -= edge_weight
                _mark_stale(graph, neighbor)
        link = links[link].next
    graph.tally[0].visits += vertices[first].degree
    _add_edge(graph.edges, first, second)
    _add_neighbor(graph, first, second, common_weight)
    _add_neighbor(graph, second, first, common_weight)


@inlined
def _add_neighbor(graph: _Graph, variable: int, neighbor: int, common_weight: float) -> None:
    vertex, other = graph.vertices[variable], graph.vertices[neighbor]
    vertex.fill += other.weight * (vertex.around - common_weight)
    vertex.around += other.weight
    vertex.clique_bits += other.bits
    vertex.degree += 1
    links, link = graph.neighbors.links, graph.tally[0].links
    links[link].neighbor, links[link].next = neighbor, links[variable].next
    links[variable].next = link
    graph.tally[0].links += 1


@inlined
def _list_neighbors(graph: _Graph, variable: int, room: Indices) -> int:
    """Write a vertex's neighbors to `room`, and return their number."""
    links, count = graph.neighbors.links, 0
    link = links[variable].next
    while link:
        if not graph.vertices[links[link].neighbor].gone:
            room[count] = links[link].neighbor
            count += 1
        link = links[link].next
    return count


@inlined
def _remove(graph: _Graph, variable: int, neighbors: Indices) -> None:
    """Remove a vertex whose `neighbors` are a clique. Each of them missed its edges to their own other neighbors."""
    leaving = graph.vertices[variable]
    leaving.gone = True
    _mark_stale(graph, variable)
    for neighbor in neighbors:
        vertex = graph.vertices[neighbor]
        vertex.fill -= leaving.weight * (vertex.around - leaving.weight - leaving.around + vertex.weight)
        vertex.around -= leaving.weight
        vertex.clique_bits -= leaving.bits
        vertex.degree -= 1


@inlined
def _mark_stale(graph: _Graph, variable: int) -> None:
    if not graph.vertices[variable].stale:
        graph.vertices[variable].stale = True
        graph.stale[graph.tally[0].stale] = variable
        graph.tally[0].stale += 1


@inlined
def _set_score(tournament: _Tournament, variable: int, score: float) -> None:
    scores, winners = tournament
    node = len(scores) // 2 + variable
    scores[node], winners[node] = score, variable
    while node > 1:
        node >>= 1
        better = 2 * node + (scores[2 * node + 1] < scores[2 * node])  # No branch: it could not be predicted.
        scores[node], winners[node] = scores[better], winners[better]


@inlined
def _has_edge(edges: _EdgeSet, first: int, second: int) -> bool:
    return bool(edges.keys[_find_slot(edges, first, second)[1]])


@inlined
def _add_edge(edges: _EdgeSet, first: int, second: int) -> None:
    key, slot = _find_slot(edges, first, second)
    edges.keys[slot] = key


@inlined
def _find_slot(edges: _EdgeSet, first: int, second: int) -> tuple[int, int]:
    """Return the key of an edge, and the slot where it is or belongs."""
    keys, key = edges.keys, (as_int(min(first, second)) << 32) + max(first, second)
    slot = (key * 0x2545F4914F6CDD1D >> 32) & (len(keys) - 1)
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & (len(keys) - 1)
    return key, slot
