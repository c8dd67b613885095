import random

import pytest

from sepset_core.independence import markov_blanket
from sepset_core.independence.blankets import relevance
from sepset_core.models import build_model
from tests.oracles.graphs import Case, document


@pytest.mark.parametrize("seed", range(60))
def test_a_blanket_is_what_the_rest_cannot_separate(seed):
    case = Case(seed, size=10)
    targets = case.random.sample(case.observed, 1 + seed % 2)
    others = set(case.observed) - set(targets)
    expected = {name for name in others if not case.separated(targets, [name], others - {name})}
    assert set(markov_blanket(case.model.graph, targets)) - case.selected == expected


@pytest.mark.parametrize("seed", range(60))
def test_what_matters_once_some_are_given(seed):
    case = Case(seed, size=10)
    target, *given = case.random.sample(case.observed, 4)
    lists, _ = relevance(case.model.graph, [target], given, 10)
    found = [set(case.model.variables.named(part)) - case.selected for part in lists]
    requisite = {name for name in given if not case.separated([target], [name], set(given) - {name})}
    others = set(case.observed) - {target, *given}
    relevant = {name for name in others if not case.separated([target], [name], given)}
    assert found == [requisite, set(given) - requisite, relevant, others - relevant]


@pytest.mark.parametrize("boundary", ["open", "periodic"])
@pytest.mark.parametrize("coupling", [1, [1, 0, 1], {"random": "bimodal", "seed": 1}])
@pytest.mark.parametrize("shape", [[3, 4, 5], [1, 2, 3]])
def test_a_lattice_agrees_with_its_graph(shape, coupling, boundary):
    model = build_model({"kind": "ising", "lattice": {"shape": shape, "boundary": boundary}, "coupling": coupling})
    for name, neighbors in zip(model.variables.names, model.graph.neighbors, strict=True):
        assert markov_blanket(model.graph, [name]) == model.variables.named(neighbors)
        site = model.variables.index(name)
        assert [other for other in range(len(model.graph)) if model.graph.has_edge(other, site)] == neighbors.tolist()


@pytest.mark.parametrize("seed", range(20))
def test_what_matters_on_a_lattice_agrees_with_its_graph(seed):
    draw = random.Random(seed)
    lattice = {"shape": draw.choice([[30], [3, 12], [7, 6], [2, 2, 9]]), "boundary": draw.choice(["open", "periodic"])}
    coupling = [draw.choice([0, 1, 1, 1]) for _ in lattice["shape"]]
    model = build_model({"kind": "ising", "lattice": lattice, "coupling": coupling})
    names = model.variables.names
    edges = [model.variables.named(edge) for edge in model.graph.edges]
    listed = build_model(document(edges, "markov_network", isolated=names))
    target, *given = draw.sample(names, draw.randint(2, 14))
    (found, counts), (expected, lengths) = (relevance(each.graph, [target], given, 99) for each in (model, listed))
    assert list(map(list, found)) == list(map(list, expected)) and counts == lengths
