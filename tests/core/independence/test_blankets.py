import pytest

from sepset_core.independence.blankets import markov_blanket, relevance
from sepset_core.models import build_model
from tests.core.independence.oracles import Case


@pytest.mark.parametrize("seed", range(60))
def test_a_blanket_is_what_the_rest_cannot_separate(seed):
    case = Case(seed, size=10)
    targets = case.random.sample(case.observed, 1 + seed % 2)
    others = set(case.observed) - set(targets)
    expected = {name for name in others if not case.separated(targets, [name], others - {name})}
    assert set(markov_blanket(case.model, targets)) - case.selected == expected


@pytest.mark.parametrize("seed", range(60))
def test_what_matters_once_some_are_given(seed):
    case = Case(seed, size=10)
    target, *given = case.random.sample(case.observed, 4)
    found = [set(case.model.variables.named(part)) - case.selected for part in relevance(case.model, [target], given)]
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
        assert markov_blanket(model, [name]) == model.variables.named(neighbors)
