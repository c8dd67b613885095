import math

import numpy as np
import pytest
from pytest import approx

from sepset_core.errors import ImpossibleEvidence, InvalidRequest, TooLarge
from sepset_core.inference import marginals, most_probable_assignment, mutual_information, samples
from sepset_core.inference.junction_tree.network import Query
from sepset_core.inference.planner import Planner
from sepset_core.models import build_model
from tests.oracles.inference import entropy, glass, log_joint, marginal, markov, random_case, random_model

QUESTIONS = [
    marginals,
    most_probable_assignment,
    lambda model, evidence, **limit: samples(model, 3, evidence, seed=0, **limit),
    lambda model, evidence, **limit: mutual_information(model, ["0"], ["1"], evidence=evidence, **limit),
]


@pytest.mark.parametrize("seed", range(20))
def test_the_functions_agree_with_the_joint_table(seed):
    document = random_model(seed)
    evidence = random_case(document, np.random.default_rng(seed))["evidence"]
    model, logs = build_model(document), log_joint(document, evidence)
    if logs.max() == -math.inf:
        for question in QUESTIONS:
            with pytest.raises(ImpossibleEvidence):
                question(model, evidence)
        return

    def log_weight(assignment):
        return logs[tuple(map(int, assignment.values()))]

    found = marginals(model, evidence)
    assert found.keys() == set(model.variables.names) - evidence.keys()
    for name, probabilities in found.items():
        assert list(probabilities.values()) == approx(marginal(logs, [int(name)]), abs=1e-11)
    assert marginals(model, evidence, ["2", "2"]).keys() == {"2"}
    assert log_weight(most_probable_assignment(model, evidence)) == approx(logs.max())
    assert all(log_weight(sample) > -math.inf for sample in samples(model, 20, evidence, seed=seed))
    expected = entropy(logs, [0, 2]) + entropy(logs, [1, 2]) - entropy(logs, [0, 1, 2]) - entropy(logs, [2])
    assert mutual_information(model, ["0"], ["1"], ["2"], evidence) == approx(expected, abs=1e-10)


@pytest.mark.parametrize("question", QUESTIONS)
def test_what_cannot_be_answered_is_refused(question):
    dense = markov([2] * 70, [((one, other), [2, 1, 1, 2]) for one in range(70) for other in range(one)])
    with pytest.raises(TooLarge, match="more memory"):
        question(build_model(dense), {})
    with pytest.raises(InvalidRequest, match="bare graph"):
        question(build_model({"kind": "bayesian_network", "variables": ["0", "1"]}), {})


def test_a_search_for_a_tree_that_cannot_fit_gives_up_early(monkeypatch):
    monkeypatch.setattr("sepset_core.inference.junction_tree.search._PATIENCE_SECONDS", 0.01)
    model = build_model(glass(8, 0, 1)[0])
    assert Planner(model, 1000).search(Query(), 1.0).final
    with pytest.raises(TooLarge, match="more memory"):
        marginals(model, memory_bytes=1000)


def test_bad_arguments_are_refused():
    model = build_model(glass(3, 0, 1)[0])
    with pytest.raises(InvalidRequest, match="overlap"):
        mutual_information(model, ["0"], ["1"], ["0"])
    with pytest.raises(InvalidRequest, match="at least 1"):
        samples(model, 0, seed=0)
    with pytest.raises(TooLarge, match="more than"):
        marginals(build_model({"kind": "ising", "lattice": {"shape": [80, 80]}}))
