import math

import numpy as np
import pytest
from pytest import approx

from sepset.analyses.definition import Limits
from sepset_core.errors import ImpossibleEvidence
from tests.asking import Asked, ask
from tests.oracles.inference import bayesian, glass, log_joint, random_case, random_model


@pytest.mark.parametrize("seed", range(60))
def test_the_assignment_has_the_greatest_weight(seed):
    model = random_model(seed)
    evidence = random_case(model, np.random.default_rng(seed))["evidence"]
    logs = log_joint(model, evidence)
    if logs.max() == -math.inf:
        with pytest.raises(ImpossibleEvidence):
            ask("most-probable", model=model, evidence=evidence)
        return
    best = ask("most-probable", model=model, evidence=evidence)
    assert best["log_weight"] == approx(logs.max(), abs=1e-9)
    assert logs[tuple(map(int, best["assignment"].values()))] == approx(logs.max(), abs=1e-9)


def test_an_unobserved_child_can_change_its_parents_best_state():
    model = bayesian([2, 3], [([], [0.6, 0.4]), ([0], [0.4, 0.3, 0.3, 0, 0, 1])])
    assert ask("most-probable", model=model) == {
        "assignment": {"0": "1", "1": "2"},
        "log_weight": approx(math.log(0.4)),
    }


def test_a_cold_glass_in_slices_gives_a_ground_state(monkeypatch):
    monkeypatch.setattr("sepset_core.costs.PART_SECONDS", 1e-4)
    model, logs = glass(18, 4, 1e-5)
    asked = Asked("most-probable", {"model": model}, Limits(400_000, 100))
    spins = tuple(int(state == "+1") for state in asked.result["assignment"].values())
    assert len(asked.parts) > 1 and logs[spins] == logs.max() == approx(asked.result["log_weight"])
