import itertools

import networkx as nx
import pytest

from sepset_core.graphs.equivalence import equivalence_class
from tests.oracles.graphs import Case


def colliders(edges):
    joined = set(map(frozenset, edges))
    return {(a, b, c) for (a, c), (b, d) in itertools.permutations(edges, 2) if c == d and {a, b} not in joined}


@pytest.mark.parametrize("seed", range(40))
def test_an_edge_is_directed_if_every_equivalent_orientation_agrees(seed):
    case = Case(seed, size=6, directed=True)
    edges = list(case.graph.edges)
    orientations = itertools.product(*([edge, edge[::-1]] for edge in edges))
    alike = [each for each in orientations if colliders(each) == colliders(edges)]
    fixed = set(edges).intersection(*(each for each in alike if nx.is_directed_acyclic_graph(nx.DiGraph(each))))
    directed, undirected = (case.model.variables.named_pairs(pairs) for pairs in equivalence_class(case.model.graph))
    assert set(map(tuple, directed)) == fixed
    assert set(map(frozenset, undirected)) == set(map(frozenset, set(edges) - fixed))
