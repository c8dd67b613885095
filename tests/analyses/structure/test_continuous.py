from copy import deepcopy

import numpy as np
import pytest
from pytest import approx

from sepset.analyses.inference.exact import COIN, SPRINGS
from sepset_core.errors import UnsupportedModel
from tests.asking import ask
from tests.oracles import gaussian
from tests.oracles.gaussian import chain, network


def moments(document):
    ((_, _, mean, covariance),) = gaussian.components(document)
    return np.r_[mean, covariance.ravel()]


@pytest.mark.parametrize("seed", range(6))
def test_conversion_keeps_the_distribution_both_ways(seed):
    model = gaussian.random_field(seed, count=9) if seed % 2 else gaussian.random_network(seed, continuous=9)
    kinds = ["bayesian_network", "markov_network"][:: 1 if seed % 2 else -1]
    there = ask("conversion", model=model, to=kinds[0])["document"]
    back = ask("conversion", model=there, to=kinds[1])["document"]
    assert moments(there) == approx(moments(model), abs=1e-8)
    assert moments(back) == approx(moments(model), abs=1e-8)


def test_a_chain_converts_without_loss_and_a_collider_does_not():
    field = ask("conversion", model=chain(6, 0.5), to="markov_network")
    assert field["lossless"] and ask("conversion", model=field["document"], to="bayesian_network")["lossless"]
    collider = network(a={"variance": 1}, b={"variance": 1}, c={"coefficients": {"a": 1, "b": 1}, "variance": 1})
    assert [(lost["x"], lost["y"]) for lost in ask("conversion", model=collider, to="markov_network")["lost"]] == [
        (["a"], ["b"])
    ]


@pytest.mark.parametrize(
    ("model", "to", "reason"),
    [
        (COIN, "markov_network", "also has the discrete 'coin'"),
        (chain(2, 1, variance=0), "markov_network", "variance of 0"),
        (chain(2, 1, variance=1e-30), "markov_network", "differ too much"),
        (SPRINGS, "factor_graph", "no continuous variables"),
    ],
)
def test_a_conversion_that_cannot_keep_the_distribution_is_refused(model, to, reason):
    with pytest.raises(UnsupportedModel, match=reason):
        ask("conversion", model=model, to=to)


@pytest.mark.parametrize(
    ("model", "parameters", "joint"),
    [
        (chain(4, 1), 11, "14"),
        (COIN, 5, "5"),
        (SPRINGS, 5, "5"),
        ({"kind": "bayesian_network", "variables": COIN["variables"], "edges": [["weight", "coin"]]}, None, None),
    ],
)
def test_parameters_are_counted(model, parameters, joint):
    found = ask("factorization", model=model)
    assert (found["parameters"], found["joint_parameters"]) == (parameters, joint)


def test_a_diff_ignores_the_order_of_parents_and_states_and_sees_a_tiny_change():
    y = {"parents": ["s"], "intercept": [1, 2], "coefficients": {"a": [3, 4], "b": 5}, "variance": 1e-15}
    old = network(s=[0.3, 0.7], a={"variance": 1}, b={"variance": 1}, y=y)
    new = deepcopy(old)
    new["variables"][0]["states"].reverse()
    new["tables"][0]["probabilities"].reverse()
    new["tables"][3] |= {"parents": ["b", "a", "s"], "intercept": [2, 1], "coefficients": {"a": [4, 3], "b": 5}}
    assert ask("diff", model=new, against=old)["tables"] == []
    new["tables"][3]["variance"] = 3e-15
    (change,) = ask("diff", model=new, against=old)["tables"]
    assert (change["change"], change["largest_difference"]) == ("values", approx(2e-15, abs=0, rel=1e-9))


def test_a_diff_sees_means_kinds_and_cuts():
    changes = ask("diff", model=SPRINGS | {"means": {"b": 3}}, against=SPRINGS)["tables"]
    assert changes == [{"variables": ["b"], "change": "values", "largest_difference": 3}]
    directed = ask("conversion", model=SPRINGS, to="bayesian_network")["document"]
    assert {each["change"] for each in ask("diff", model=directed, against=SPRINGS)["tables"]} == {"added", "removed"}
    binned = deepcopy(COIN)
    binned["variables"][1] = {"name": "weight", "states": ["light", "heavy"], "cuts": [7.3]}
    binned["tables"][1] = {"variable": "weight", "parents": ["coin"], "probabilities": [0, 1, 1, 0]}
    found = ask("diff", model=binned, against=COIN)
    assert [each["property"] for each in found["variables"]["changed"]] == ["states", "continuous", "cuts"]
    assert found["tables"] == [{"variables": ["coin", "weight"], "change": "states"}]
