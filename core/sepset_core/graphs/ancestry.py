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
