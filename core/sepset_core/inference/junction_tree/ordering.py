"""Elimination orders by greedy weighted min-fill, with every score kept up to date as edges come and go."""

import math
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.inference.junction_tree.network import Network
from sepset_core.kernels.compiler import kernel

MAX_CLIQUE_BITS = 64
# A graph that takes this many visits is dense, and no order of it would fit.
_MAX_VISITS, _MAX_VISITS_PER_EDGE = 100_000_000, 40
_OUT_OF_ROOM = -1.0
_VERTEX = np.dtype(
    [
        *[(name, np.float64) for name in ("weight", "bits", "noise", "around", "fill", "clique_bits")],
        *[(name, np.int32) for name in ("head", "degree")],
        *[(name, np.bool_) for name in ("stays", "gone", "touched", "reached")],
    ],
    align=True,
)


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
    scopes = network.scopes
    room = len(scopes.items) + min(7 * len(scopes.items), 100_000)
    order = np.empty(np.count_nonzero(network.sizes > 1), np.int32)
    while True:
        vertices = np.zeros(len(weights), _VERTEX)
        links, keys = np.empty((2 * room + 1, 2), np.int32), np.zeros(1 << (2 * room).bit_length(), np.int64)
        leaves = 1 << len(weights).bit_length()
        scores, winners, lists = np.empty(2 * leaves), np.empty(2 * leaves, np.int32), np.empty((2, leaves), np.int32)
        _describe(network.sizes, weights, noise, network.query.joint, vertices, scores)
        count, entries, widest, visits = _eliminate(
            scopes.starts, scopes.items, vertices, links, keys, scores, winners, lists, sweep, float(ceiling), order
        )
        if entries != _OUT_OF_ROOM:
            return Order(order[:count], entries, widest, visits)
        room *= 3


@kernel
def _describe(sizes: Integers, weights: Floats, noise: Floats, joint: Indices, vertices: Any, scores: Floats) -> None:
    for variable in range(len(sizes)):
        vertex = vertices[variable]
        vertex.weight, vertex.noise = weights[variable], noise[variable]
        vertex.bits = vertex.clique_bits = math.log2(sizes[variable])
    for at in range(len(joint)):
        vertices[joint[at]].stays = True
    for at in range(len(scores)):
        scores[at] = math.inf


@kernel(inline="always")
def _slot(keys: Integers, first: int, second: int) -> tuple[int, int]:
    """Return the key of an edge, and the place in the hash table where it is or belongs."""
    key = (np.int64(min(first, second)) << 32) + max(first, second)
    slot = (key * 0x2545F4914F6CDD1D >> 32) & (len(keys) - 1)
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & (len(keys) - 1)
    return int(key), int(slot)


@kernel
def _eliminate(
    starts: Integers,
    members: Indices,
    vertices: Any,
    links: Indices,
    keys: Integers,
    scores: Floats,
    winners: Indices,
    lists: Indices,
    sweep: bool,
    ceiling: float,
    order: Indices,
) -> tuple[int, float, int, int]:
    """The first turns join up each leaf's scope, and each later one the neighbours of the variable that it eliminates.

    `links` holds linked lists of (neighbour, next), and `scores` and `winners` a tournament tree over the variables.
    """
    clique, touched, leaves, bottom = lists[0], lists[1], len(starts) - 1, len(scores) // 2
    count = widest = visits = touches = 0
    entries, linked = 0.0, 1
    for turn in range(leaves + len(order)):
        size, chosen = 0, -1
        if turn < leaves:
            for at in range(starts[turn], starts[turn + 1]):
                clique[size] = members[at]
                size += 1
        else:
            for at in range(touches):
                vertex = vertices[touched[at]]
                vertex.touched = False
                score = (vertex.fill + vertex.clique_bits / 128) * vertex.noise
                if sweep and vertex.fill > 0 and not vertex.reached:
                    score *= 1e9
                node = bottom + touched[at]
                scores[node], winners[node] = math.inf if vertex.gone or vertex.stays else score, touched[at]
                while node > 1:
                    node >>= 1
                    better = 2 * node + (scores[2 * node + 1] < scores[2 * node])
                    scores[node], winners[node] = scores[better], winners[better]
            visits += 8 * touches
            touches = 0
            if scores[1] == math.inf:
                break
            chosen = order[count] = winners[1]
            count += 1
            if vertices[chosen].clique_bits > ceiling:
                return count, math.inf, widest, visits
            entries += 2.0 ** vertices[chosen].clique_bits
            link = vertices[chosen].head
            while link:
                if not vertices[links[link, 0]].gone:
                    clique[size] = links[link, 0]
                    vertices[clique[size]].reached |= vertices[chosen].fill > 0
                    size += 1
                link = links[link, 1]
        widest = max(widest, size + 1)

        for at in range(size):
            if not vertices[clique[at]].touched:
                vertices[clique[at]].touched, touched[touches] = True, clique[at]
                touches += 1
            visits += at
            for before in range(at):
                first, second = clique[at], clique[before]
                key, slot = _slot(keys, first, second)
                if keys[slot]:
                    continue
                if linked + 2 > len(links):
                    return count, _OUT_OF_ROOM, widest, visits
                if visits > _MAX_VISITS + _MAX_VISITS_PER_EDGE * len(members):
                    return count, math.inf, widest, visits
                if vertices[first].degree > vertices[second].degree:
                    first, second = second, first
                one, other = vertices[first], vertices[second]
                shared, previous, link = 0.0, 0, one.head
                while link:
                    neighbor = links[link, 0]
                    vertex = vertices[neighbor]
                    if vertex.gone and previous:
                        links[previous, 1] = links[link, 1]
                    else:
                        previous = link
                    if not vertex.gone and keys[_slot(keys, neighbor, second)[1]]:
                        shared += vertex.weight
                        vertex.fill -= one.weight * other.weight
                        if not vertex.touched:
                            vertex.touched, touched[touches] = True, neighbor
                            touches += 1
                    link = links[link, 1]
                visits += one.degree
                keys[slot] = key
                for _ in range(2):
                    one, other = vertices[first], vertices[second]
                    one.fill += other.weight * (one.around - shared)
                    one.around += other.weight
                    one.clique_bits += other.bits
                    one.degree += 1
                    links[linked, 0], links[linked, 1], one.head = second, one.head, linked
                    linked += 1
                    first, second = second, first

        if chosen >= 0:
            leaving = vertices[chosen]
            leaving.gone = True
            if not leaving.touched:
                touched[touches] = chosen
                touches += 1
            for at in range(size):
                vertex = vertices[clique[at]]
                vertex.fill -= leaving.weight * (vertex.around - leaving.weight - leaving.around + vertex.weight)
                vertex.around -= leaving.weight
                vertex.clique_bits -= leaving.bits
                vertex.degree -= 1
    return count, entries, widest, visits
