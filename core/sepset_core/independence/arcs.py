"""Any model's graph in the one form that the kernels walk."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from sepset_core.arrays import Indices, Integers, Ragged
from sepset_core.models import Model
from sepset_core.models.graph import Dag


class Arcs(NamedTuple):
    """In an undirected graph every neighbour counts as a parent, and nothing has children.

    There is then no head-to-head junction, so d-separation is plain separation and one algorithm serves both.
    `rank` rises along every directed edge, and `selected` lists the variables that are always given.
    """

    parent_starts: Integers
    parents: Indices
    child_starts: Integers
    children: Indices
    rank: Indices
    selected: Indices

    @property
    def up(self) -> Ragged[np.int32]:
        return Ragged(self.parent_starts, self.parents)

    @property
    def down(self) -> Ragged[np.int32]:
        return Ragged(self.child_starts, self.children)

    @property
    def steps(self) -> int:
        """The most that one traversal looks at."""
        return len(self.rank) + len(self.parents) + len(self.children)


_known: WeakKeyDictionary[Model, Arcs] = WeakKeyDictionary()


def arcs_of(model: Model) -> Arcs:
    if (arcs := _known.get(model)) is None:
        graph = model.graph
        rank = np.zeros(len(graph), np.int32)
        if isinstance(graph, Dag):
            up, down = graph.parents, graph.children
            rank[graph.order] = np.arange(len(graph))
        else:
            up, down = graph.neighbors, Ragged(np.zeros(len(graph) + 1, np.int64), np.empty(0, np.int32))
        selected = np.flatnonzero(model.variables.selected).astype(np.int32)
        arcs = _known[model] = Arcs(up.starts, up.items, down.starts, down.items, rank, selected)
    return arcs
