import numpy as np
import pytest
from pytest import approx

from sepset.analyses.inference.exact import WET_GRASS
from sepset_core.causal import intervened
from sepset_core.errors import ImpossibleEvidence, InvalidRequest, UnknownState, UnsupportedModel
from sepset_core.models import build_model
from tests.asking import ask
from tests.oracles.graphs import Case, joint_of, with_numbers


@pytest.mark.parametrize("seed", range(12))
def test_against_the_truncated_product(seed):
    case = Case(seed, directed=True)
    document = with_numbers(case, sizes=(2, 3))
    first, second, seen, *others = case.random.sample(case.names, 7)
    do, evidence = {first: "b", second: "a"}, {seen: "b"}
    states = {entry["name"]: entry["states"] for entry in document["variables"]}
    tables = [
        {"variable": name, "parents": [], "probabilities": [float(state == do[name]) for state in states[name]]}
        if (name := table["variable"]) in do
        else table
        for table in document["tables"]
    ]
    joint = joint_of(document | {"tables": tables}).take([1], case.names.index(seen))
    joint /= joint.sum()
    request = {"model": document, "do": do, "evidence": evidence}
    marginals = ask("marginals", **request)["marginals"]
    for name in others:
        expected = joint.sum(tuple(axis for axis, other in enumerate(case.names) if other != name))
        assert list(marginals[name].values()) == approx(expected)
    best = dict(zip(case.names, ("abc"[at] for at in np.unravel_index(joint.argmax(), joint.shape)), strict=True))
    assert ask("most-probable", **request)["assignment"] == best | evidence
    samples = ask("sample", **request, variables=[first, second, seen], count=20)["samples"]
    assert samples == [["b", "a", "b"]] * 20


def test_a_variable_that_is_set_explains_nothing_away():
    request = {"model": WET_GRASS, "statements": ["rain _||_ sprinkler"]}
    assert ask("information", **request, evidence={"wet": "yes"})["results"][0]["mutual_information"] > 0.1
    assert ask("information", **request, do={"wet": "yes"})["results"][0]["mutual_information"] == approx(0, abs=1e-12)


def test_one_copy_on_a_plate_is_set():
    model = WET_GRASS | {"plates": [{"name": "lawn", "size": 2, "variables": ["sprinkler", "wet"]}]}
    found = ask("marginals", model=model, do={"sprinkler[2]": "yes"})["marginals"]
    assert [found["wet[1]"]["yes"], found["wet[2]"]["yes"]] == approx([0.2356, 0.916])
    changed = intervened(build_model(model), {"wet[1]": "no"})
    assert build_model(changed.document()).digest == changed.digest != build_model(model).digest


def test_a_contract_holds_a_posterior_under_an_intervention():
    bound = {"variable": "rain", "state": "yes", "do": {"wet": "yes"}, "min": 0.5}
    (violation,) = ask("check", model=WET_GRASS, contract={"posteriors": [bound]})["violations"]
    assert violation == {
        "clause": "posterior: 0.5 ≤ P(rain=yes | do(wet=yes)) ≤ 1",
        "detail": "The probability is 0.2.",
    }


def test_a_continuous_variable_is_set_beside_evidence():
    variables = [{"name": name, "continuous": True} for name in "zxy"]
    tables = [
        {"variable": "z", "intercept": 0, "variance": 1},
        {"variable": "x", "parents": ["z"], "intercept": 0, "coefficients": {"z": 3}, "variance": 1},
        {"variable": "y", "parents": ["z", "x"], "intercept": 0, "coefficients": {"z": 1, "x": 2}, "variance": 1},
    ]
    request = {"model": {"kind": "bayesian_network", "variables": variables, "tables": tables}, "do": {"x": 5}}
    assert ask("marginals", **request)["moments"]["y"] == approx({"mean": 10, "variance": 2})
    assert ask("marginals", **request, evidence={"y": 14})["moments"]["z"] == approx({"mean": 2, "variance": 0.5})
    assert ask("most-probable", **request, evidence={"y": 14})["assignment"] == approx({"z": 2, "x": 5, "y": 14})
    assert ask("sample", **request, variables=["x"], count=3)["samples"] == [[5]] * 3
    measured = ask("information", **request, statements=["z _||_ y", "x _||_ y"])["results"]
    assert [each["mutual_information"] for each in measured] == approx([np.log(2) / 2, 0])
    bound = {"variable": "y", "do": {"x": 5}, "min": 9.9, "max": 10.1}
    assert ask("check", model=request["model"], contract={"posteriors": [bound]})["passed"]


def test_refusals():
    with pytest.raises(ImpossibleEvidence):
        ask("marginals", model=WET_GRASS, do={"wet": "yes"}, evidence={"wet": "no"})
    with pytest.raises(UnknownState):
        ask("marginals", model=WET_GRASS, do={"wet": "very"})
    with pytest.raises(UnsupportedModel, match="arrows"):
        ask("marginals", model=with_numbers(Case(0, directed=False)), do={"v0": "a"})


def test_what_is_set_is_neither_a_candidate_nor_a_target_of_a_ranking():
    ranking = ask("information", model=WET_GRASS, target="wet", do={"sprinkler": "yes"})["ranking"]
    assert [each["variable"] for each in ranking] == ["rain"]
    with pytest.raises(InvalidRequest, match="already known"):
        ask("information", model=WET_GRASS, target="wet", do={"wet": "yes"})
