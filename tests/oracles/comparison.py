"""Separation in a networkx graph with latent and selected variables, beside the same graph as a model."""

import networkx as nx

from sepset_core.models import build_model
from tests.oracles.graphs import document


class Marked:
    def __init__(self, graph, latent=(), selected=()):
        self.graph, self.selected = graph, set(selected) & set(graph)
        self.observed = set(graph) - set(latent) - self.selected
        kind = "bayesian_network" if graph.is_directed() else "markov_network"
        self.model = build_model(document(graph.edges, kind, latent, self.selected, graph))

    def separated(self, x, y, given):
        given, graph = set(given) | self.selected, self.graph
        if graph.is_directed():
            return nx.is_d_separator(graph, x, y, given)
        return not nx.has_path(nx.restricted_view(graph, given, []), x, y)
