import itertools
import math

import networkx as nx
import pytest

from sepset_core.factorization import factors
from tests.asking import ask
from tests.oracles.graphs import Case, document, subsets, with_numbers


def with_states(model, count=2):
    return model | {"variables": [entry | {"states": list("abc"[:count])} for entry in model["variables"]]}


def test_a_bayesian_network_is_a_product_of_conditionals():
    result = ask("factorization", model=with_states(document("rain>wet x2>wet"), 3))
    assert result["formula"] == "p(rain, wet, x2) = p(rain) p(wet | rain, x2) p(x2)"
    assert result["latex"].endswith(r"= p(\text{rain}) \, p(\text{wet} \mid \text{rain}, x_{2}) \, p(x_{2})")
    assert (result["parameters"], result["joint_parameters"]) == (22, "26")


def test_plates_stay_rolled_up_in_the_formula():
    result = ask(
        "factorization", model=document("μ>x x>sum") | {"plates": [{"name": "N", "size": 9, "variables": ["x"]}]}
    )
    assert result["formula"].endswith("= p(μ) (∏[i=1…9] p(x[i] | μ)) p(sum | x[1], …, x[9])")
    assert result["factor_count"] == 11 and result["parameters"] is result["joint_parameters"] is None


@pytest.mark.parametrize("seed", range(20))
def test_undirected_parameters_count_every_interaction_once(seed):
    case = Case(seed, directed=False)
    case.graph.add_edges_from(case.random.sample(list(itertools.combinations(case.names, 2)), seed % 12))
    model = with_numbers(case)
    size = {entry["name"]: len(entry["states"]) for entry in model["variables"]}
    scopes = [case.random.sample(case.names, case.random.randint(0, 5)) for _ in range(4)]
    factor_graph = model | {"kind": "factor_graph", "factors": [{"variables": scope} for scope in scopes]}
    for asked, expected in ((model, list(nx.find_cliques(case.graph))), (factor_graph, scopes)):
        result = ask("factorization", model=asked)
        assert sorted(sorted(factor["variables"]) for factor in result["factors"]) == sorted(map(sorted, expected))
        interactions = {frozenset(part) for scope in expected for part in subsets(scope) if part}
        assert result["parameters"] == sum(math.prod(size[name] - 1 for name in part) for part in interactions)


def test_counts_beyond_64_bits_are_exact():
    clique = with_states(document(itertools.combinations(map(str, range(70)), 2), "markov_network"))
    result = ask("factorization", model=clique)
    assert result["joint_parameters"] == str(2**70 - 1) and result["parameters"] == pytest.approx(2**70)


@pytest.mark.parametrize("boundary", ["open", "periodic"])
@pytest.mark.parametrize("shape", [[5, 6], [2, 1, 9]])
def test_a_lattice_is_counted_from_its_shape(shape, boundary, monkeypatch):
    model = {"kind": "ising", "lattice": {"shape": shape, "boundary": boundary}, "field": 0.5}
    listed = ask("factorization", model=model)
    monkeypatch.setattr(factors, "MAX_TERMS", 10)
    assert ask("factorization", model=model) == listed | {"factors": listed["factors"][:10], "truncated": True}


def test_the_largest_lattice_answers():
    result = ask("factorization", model={"kind": "ising", "lattice": {"shape": [65_536, 65_536]}})
    assert (result["parameters"], result["factor_count"], result["joint_parameters"]) == (3 * 2**32, 2**33, None)
