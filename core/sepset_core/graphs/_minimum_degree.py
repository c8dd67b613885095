"""An elimination order by approximate minimum degree (Amestoy, Davis and Duff 1996), on a quotient graph.

The junction tree's search adds every edge of the fill, which suits cliques of tens of variables. Gaussian cliques may
have thousands, so here a clique stays one *element*: at first each factor's scope, and then what each elimination
leaves. An element lives until a later one absorbs it, and holds no eliminated variable while it does.
"""

import math
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Ragged, grouped
from sepset_core.kernels.compiler import accessor, inlined, nonallocating

_NONE, _NO_ROOM, _GAVE_UP = -1, -1, -2
_MOST_VISITS, _MOST_VISITS_PER_ITEM, _MOST_ROOM = 500_000_000, 100, 40_000_000


class Elimination(NamedTuple):
    """Steps that each eliminate some variables. The last takes whatever is left, which may be nothing.

    `steps` has each variable's step, and `separators` the later variables that each step involves. `homes` has the
    step that absorbs each factor, and then the one that absorbs each step but the last.
    """

    steps: Indices
    separators: Ragged[np.int32]
    homes: Indices


class _Elements(NamedTuple):
    """`outside` counts an element's members that are not in the step at which it was last `seen`."""

    starts: Integers
    members: Indices
    homes: Indices
    seen: Indices
    outside: Indices


class _Vertices(NamedTuple):
    """Vertex `v` is in the first `counts[v]` of `elements[starts[v]:]`. A `hub` waits for the last step."""

    starts: Integers
    elements: Indices
    counts: Integers
    hub: Flags
    seen: Indices
    degrees: Integers
    steps: Indices


class _Buckets(NamedTuple):
    """A circular list of the vertices of each degree `d`, whose head is the place `d` after the last vertex."""

    before: Indices
    after: Indices


def minimum_degree(scopes: Ragged[np.int32], count: int) -> Elimination | None:
    """Eliminate `count` variables that share these scopes. Returns None if the cliques grow beyond all use."""
    incidence, factors = grouped(scopes.items, scopes.owners, count), len(scopes)
    # Keeping the degree of a variable with very many neighbours up to date would take quadratic time.
    hub = incidence.lengths > max(64, 3 * math.sqrt(count))
    degrees = np.bincount(scopes.items, scopes.lengths[scopes.owners] - 1, count).astype(np.int64)
    most_visits, room = _MOST_VISITS + _MOST_VISITS_PER_ITEM * len(scopes.items), 4 * len(scopes.items) + count
    while True:
        starts = np.concatenate([scopes.starts, np.zeros(count + 1, np.int64)])
        members = np.concatenate([scopes.items, np.empty(room, np.int32)])
        elements = _Elements(starts, members, *np.full((3, factors + count), _NONE, np.int32))
        seen, steps = np.full((2, count), _NONE, np.int32)
        vertices = _Vertices(
            incidence.starts, incidence.items.copy(), incidence.lengths, hub, seen, degrees.copy(), steps
        )
        buckets = _Buckets(np.arange(2 * count, dtype=np.int32), np.arange(2 * count, dtype=np.int32))
        last = _eliminate(elements, vertices, buckets, factors, most_visits)
        if last >= 0:
            break
        if last == _GAVE_UP or room > _MOST_ROOM:
            return None
        room *= 4
    homes, ends = elements.homes[: factors + last], starts[factors : factors + last + 1]
    homes[homes == _NONE], steps[steps == _NONE] = last, last
    return Elimination(steps, Ragged(np.append(ends, ends[-1]) - ends[0], members[ends[0] : ends[-1]]), homes)


@nonallocating
def _eliminate(elements: _Elements, vertices: _Vertices, buckets: _Buckets, factors: int, most_visits: int) -> int:
    """Return the number of steps that eliminate all but the hubs, or `_NO_ROOM` or `_GAVE_UP`."""
    count, members = len(vertices.steps), elements.members
    for vertex in range(count):
        if not vertices.hub[vertex]:
            _insert(buckets, vertex, vertices.degrees[vertex])
    step = least = visits = 0
    while least < count:
        pivot = buckets.after[count + least]
        if pivot >= count:
            least += 1
            continue
        start = kept = elements.starts[factors + step]
        if start + count > len(members):
            return _NO_ROOM
        if visits > most_visits:
            return _GAVE_UP
        _remove(buckets, pivot)
        neighbors = members[start : _gather(elements, vertices, pivot, step, start)]
        visits += _count_outside(elements, vertices, neighbors, step)
        for vertex in neighbors:
            if not vertices.hub[vertex]:
                _remove(buckets, vertex)
                _update(elements, vertices, vertex, step, factors + step)
            if vertices.steps[vertex] == _NONE:
                members[kept] = vertex
                kept += 1
        for vertex in members[start:kept]:
            if not vertices.hub[vertex]:
                degree = vertices.degrees[vertex] + kept - start - 1
                _insert(buckets, vertex, degree)
                least = min(least, degree)
        step += 1
        elements.starts[factors + step] = kept
    return step


@inlined
def _gather(elements: _Elements, vertices: _Vertices, pivot: int, step: int, end: int) -> int:
    """Absorb the pivot's elements, and list its neighbours among the members from `end` on. Returns their end."""
    vertices.steps[pivot] = vertices.seen[pivot] = step
    for element in _elements_of(vertices, pivot):
        elements.homes[element] = step
        for vertex in elements.members[elements.starts[element] : elements.starts[element + 1]]:
            if vertices.seen[vertex] != step:
                vertices.seen[vertex], elements.members[end] = step, vertex
                end += 1
    return end


@inlined
def _count_outside(elements: _Elements, vertices: _Vertices, neighbors: Indices, step: int) -> int:
    """Set `outside` for the elements of the pivot's neighbours. Returns the work done."""
    visits = 0
    for vertex in neighbors:
        if vertices.hub[vertex]:
            continue
        visits += vertices.counts[vertex]
        for element in _elements_of(vertices, vertex):
            if elements.seen[element] != step:
                elements.seen[element] = step
                elements.outside[element] = elements.starts[element + 1] - elements.starts[element]
            elements.outside[element] -= 1
    return visits


@inlined
def _update(elements: _Elements, vertices: _Vertices, vertex: int, step: int, new: int) -> None:
    """Put a neighbour in the `new` element, and bound its degree outside it. With none, it goes in this step too."""
    first, count, degree = vertices.starts[vertex], 0, 0
    for element in _elements_of(vertices, vertex):
        if elements.homes[element] != _NONE:
            continue
        if elements.outside[element]:
            vertices.elements[first + count] = element
            count += 1
            degree += elements.outside[element]
        else:
            elements.homes[element] = step
    vertices.elements[first + count], vertices.counts[vertex], vertices.degrees[vertex] = new, count + 1, degree
    if not count:
        vertices.steps[vertex] = step


@accessor
def _elements_of(vertices: _Vertices, vertex: int) -> Indices:
    return vertices.elements[vertices.starts[vertex] : vertices.starts[vertex] + vertices.counts[vertex]]


@inlined
def _insert(buckets: _Buckets, vertex: int, degree: int) -> None:
    count = len(buckets.after) // 2
    head = count + min(degree, count - 1)
    buckets.before[vertex], buckets.after[vertex] = head, buckets.after[head]
    buckets.before[buckets.after[head]] = vertex
    buckets.after[head] = vertex


@inlined
def _remove(buckets: _Buckets, vertex: int) -> None:
    buckets.after[buckets.before[vertex]] = buckets.after[vertex]
    buckets.before[buckets.after[vertex]] = buckets.before[vertex]
