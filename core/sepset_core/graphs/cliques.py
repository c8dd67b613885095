"""The sets of variables that a graph's distributions are a product over: its families, or its maximal cliques."""

from itertools import pairwise

import networkx as nx
import numpy as np

from sepset_core.arrays import Ragged
from sepset_core.errors import TooLarge
from sepset_core.graphs.graph import Graph
from sepset_core.progress import UNWATCHED, Progress

Scope = tuple[int, ...]
"""The variables of a factor, by number."""

MAX_CLIQUE_MEMBERS = 20_000_000


def as_scopes(rows: Ragged[np.int32]) -> list[Scope]:
    items = rows.items.tolist()
    return [tuple(items[start:stop]) for start, stop in pairwise(rows.starts.tolist())]


def neighbor_sets(graph: Graph) -> list[set[int]]:
    """Return the neighbours of each variable of an undirected graph."""
    return list(map(set, as_scopes(graph.adjacency.up)))


def families(graph: Graph) -> list[Scope]:
    """Return, for each variable of a directed graph, its parents and then itself.

    >>> from sepset_core.graphs import Dag
    >>> families(Dag.from_edges([("rain", "wet"), ("hose", "wet")]))
    [(0,), (0, 2, 1), (2,)]
    """
    return [(*parents, child) for child, parents in enumerate(as_scopes(graph.adjacency.up))]


def maximal_cliques(graph: Graph, progress: Progress = UNWATCHED) -> list[Scope]:
    """Return the sets of an undirected graph's variables that are all joined and lie in no larger such set, sorted.

    An edge that is in no triangle is such a set, and in a large graph most edges are. The rest go to networkx's
    Bron-Kerbosch search. Their cliques can be exponentially many, and too many raise `TooLarge`.

    >>> from sepset_core.graphs import UndirectedGraph
    >>> maximal_cliques(UndirectedGraph.from_edges([("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")]))
    [(0, 1, 2), (2, 3)]
    """
    neighbors = neighbor_sets(graph)
    cliques: list[Scope] = [(variable,) for variable, joined in enumerate(neighbors) if not joined]
    triangles = nx.Graph()
    for first, second in zip(*graph.edges.T.tolist(), strict=True):
        if neighbors[first].isdisjoint(neighbors[second]):
            cliques.append((first, second))
        else:
            triangles.add_edge(first, second)
    members = 0
    for clique in nx.find_cliques(triangles):
        cliques.append(tuple(sorted(clique)))
        members += len(clique)
        if members > MAX_CLIQUE_MEMBERS:
            raise TooLarge(
                f"The graph has more than {len(cliques):,} maximal cliques, with over {MAX_CLIQUE_MEMBERS:,} members; "
                "give the model as a factor_graph, which names its own factors."
            )
        progress.tick()
    return sorted(cliques)
