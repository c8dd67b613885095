import math

import numpy as np
import pytest
from pytest import approx

from sepset.analyses.definition import Limits
from sepset.analyses.inference.exact import COIN, SPRINGS
from sepset_core import costs
from sepset_core.errors import InvalidRequest, TooLarge, UnknownState
from tests.asking import Asked, ask
from tests.oracles import gaussian
from tests.oracles.gaussian import chain, network


def test_each_case_has_its_own_moments_or_its_own_error():
    cases = [{"x1": 2}, {"x0": "0.5", "x1": None}, {"x0": 1, "x1": 3}, {"x0": "high"}, {}]
    found = ask("marginals", model=chain(2, 2, variance=0), cases=[{"evidence": each} for each in cases])["cases"]
    assert [each.get("moments") for each in found[:2]] == [{name: {"mean": 1, "variance": 0}} for name in ("x0", "x1")]
    assert [each["error"]["code"] for each in found[2:4]] == ["impossible_evidence", "unknown_state"]
    assert (found[4]["moments"]["x1"], found[4]["log_evidence"]) == ({"mean": 0, "variance": 4}, 0)
    assert ask("marginals", model=COIN, cases=[])["cases"] == []


def test_a_joint_is_of_one_kind():
    joint = ask("marginals", model=SPRINGS, joint=["b", "a"])["joint"]
    assert joint == {"variables": ["b", "a"], "means": [0, 0], "covariance": approx([2 / 3, 1 / 3, 1 / 3, 2 / 3])}
    found = ask("marginals", model=COIN, evidence={"weight": 7.35}, joint=["coin"])
    assert (found["joint"]["probabilities"], found["moments"]) == (approx([0.9, 0.1]), {})
    with pytest.raises(InvalidRequest, match="there are both"):
        ask("marginals", model=COIN, joint=["coin", "weight"])


@pytest.mark.parametrize(
    ("request_", "error"),
    [({"evidence": {"weight": True}}, UnknownState), ({"likelihoods": {"weight": {}}}, InvalidRequest)],
)
def test_a_continuous_variable_takes_numbers_only(request_, error):
    with pytest.raises(error, match="is continuous"):
        ask("marginals", model=COIN, **request_)


@pytest.mark.parametrize("name", ["marginals", "most-probable"])
def test_workers_share_the_configurations_of_one_case(name, monkeypatch):
    request = {"model": gaussian.random_network(1, continuous=6, discrete=4), "evidence": {"x5": 1}}
    whole = Asked(name, request)
    monkeypatch.setattr(costs, "PART_SECONDS", 1e-4)
    shared = Asked(name, request)
    assert len(shared.parts) > len(whole.parts)
    for key in whole.result.keys() & {"moments", "marginals", "assignment"}:
        assert shared.result[key] == {variable: approx(own) for variable, own in whole.result[key].items()}


def test_workers_share_many_cases(monkeypatch):
    request = {"model": chain(4, 0.5), "cases": [{"evidence": {"x3": value}} for value in range(9)], "joint": ["x0"]}
    whole = Asked("marginals", request)
    monkeypatch.setattr(costs, "PART_SECONDS", 1e-4)
    monkeypatch.setattr("sepset.analyses.inference.marginals._SECONDS_PER_CASE", 0)
    shared = Asked("marginals", request)
    assert (len(shared.parts) > 1, shared.result) == (True, whole.result)


def test_an_observed_switch_may_be_in_the_joint():
    found = ask("marginals", model=COIN, evidence={"coin": "fake"}, joint=["coin"])
    assert (found["joint"]["probabilities"], found["moments"]["weight"]["mean"]) == ([0, 1], approx(7.2))


def test_too_many_configurations_are_refused_with_their_number():
    switches = {f"s{i}": [0.5, 0.5] for i in range(30)}
    steps = {f"x{i}": {"parents": [f"s{i}"], "coefficients": {"x": 1}, "variance": [1, 2]} for i in range(30)}
    with pytest.raises(TooLarge, match="1,073,741,824 configurations"):
        Asked("marginals", {"model": network(x={"variance": 1}, **switches, **steps)}, Limits(1 << 32, 60))


def test_setting_a_number_tells_nothing_of_its_causes():
    moments = ask("marginals", model=chain(3, 2), do={"x1": 5})["moments"]
    assert [moments[name] for name in ("x0", "x2")] == [{"mean": 0, "variance": 1}, {"mean": 10, "variance": 1}]
    best = ask("most-probable", model=COIN, do={"coin": "fake"})
    assert best["assignment"] == {"coin": "fake", "weight": approx(7.2)}
    assert best["log_weight"] == approx(-math.log(2 * math.pi * 0.01) / 2)


def test_samples_are_numbers_with_every_digit_in_both_formats():
    asked = Asked("sample", {"model": COIN, "count": 50, "seed": 1, "variables": ["weight", "coin"]})
    header, *lines = asked.output("csv").decode().splitlines()
    assert header == "weight,coin"
    assert [[float(line.split(",")[0]), line.split(",")[1]] for line in lines] == asked.result["samples"]
    assert np.std([weight for weight, _ in asked.result["samples"]]) == approx(0.13, abs=0.05)


def test_information_gives_a_pair_its_partial_correlation():
    statements = ["x0 _||_ x2", "x0 _||_ x2 | x1", "x0 _||_ x1, x2"]
    pair, shielded, sets = ask("information", model=chain(3, -1), statements=statements)["results"]
    assert [pair["partial_correlation"], shielded["partial_correlation"]] == approx([1 / math.sqrt(3), 0])
    assert (sets["mutual_information"], "partial_correlation" in sets) == (approx(math.log(2) / 2), False)
    (copy,) = ask("information", model=chain(2, -1, variance=0), statements=["x0 _||_ x1"])["results"]
    assert (copy["mutual_information"], copy["partial_correlation"]) == (None, -1)
    assert [each["variable"] for each in ask("information", model=chain(3, 1), target="x2")["ranking"]] == ["x1", "x0"]


def test_a_contract_bounds_a_mean():
    ranges = [{"variable": "weight", "evidence": {"coin": "fake"}, end: 7.3} for end in ("min", "max")]
    violations = ask("check", model=COIN, contract={"posteriors": [*ranges, {"variable": "coin", "max": 1}]})[
        "violations"
    ]
    assert violations[0] == {"clause": "posterior: 7.3 ≤ E(weight | coin=fake) ≤ inf", "detail": "The mean is 7.2."}
    assert [each.get("error") for each in violations] == [None, "invalid_request"]


def test_an_outlier_elsewhere_leaves_a_mixture_as_it_is():
    model = {
        "kind": "bayesian_network",
        "variables": [
            *({"name": name, "states": ["0", "1"]} for name in "st"),
            *({"name": name, "continuous": True} for name in "xy"),
        ],
        "tables": [
            *({"variable": name, "probabilities": [0.25, 0.75]} for name in "st"),
            {"variable": "x", "parents": ["s", "t"], "intercept": [1, 2, 3, 4], "variance": 1},
            {"variable": "y", "intercept": 0, "variance": 1},
        ],
    }
    request = {"model": model, "evidence": {"y": 999_999_999}}
    assert ask("most-probable", **request)["assignment"]["x"] == approx(4)
    found = ask("marginals", **request)
    assert found["log_evidence"] == approx(-(999_999_999**2) / 2)
    assert found["moments"]["x"] == approx({"mean": 3.25, "variance": 1 + 5 * 0.25 * 0.75})
    assert found["marginals"]["s"] == approx({"0": 0.25, "1": 0.75})
