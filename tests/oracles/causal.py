"""Random causal questions, and their answers by listing every path, trying every set and summing every table."""

import itertools
import random
import re

import networkx as nx
import numpy as np

from sepset_core.causal import CausalQuery
from sepset_core.models import build_model
from tests.oracles.graphs import document, subsets


class Study:
    """A random graph with latent and selected variables, and one or two exposures and outcomes."""

    def __init__(self, seed, size=7, confounders=0, selection=0.3, most_ends=2):
        draw = self.random = random.Random(seed)
        order = [f"v{number}" for number in draw.sample(range(size), size)]
        edges = draw.sample(list(itertools.combinations(order, 2)), draw.randint(size, size * 8 // 5))
        self.graph = nx.DiGraph(edges)
        self.graph.add_nodes_from(order)
        # Mostly an effect that has a causal path, and now and then one against the arrows.
        first = draw.choice(edges)[0]
        ends = [first, draw.choice(sorted(nx.descendants(self.graph, first)))][:: draw.choice([1] * 9 + [-1])]
        others = draw.sample(sorted(set(order) - set(ends)), size - 2)
        self.x, self.y = ({end, *(others.pop() for _ in range(most_ends - 1) if draw.random() < 0.3)} for end in ends)
        self.selected = {others.pop()} if draw.random() < selection else set()
        self.latent = set(others[: draw.choice([0, 0, 1, 2])])
        for number in range(confounders):
            self.graph.add_edges_from((f"u{number}", name) for name in draw.sample(order, 2))
            self.latent.add(f"u{number}")
        self.names = sorted(self.graph)
        self.covariates = set(self.names) - self.x - self.y - self.latent - self.selected
        self.document = document(self.graph.edges, latent=self.latent, selected=self.selected, isolated=self.names)
        self.dag = build_model(self.document).graph

    def query(self, direct=False):
        return CausalQuery(self.dag, sorted(self.x), sorted(self.y), direct)

    def paths(self):
        """Every path to an outcome that meets no exposure after its start."""
        for start in self.x:
            rest = self.graph.subgraph(set(self.graph) - (self.x - {start})).to_undirected()
            for end in self.y:
                yield from nx.all_simple_paths(rest, start, end)

    def is_causal(self, path, direct=False):
        return nx.is_path(self.graph, path) and (len(path) == 2 or not direct)

    def is_open(self, path, given):
        given = set(given) | self.selected
        for before, name, after in zip(path, path[1:], path[2:], strict=False):
            if self.graph.has_edge(before, name) and self.graph.has_edge(after, name):
                if not given & (nx.descendants(self.graph, name) | {name}):
                    return False
            elif name in given:
                return False
        return True

    def forbidden(self, direct=False):
        on_paths = self.y if direct else {name for path in self.paths() if self.is_causal(path) for name in path[1:]}
        return set(on_paths).union(*(nx.descendants(self.graph, name) for name in on_paths))

    def valid_sets(self, direct=False):
        forbidden = self.forbidden(direct)
        paths = [path for path in self.paths() if not (direct and self.y & {*path[:-1]})]
        biasing = [path for path in paths if not self.is_causal(path, direct)]
        if forbidden & self.selected:
            return []
        return [z for z in subsets(self.covariates - forbidden) if not any(self.is_open(path, z) for path in biasing)]


class World:
    """Random tables for a study's variables, which are all binary, with an axis for each in the order of the names."""

    def __init__(self, study, seed=0):
        self.study, self.axes = study, {name: axis for axis, name in enumerate(study.names)}
        generator, self.tables = np.random.default_rng(seed), {}
        for name in study.names:
            shape = [2 if other == name or other in study.graph.pred[name] else 1 for other in study.names]
            table = generator.uniform(0.05, 1, shape)
            self.tables[name] = table / table.sum(self.axes[name], keepdims=True)

    def observed(self):
        """The distribution among the selected, with an axis of length 1 for each variable that is not observed."""
        joint = self._product(self.tables.values())
        for name in self.study.selected:
            joint = joint.take([1], self.axes[name])
        joint = self._summed(joint, self.study.latent)
        return joint / joint.sum()

    def effect(self):
        """p(y | do(x)), among those who are selected when nothing is done.

        Selection is of the factual world, so there is one: a variable that the exposures can reach has a copy there,
        with noise of its own. That is exact unless a copy is an ancestor of both an outcome and a selected variable.
        """
        study = self.study
        factual = study.selected.union(*(nx.ancestors(study.graph, name) for name in study.selected))
        cut = study.graph.copy()
        cut.remove_edges_from(list(cut.in_edges(study.x)))
        needed = study.y.union(*(nx.ancestors(cut, name) for name in study.y)) - study.x
        prior = self._product(self.tables[name] for name in factual)
        for name in study.selected:
            prior = prior * np.array([0, 1]).reshape([2 if other == name else 1 for other in study.names])
        prior = self._summed(prior / prior.sum(), factual - needed)
        joint = prior * self._product(self.tables[name] for name in needed - factual)
        return self._summed(joint, needed - study.y)

    def value_of(self, formula):
        """Read the text of an equation, and evaluate its right side at every value of the exposures and outcomes."""
        joint, ends = self.observed(), sorted(self.study.x | self.study.y)

        def p(values, of, given=()):
            def mass(names):
                states = {name.rstrip("′"): values[name] for name in names}
                return joint[tuple(states.get(name, slice(None)) for name in self.study.names)].sum()

            return mass([*of, *given]) / mass(given)

        def product(tokens, at, values):
            result = 1.0
            while at < len(tokens) and tokens[at] != "]":
                token, at = tokens[at], at + 1
                if token.startswith("Σ"):
                    over = token[3:-1].split(", ")
                    cases = itertools.product([0, 1], repeat=len(over))
                    terms = [product(tokens, at, values | dict(zip(over, case, strict=True))) for case in cases]
                    return result * sum(term for term, _ in terms), terms[0][1]
                if token in ("[", "/ ["):
                    inner, at = product(tokens, at, values)
                    result, at = result * inner if token == "[" else result / inner, at + 1
                elif token != "1":
                    result *= p(values, *(side.split(", ") for side in token[2:-1].split(" | ")))
            return result, at

        tokens = re.findall(r"Σ_\{.*?\}|p\(.*?\)|/ \[|[][1]", formula.partition(" = ")[2])
        cases = itertools.product([0, 1], repeat=len(ends))
        values = [product(tokens, 0, dict(zip(ends, case, strict=True)))[0] for case in cases]
        return np.reshape(values, [2 if name in ends else 1 for name in self.study.names])

    def _product(self, tables):
        joint = np.ones([1] * len(self.axes))
        for table in tables:
            joint = joint * table
        return joint

    def _summed(self, table, names):
        return table.sum(tuple(self.axes[name] for name in names), keepdims=True)


def linear_variance(study, given, seed):
    """The asymptotic variance of the exposure's coefficient in a random linear model of the study's graph."""
    generator, place = np.random.default_rng(seed), study.names.index
    slopes = np.zeros((len(study.names),) * 2)
    for tail, head in study.graph.edges:
        slopes[place(head), place(tail)] = generator.uniform(0.3, 2) * generator.choice([-1, 1])
    mixing = np.linalg.inv(np.eye(len(slopes)) - slopes) * np.exp(generator.normal(size=len(slopes)))

    def residual(name, others):
        chosen = mixing[[place(each) for each in (name, *others, *study.selected)]]
        return 1 / np.linalg.inv(chosen @ chosen.T)[0, 0]

    (x,), (y,) = study.x, study.y
    return residual(y, [x, *given]) / residual(x, given)
