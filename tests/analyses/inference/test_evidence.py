"""Evidence as people hold it, and one analysis's output as another's input."""

import math

import pytest

from sepset.analyses.inference.exact import WET_GRASS
from sepset_core.errors import InvalidRequest, UnknownState
from sepset_core.inference import marginals
from sepset_core.models import build_model
from tests.asking import ask


def coin(*states):
    table = {"variable": "coin", "probabilities": [1 / len(states)] * len(states)}
    return {"kind": "bayesian_network", "variables": [{"name": "coin", "states": states}], "tables": [table]}


@pytest.mark.parametrize(
    ("states", "value", "meant"),
    [
        (("False", "True"), True, "True"),
        (("1", "true"), True, "true"),
        (("true", "1"), 1, "1"),
        (("1", "0"), 1.0, "1"),
        (("-1", "+1"), 1, "+1"),
        (("-1", "+1"), "1", "+1"),
        (("0", "1"), -0.0, "0"),
        (("0.10", "0.2"), 0.1, "0.10"),
        (("low", "very_high"), "Very high", "very_high"),
        (("yes", "Yes"), "Yes", "Yes"),
        (("9007199254740992", "+9007199254740993"), 9007199254740993, "+9007199254740993"),
        (("no", "yes"), 1, None),
        (("0", "1"), True, None),
        (("+1", "01"), 1, None),
        (("1_0", "2_0"), 10, None),
        (("no", "yes"), "", None),
    ],
)
def test_a_value_matches_the_one_state_that_is_spelt_so(states, value, meant):
    if meant is None:
        with pytest.raises(UnknownState):
            ask("most-probable", model=coin(*states), evidence={"coin": value})
    else:
        assert ask("most-probable", model=coin(*states), evidence={"coin": value})["assignment"] == {"coin": meant}


def test_a_gap_is_not_observed():
    exact, gappy = ask("marginals", model=WET_GRASS, evidence={"wet": "yes"}), {"wet": "yes", "rain": None}
    assert ask("marginals", model=WET_GRASS, evidence=gappy) == exact
    assert ask("marginals", model=WET_GRASS, cases=[{"evidence": gappy}])["cases"] == [exact]
    assert marginals(build_model(WET_GRASS), gappy | {"rain": math.nan}) == exact["marginals"]


def test_likelihoods_weigh_each_state_once_however_it_is_spelt():
    found = ask("marginals", model=coin("-1", "+1"), likelihoods={"coin": {"1": 3, "-1": 1}})
    assert found["marginals"]["coin"] == pytest.approx({"-1": 0.25, "+1": 0.75})
    with pytest.raises(InvalidRequest, match="two ways"):
        ask("marginals", model=coin("-1", "+1"), likelihoods={"coin": {"1": 3, "+1": 3, "-1": 1}})


def test_a_ground_state_is_evidence():
    model = {"kind": "ising", "variables": ["a", "b"], "couplings": [["a", "b", -1]], "fields": {"a": 1}}
    ground = ask("ising-ground-state", model=model)
    assert ask("marginals", model=model, evidence=ground["spins"])["log_partition"] == pytest.approx(2)
    assert ask("ising-ground-state", model=model, evidence={"a": -1, "b": None})["spins"] == {"a": -1, "b": 1}


def test_a_joint_table_can_be_checked_against_any_graph_over_its_variables():
    names = ["rain", "sprinkler", "wet"]
    joint = ask("marginals", model=WET_GRASS, joint=names)["joint"]
    assert ask("markov-properties", model=WET_GRASS, joint=joint)["factorizes"]
    turned = [{"name": name, "states": ["yes", "no"]} for name in names]
    found = [
        ask("markov-properties", model={"kind": "markov_network", "variables": variables}, joint=joint)
        for variables in (names, turned)
    ]
    bare, declared = (each["counter_examples"]["pairwise"] for each in found)
    assert bare["assignment"] == declared["assignment"] and bare["joint"] == pytest.approx(declared["joint"])
