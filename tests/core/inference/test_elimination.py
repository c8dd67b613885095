import math

import numpy as np
import pytest
from pytest import approx
from scipy.special import logsumexp

from sepset_core.inference.elimination import Elimination
from sepset_core.models import build_model
from tests.oracles.inference import bayesian, glass, log_joint, marginal, random_model, state_counts


def check(document, logs, seed):
    """Hold 30 rows to the joint table, and return how many were declined."""
    random, sizes = np.random.default_rng(seed), logs.shape
    targets = random.permutation(len(sizes))[: seed % 4].astype(np.int32)
    states = np.where(
        random.random((30, len(sizes))) < random.random((30, 1)), -1, random.integers(sizes, size=(30, len(sizes)))
    )
    states[:, targets] = -1
    found = Elimination(build_model(document), targets).run(states, 1)
    for row, log_weight, probabilities in zip(states, found.log_weights, found.probabilities, strict=True):
        own = logs[tuple(slice(None) if state < 0 else slice(state, state + 1) for state in row)]
        if math.isnan(log_weight):
            continue
        assert log_weight == (-math.inf if own.max() == -math.inf else approx(logsumexp(own), abs=1e-9))
        if log_weight > -math.inf:
            expected = [share for target in targets for share in marginal(own, [target])]
            assert probabilities == approx(expected, rel=1e-9, abs=1e-270)
    return np.isnan(found.log_weights).sum()


@pytest.mark.parametrize("seed", range(60))
def test_a_row_is_answered_exactly_or_declined_for_the_range_of_its_numbers(seed):
    document = random_model(seed)
    logs = log_joint(document)
    declined = check(document, logs, seed)
    tables = [each.get("values") or each["probabilities"] for each in document.get("factors", document.get("tables"))]
    assert declined == 0 or min(value for table in tables for value in table if value) < 1e-10


@pytest.mark.parametrize(("temperature", "declined"), [(2, False), (1e-4, True)])
def test_an_ising_model(temperature, declined):
    assert (check(*glass(9, 1, temperature), seed=2) > 0) == declined


def test_a_thousand_features_do_not_underflow():
    document = bayesian([2] * 1001, [([], [0.5, 0.5])] + [([0], [0.1, 0.9, 0.2, 0.8])] * 1000)
    row = np.array([[-1] + [0] * 145 + [1] * 855])
    found = Elimination(build_model(document), np.zeros(1, np.int32)).run(row, 1)
    logs = np.log(0.5) + np.log([[0.1, 0.9], [0.2, 0.8]]) @ [145, 855]
    assert found.log_weights[0] == approx(logsumexp(logs))
    assert found.probabilities[0] == approx(np.exp(logs - logsumexp(logs)))


@pytest.mark.parametrize(("free", "seconds", "declined"), [(63, 1, False), (64, 1, True), (63, 1e-7, True)])
def test_a_component_that_is_too_large_or_too_slow_is_declined(free, seconds, declined):
    document = bayesian([2] * 70, [([], [0.5, 0.5])] + [([at], [0.9, 0.1, 0.1, 0.9]) for at in range(69)])
    rows = np.zeros((2, len(state_counts(document))), np.int32)
    rows[0, :free] = rows[1, 0] = -1
    found = Elimination(build_model(document), np.zeros(1, np.int32)).run(rows, seconds)
    assert math.isnan(found.log_weights[0]) == declined
    assert declined or found.probabilities[0, 0] == approx(0.5 + 0.5 * 0.8**free, rel=1e-12)
