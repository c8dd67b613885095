"""Random graphs, and slow, obvious answers about them."""

import itertools
import random

import networkx as nx

from sepset_core.models import build_model


def document(edges, kind="bayesian_network", latent=(), selected=(), isolated=()):
    """`edges` is pairs, or text such as "a>b b>c"."""
    pairs = [edge.split(">") for edge in edges.split()] if isinstance(edges, str) else [list(edge) for edge in edges]
    names = dict.fromkeys([*isolated, *itertools.chain(*pairs)])
    variables = [{"name": name, "latent": name in latent, "selected": name in selected} for name in names]
    return {"kind": kind, "variables": variables, "edges": pairs}


def subsets(items):
    items = list(items)
    return [set(chosen) for size in range(len(items) + 1) for chosen in itertools.combinations(items, size)]


class Case:
    """A random graph. By its seed it is directed or not, and may have latent and selected variables."""

    def __init__(self, seed, size=7, directed=None):
        self.random = random.Random(seed)
        self.directed = seed % 3 > 0 if directed is None else directed
        self.names = [f"v{number}" for number in range(size)]
        pairs = list(itertools.combinations(self.random.sample(self.names, size), 2))
        edges = self.random.sample(pairs, min(len(pairs), self.random.randint(size - 2, size * 8 // 5)))
        self.graph = nx.DiGraph(edges) if self.directed else nx.Graph(edges)
        self.graph.add_nodes_from(self.names)
        marked = self.random.sample(self.names, 3)
        self.latent = set(marked[: self.random.choice([0, 0, 1, 2])])
        self.selected = set(marked[2:] if self.random.random() < 0.3 else [])
        self.observed = [name for name in self.names if name not in self.latent | self.selected]
        kind = "bayesian_network" if self.directed else "markov_network"
        self.document = document(edges, kind, self.latent, self.selected, self.names)
        self.model = build_model(self.document)

    def moral(self, names):
        if not self.directed:
            return self.graph
        return nx.moral_graph(self.graph.subgraph(set(names).union(*(nx.ancestors(self.graph, n) for n in names))))

    def separated(self, x, y, given):
        given = set(given) | self.selected
        if self.directed:
            return nx.is_d_separator(self.graph, set(x), set(y), given)
        rest = nx.Graph(edge for edge in self.graph.edges if given.isdisjoint(edge))
        return not any(piece & set(x) and piece & set(y) for piece in nx.connected_components(rest))

    def minimal_separators(self, x, y, required=(), allowed=None):
        free = set(self.observed if allowed is None else allowed) & set(self.observed) - {*x, *y, *required}
        separating = [given for given in subsets(free) if self.separated(x, y, given | set(required))]
        least = [given for given in separating if not any(other < given for other in separating)]
        return sorted(sorted(given | set(required) | self.selected) for given in least)
