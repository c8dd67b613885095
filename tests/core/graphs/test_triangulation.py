import itertools

import networkx as nx
import pytest

from sepset_core.graphs import UndirectedGraph
from sepset_core.graphs.triangulation import triangulate


@pytest.mark.parametrize("seed", range(30))
def test_parents_are_joined_and_only_a_graph_that_is_not_chordal_gains_edges(seed):
    graph = UndirectedGraph.from_edges(nx.relabel_nodes(nx.gnm_random_graph(9, 7 + seed, seed), str).edges)
    before = nx.Graph(graph.edges.tolist())
    families, cycle = triangulate(graph)
    directed = nx.DiGraph((parent, family[-1]) for family in families for parent in family[:-1])
    after = directed.to_undirected()
    assert nx.is_directed_acyclic_graph(directed) and all(after.has_edge(*edge) for edge in before.edges)
    assert all(after.has_edge(*pair) for family in families for pair in itertools.combinations(family, 2))
    assert nx.is_chordal(before) == (after.size() == before.size()) == (not cycle)
