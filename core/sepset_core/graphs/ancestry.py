"""Ancestors and descendants."""

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Ragged
from sepset_core.graphs.adjacency import Adjacency
from sepset_core.kernels.compiler import kernel


def ancestors(adjacency: Adjacency, sources: Indices) -> Flags:
    """Flag `sources` and their ancestors; in an undirected graph, all that is connected to them. Linear time."""
    return _closure(adjacency.up, sources)


def descendants(adjacency: Adjacency, sources: Indices) -> Flags:
    """Flag `sources` and their descendants. Linear time."""
    return _closure(adjacency.down, sources)


def directed_path(adjacency: Adjacency, sources: Indices, target: int) -> Indices:
    """Return a directed path to `target`, which descends from `sources`, that has one of them only at its start."""
    below, path = descendants(adjacency, sources), np.empty(len(adjacency.rank), np.int32)
    if not below[target]:
        raise ValueError(f"Variable {target} descends from none of the sources.")
    is_source = np.zeros_like(below)
    is_source[sources], path[0] = True, target
    return path[: _climb(adjacency, below, is_source, path)][::-1]


def _closure(onwards: Ragged[np.int32], sources: Indices) -> Flags:
    reached = np.zeros(len(onwards), np.bool_)
    reached[sources] = True
    _spread(onwards.starts, onwards.items, reached, np.empty(len(onwards), np.int32))
    return reached


@kernel(_nrt=False)
def _spread(starts: Integers, onwards: Indices, reached: Flags, stack: Indices) -> None:
    height = 0
    for variable in range(len(reached)):
        if reached[variable]:
            stack[height] = variable
            height += 1
    while height:
        height -= 1
        variable = stack[height]
        for at in range(starts[variable], starts[variable + 1]):
            if not reached[onwards[at]]:
                reached[onwards[at]] = True
                stack[height] = onwards[at]
                height += 1


@kernel(_nrt=False)
def _climb(adjacency: Adjacency, below: Flags, is_source: Flags, path: Indices) -> int:
    """Go up from `path[0]` to a source, and return the path's length. The earliest parent makes for a short way."""
    length = 1
    while not is_source[path[length - 1]]:
        variable = earliest = path[length - 1]
        for parent in adjacency.parents[adjacency.parent_starts[variable] : adjacency.parent_starts[variable + 1]]:
            if below[parent] and adjacency.rank[parent] < adjacency.rank[earliest]:
                earliest = parent
        path[length] = earliest
        length += 1
    return length
