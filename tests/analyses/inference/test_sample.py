import csv
import io
import math

import numpy as np
import pytest
from scipy.stats import binom

from sepset.analyses.definition import Limits
from sepset.analyses.inference.exact import WET_GRASS
from sepset_core.errors import ImpossibleEvidence, InvalidRequest, TooLarge
from tests.asking import Asked, ask
from tests.oracles.inference import bayesian, glass, log_joint, marginal, random_case, random_model


def check(samples, logs):
    """No sample is impossible, and each cell of some tables of three variables has a likely count."""
    assert np.isfinite(logs[tuple(samples.T)]).all()
    for first in range(logs.ndim):
        axes = list({first, (first + 1) % logs.ndim, (first + 4) % logs.ndim})
        expected = marginal(logs, axes).clip(0, 1)
        counts = np.zeros(expected.shape, int)
        np.add.at(counts, tuple(samples[:, axes].T), 1)
        tails = np.minimum(binom.cdf(counts, len(samples), expected), binom.sf(counts - 1, len(samples), expected))
        assert tails.min() > 1e-7


@pytest.mark.parametrize("seed", range(30))
def test_samples_follow_the_posterior(seed):
    model = random_model(seed)
    case = random_case(model, np.random.default_rng(seed))
    logs, request = log_joint(model, **case), {"model": model, "count": 3000, "seed": seed, **case}
    if logs.max() == -math.inf:
        with pytest.raises(ImpossibleEvidence):
            ask("sample", **request)
    else:
        check(np.array(ask("sample", **request)["samples"], int), logs)


@pytest.mark.parametrize(("temperature", "memory_bytes"), [(3, 2**20), (1e-5, 2**20), (3, 2**30)])
def test_samples_of_a_glass_whole_and_in_slices(temperature, memory_bytes):
    model, logs = glass(18, 5, temperature)
    asked = Asked("sample", {"model": model, "count": 2000, "seed": 1}, Limits(memory_bytes, 100))
    assert (asked.estimate.details["plan"]["slices"] > 1) == (memory_bytes == 2**20)
    check((np.array(asked.result["samples"]) == "+1").astype(int), logs)


def test_a_network_too_wide_for_any_tree_is_sampled_without_evidence():
    random = np.random.default_rng(0)
    parents = [random.permutation(child)[:3] for child in range(1500)]
    model = bayesian([2] * 1500, [(own, [[0.25, 0.75]] * 2 ** len(own)) for own in parents])
    assert np.array(ask("sample", model=model, count=100, seed=1)["samples"], int).mean() == pytest.approx(
        0.75, abs=0.01
    )


def test_a_seed_fixes_the_samples():
    first = ask("sample", model=WET_GRASS, count=200)
    assert ask("sample", model=WET_GRASS, count=200, seed=first["seed"]) == first
    assert ask("sample", model=WET_GRASS, count=200, seed=first["seed"] + 1)["samples"] != first["samples"]


def test_the_file_has_the_same_samples_and_keeps_text_as_text():
    states = ['a,"b"', "=1+1", "+1"]
    model = {"kind": "markov_network", "variables": [{"name": name, "states": states} for name in ("@x", "y", "z")]}
    request = {"model": model, "count": 50, "seed": 3, "variables": ["z", "@x"]}
    asked = Asked("sample", request | {"format": "csv"})
    assert asked.estimate.needs_job and asked.result["csv"].endswith("/csv") and "samples" not in asked.result
    header, *rows = csv.reader(io.StringIO(asked.output("csv").decode()))
    assert header == ["z", "'@x"]
    assert rows == [[state.replace("=", "'=") for state in row] for row in ask("sample", **request)["samples"]]


def test_bad_requests_are_refused():
    with pytest.raises(TooLarge, match="fewer samples"):
        ask("sample", model=WET_GRASS, count=10**9)
    with pytest.raises(InvalidRequest, match="at least one"):
        ask("sample", model=WET_GRASS, count=1, variables=[])
