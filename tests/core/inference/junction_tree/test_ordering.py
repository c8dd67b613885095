import itertools
import math

import networkx as nx
import numpy as np
import pytest

from sepset_core.inference.junction_tree.network import Query, build_network
from sepset_core.inference.junction_tree.ordering import greedy_order
from sepset_core.models import build_model
from tests.oracles.inference import markov


@pytest.mark.parametrize("seed", range(20))
def test_each_variable_had_the_least_fill_when_it_went(seed):
    graph, sizes = nx.gnm_random_graph(25, 20 + 5 * seed, seed), np.random.default_rng(seed).integers(2, 5, 25)
    model = build_model(markov(sizes, [(edge, np.ones(sizes[list(edge)])) for edge in graph.edges]))
    network = build_network(model, Query(), np.ones(len(graph.edges), bool), use_zeros=False)
    order = greedy_order(network, sizes.astype(float), np.ones(25), sweep=False, ceiling=64)

    def missing(variable):
        return [pair for pair in itertools.combinations(graph[variable], 2) if not graph.has_edge(*pair)]

    entries = 0
    for variable in order.variables.tolist():
        fills = {each: sum(sizes[one] * sizes[other] for one, other in missing(each)) for each in graph}
        assert fills[variable] == min(fills.values())
        entries += math.prod(sizes[[variable, *graph[variable]]].tolist())
        graph.add_edges_from(missing(variable))
        graph.remove_node(variable)
    assert not graph and order.entries == pytest.approx(entries)
