"""The equivalence class of a directed graph."""

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Pairs, unique_pairs
from sepset_core.graphs.adjacency import Adjacency
from sepset_core.kernels.compiler import kernel
from sepset_core.models import BayesianNetwork


def equivalence_class(model: BayesianNetwork) -> tuple[Pairs, Pairs]:
    """Return the edges that point the same way in every graph with the same independences, and the others.

    Together they are the CPDAG. One pass, parents first (Chickering 1995, *A transformational characterization of
    equivalent Bayesian network structures*).
    """
    adjacency = model.graph.adjacency
    compelled = np.zeros(len(adjacency.parents), np.bool_)
    _compel(adjacency, model.graph.order, np.full(len(adjacency.rank), -1, np.int64), compelled)
    edges = np.stack([adjacency.parents, adjacency.up.owners], axis=1)
    return unique_pairs(edges[compelled]), unique_pairs(np.sort(edges[~compelled], axis=1))


@kernel(_nrt=False)
def _compel(adjacency: Adjacency, order: Indices, edge_from: Integers, compelled: Flags) -> None:
    for child in order:
        first, stop = adjacency.parent_starts[child], adjacency.parent_starts[child + 1]
        if first == stop:
            continue
        last = adjacency.parents[first]
        for edge in range(first, stop):
            edge_from[adjacency.parents[edge]] = edge
            if adjacency.rank[adjacency.parents[edge]] > adjacency.rank[last]:
                last = adjacency.parents[edge]
        shared, forced = 0, False
        for above in range(adjacency.parent_starts[last], adjacency.parent_starts[last + 1]):
            edge = edge_from[adjacency.parents[above]]
            if first <= edge < stop:
                compelled[edge], shared = compelled[above], shared + 1
            elif compelled[above]:
                forced = True  # turning the edge from `last` would make a new collider
                break
        if forced or shared < stop - first - 1:
            compelled[first:stop] = True
