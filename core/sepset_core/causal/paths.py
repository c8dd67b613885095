"""The edges that lie on causal and on biasing paths."""

from collections.abc import Hashable

import numpy as np

from sepset_core.arrays import Flags, Indices
from sepset_core.causal.query import CausalQuery
from sepset_core.graphs import ancestors

MAX_TRACED_EDGES = 20_000
"""Among the ancestors of a question. `biasing_edges` takes a second or two at this size."""

_X, _Y, _BOTH = "x", "y", "both"


def causal_edges(query: CausalQuery) -> Flags:
    """Flag each of the graph's edges that is on a causal path."""
    tails, heads = query.dag.edges.T
    starts = query.dag.flags(query.exposures)
    if not query.direct:
        starts |= query.on_causal_paths
    return np.asarray(starts[tails] & query.on_causal_paths[heads])


def biasing_edges(query: CausalQuery, given: Indices) -> Flags | None:
    """Flag each other edge that is on an open path from the exposures to the outcomes. None if there are too many.

    Among the ancestors of the given, an open path may take an edge either way; elsewhere it only goes down. So it is
    two disjoint routes from one *fork*, to an exposure and to an outcome, and a fork is a variable from which no one
    variable lies on every route. Of the edges below forks, those on a path are the ones that share a cycle with an
    extra edge from the exposures to the outcomes.
    """
    import networkx as nx  # It is slow to import, and only pictures need this.

    dag, conditioned = query.dag, np.concatenate([given, query.dag.selected])
    tails, heads = dag.edges.T
    relevant = (
        ancestors(dag.adjacency, np.concatenate([query.ends, conditioned]))[heads] & ~dag.flags(conditioned)[tails]
    )
    if relevant.sum() > MAX_TRACED_EDGES:
        return None
    either_way = ancestors(dag.adjacency, conditioned)
    sides = dict.fromkeys(query.exposures.tolist(), _X) | dict.fromkeys(query.outcomes.tolist(), _Y)
    routes = nx.DiGraph([(_X, _BOTH), (_Y, _BOTH)])
    for place in np.flatnonzero(relevant).tolist():
        # A path stops at an exposure or an outcome, so each of their edges gets an end of its own.
        ends: list[Hashable] = []
        for variable in dag.edges[place].tolist():
            ends.append((variable, place) if variable in sides else variable)
            if variable in sides:
                routes.add_edge(ends[-1], sides[variable])
        routes.add_edge(*ends, place=place)
        if either_way[heads[place]]:
            routes.add_edge(*reversed(ends), place=place)
    bottlenecks = nx.immediate_dominators(routes.reverse(copy=False), _BOTH)
    forks = [node for node, bottleneck in bottlenecks.items() if bottleneck == _BOTH]
    below = {node for layer in nx.bfs_layers(routes, forks) for node in layer if node in bottlenecks}
    undirected, found = nx.Graph(routes.subgraph(below | {_BOTH})), np.zeros(len(tails), np.bool_)
    for block in nx.biconnected_components(undirected):
        if _BOTH in block:
            found[[place for *_, place in undirected.subgraph(block).edges(data="place") if place is not None]] = True
    return found & ~causal_edges(query)
