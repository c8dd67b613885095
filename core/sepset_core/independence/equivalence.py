"""The equivalence class of a directed graph."""

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers
from sepset_core.compiler import kernel
from sepset_core.independence.arcs import Arcs, arcs_of
from sepset_core.models import BayesianNetwork
from sepset_core.models.graph import Pairs, unique_pairs


def equivalence_class(model: BayesianNetwork) -> tuple[Pairs, Pairs]:
    """Return the edges that point the same way in every graph with the same independences, and the others.

    Together they are the CPDAG. One pass, parents first (Chickering 1995, *A transformational characterization of
    equivalent Bayesian network structures*).
    """
    arcs = arcs_of(model)
    compelled = np.zeros(len(arcs.parents), np.bool_)
    _compel(arcs, model.graph.order, np.full(len(arcs.rank), -1, np.int64), compelled)
    edges = np.stack([arcs.parents, arcs.up.owners], axis=1)
    return unique_pairs(edges[compelled]), unique_pairs(np.sort(edges[~compelled], axis=1))


@kernel(_nrt=False)
def _compel(arcs: Arcs, order: Indices, edge_from: Integers, compelled: Flags) -> None:
    for child in order:
        first, stop = arcs.parent_starts[child], arcs.parent_starts[child + 1]
        if first == stop:
            continue
        last = arcs.parents[first]
        for edge in range(first, stop):
            edge_from[arcs.parents[edge]] = edge
            if arcs.rank[arcs.parents[edge]] > arcs.rank[last]:
                last = arcs.parents[edge]
        shared, forced = 0, False
        for above in range(arcs.parent_starts[last], arcs.parent_starts[last + 1]):
            edge = edge_from[arcs.parents[above]]
            if first <= edge < stop:
                compelled[edge], shared = compelled[above], shared + 1
            elif compelled[above]:
                forced = True  # turning the edge from `last` would make a new collider
                break
        if forced or shared < stop - first - 1:
            compelled[first:stop] = True
