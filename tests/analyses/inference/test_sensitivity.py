import copy
import math

import numpy as np
import pytest
from pytest import approx

from sepset.analyses.definition import Limits
from sepset.analyses.inference.exact import WET_GRASS
from sepset_core.errors import ImpossibleEvidence, InvalidRequest, TooLarge, UnsupportedModel
from tests.asking import Asked, ask
from tests.oracles.inference import bayesian, log_joint, marginal, markov, random_case


def small_network(seed):
    """Five variables, with a third of the entries zero in every other network."""
    random = np.random.default_rng(seed)
    sizes, families = random.choice([1, 2, 2, 3], 5).tolist(), []
    for child, size in enumerate(sizes):
        parents = random.permutation(child)[:2].tolist()
        shape = [*(sizes[parent] for parent in parents), size]
        table = random.random(shape) * (random.random(shape) > seed % 2 / 3)
        table[..., 0] += table.sum(axis=-1) == 0
        families.append((parents, table / table.sum(axis=-1, keepdims=True)))
    return bayesian(sizes, families)


def entries(model):
    for table in model["tables"]:
        family = [*table["parents"], table["variable"]]
        shape = [len(model["variables"][int(name)]["states"]) for name in family]
        for cell, value in np.ndenumerate(np.reshape(table["probabilities"], shape)):
            if shape[-1] > 1:
                given = dict(zip(table["parents"], map(str, cell), strict=False))
                yield {"variable": table["variable"], "state": str(cell[-1]), "given": given, "value": value}


def posterior(model, case, entry=None, value=None):
    """P(variable 2 is in state 0), with one entry set to `value` and the rest of its row rescaled."""
    model = copy.deepcopy(model)
    if entry:
        table = model["tables"][int(entry["variable"])]
        shape = [len(model["variables"][int(name)]["states"]) for name in [*table["parents"], table["variable"]]]
        table["probabilities"] = np.reshape(table["probabilities"], shape)
        row, state = table["probabilities"][tuple(map(int, entry["given"].values()))], int(entry["state"])
        rest = np.arange(len(row)) != state
        shares = row[rest] if row[rest].any() else np.ones(rest.sum())
        row[rest], row[state] = (1 - value) * shares / shares.sum(), value
    logs = log_joint(model, **case)
    return marginal(logs, [2])[0] if logs.max() > -math.inf else math.nan


def key(entry):
    return entry["variable"], entry["state"], *entry["given"].items()


@pytest.mark.parametrize("seed", range(24))
def test_every_entry_has_the_slope_and_the_range_that_changing_it_gives(seed):
    model = small_network(seed)
    case = random_case(model, np.random.default_rng(seed), 2)
    case["evidence"].pop("2", None)
    request = {"model": model, "variable": "2", "state": 0, "limit": 1000, "threshold": 0.5, **case}
    if math.isnan(now := posterior(model, case)):
        with pytest.raises(ImpossibleEvidence):
            ask("sensitivity", **request)
        return
    result = ask("sensitivity", **request)
    found, crossing = {key(each): each for each in result["parameters"]}, result["crossing"]
    assert result["probability"] == approx(now, abs=1e-14) and result["influential"] == len(found)
    if crossing:
        assert posterior(model, case, crossing, crossing["new_value"]) == approx(0.5)
    reach = 0.999 * abs(crossing["change"]) if crossing else 0.999
    for entry in entries(model):
        own, value = found.get(key(entry), {"derivative": 0}), entry["value"]
        step = 1e-8 if value < 0.5 else -1e-8
        slope = (posterior(model, case, entry, value + step) - now) / step
        assert own["derivative"] == approx(slope, rel=1e-4, abs=1e-6)
        for side, sign in (("lowered", -1), ("raised", 1)):
            if own["derivative"]:
                assert own[side] == approx(posterior(model, case, entry, np.clip(value + 0.1 * sign, 0, 1)), abs=1e-9)
            moved = posterior(model, case, entry, np.clip(value + sign * reach, 1e-9, 1 - 1e-9))
            assert (moved - 0.5) * (now - 0.5) >= -1e-12


def test_a_state_that_a_zero_rules_out_is_sensitive_to_that_zero():
    result = ask(
        "sensitivity", model=WET_GRASS, variable="wet", state="yes", evidence={"rain": "no", "sprinkler": "no"}
    )
    assert result["probability"] == 0
    assert {(each["state"], round(each["derivative"], 12)) for each in result["parameters"]} == {("no", -1), ("yes", 1)}


def test_evidence_that_is_rarer_than_the_first_stand_in_for_a_zero():
    model = bayesian([2, 2], [([], [1, 0]), ([0], [1, 1e-60, 0.5, 0.5])])
    result = ask("sensitivity", model=model, variable="0", state="1", evidence={"1": "1"})
    assert result["probability"] == 0
    assert sorted(each["derivative"] for each in result["parameters"][:2]) == approx([-0.5e60, 0.5e60])


def test_an_entry_near_one_keeps_the_digits_of_the_rest_of_its_row():
    model = bayesian([3, 2], [([], [1, 1e-20, 3e-20]), ([0], [1, 0, 0.5, 0.5, 0, 1])])
    found = {
        key(each): each["derivative"] for each in ask("sensitivity", model=model, variable="1", state=1)["parameters"]
    }
    assert found["0", "0"] == approx(-(0.25 * 0.5 + 0.75))


def test_what_is_refused():
    with pytest.raises(InvalidRequest, match="own 'evidence'"):
        ask("sensitivity", model=WET_GRASS, variable="wet", state="yes", evidence={"wet": "yes"})
    with pytest.raises(UnsupportedModel, match="directed"):
        ask("sensitivity", model=markov([2], [([0], [1, 2])]), variable="0", state="0")
    with pytest.raises(TooLarge):
        Asked("sensitivity", {"model": WET_GRASS, "variable": "wet", "state": "yes"}, Limits(1000, 10))
