"""Random graphs, and slow, obvious answers about them."""

import itertools
import random

import networkx as nx
import numpy as np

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


def with_numbers(case, sizes=(1, 2, 2, 3), zeros=0.0):
    """Return the case's document with random tables, or with a random factor on each edge and variable."""
    generator = np.random.default_rng(case.random.getrandbits(32))
    size = {name: case.random.choice(sizes) for name in case.names}
    variables = [entry | {"states": list("abc"[: size[entry["name"]]])} for entry in case.document["variables"]]

    def table(scope):
        values = generator.uniform(0.1, 1, [size[name] for name in scope])
        values[..., 1:] *= generator.random(values[..., 1:].shape) >= zeros
        return values

    if not case.directed:
        scopes = [*map(list, case.graph.edges), *([name] for name in case.names)]
        factors = [{"variables": scope, "values": table(scope).tolist()} for scope in scopes]
        return {"kind": "markov_network", "variables": variables, "factors": factors}
    tables = []
    for name in case.names:
        values = table([*(parents := list(case.graph.pred[name])), name])
        rows = values / values.sum(-1, keepdims=True)
        tables.append({"variable": name, "parents": parents, "probabilities": rows.tolist()})
    return {"kind": "bayesian_network", "variables": variables, "tables": tables}


def joint_of(document):
    """Return the distribution of a document that lists its variables, with an axis for each."""
    entries = [{"name": entry} if isinstance(entry, str) else entry for entry in document["variables"]]
    size = {entry["name"]: len(entry.get("states", "-+")) for entry in entries}
    sign = (-1 if document.get("convention") == "energy" else 1) / document.get("temperature", 1)
    factors = [
        *(([*table["parents"], table["variable"]], table["probabilities"]) for table in document.get("tables", [])),
        *((factor["variables"], factor["values"]) for factor in document.get("factors", [])),
        *(([a, b], np.exp(sign * j * np.array([1, -1, -1, 1]))) for a, b, j in document.get("couplings", [])),
        *(([name], np.exp(sign * h * np.array([-1, 1]))) for name, h in document.get("fields", {}).items()),
    ]
    axes, joint = list(range(len(size))), np.ones(list(size.values()))
    for scope, values in factors:
        shaped = np.reshape(values, [size[name] for name in scope])
        joint = np.einsum(joint, axes, shaped, [list(size).index(name) for name in scope], axes)
    return joint / joint.sum()
