import math

import numpy as np
import pytest
from pytest import approx

from sepset_core.errors import ImpossibleEvidence, UnsupportedModel
from sepset_core.inference import marginals, most_probable_assignment, mutual_information, samples
from sepset_core.models import build_model
from tests.oracles import gaussian
from tests.oracles.gaussian import chain, network

MODELS = [
    *(gaussian.random_network(seed, continuous=4, discrete=3, zeros=0.2) for seed in range(8)),
    gaussian.random_network(8),
    gaussian.random_field(9),
]


def some_evidence(document, seed):
    random = np.random.default_rng(seed)
    return {name: value for name, value in gaussian.draw(document, random).items() if random.random() < 0.35}


@pytest.mark.parametrize("seed", range(len(MODELS)))
def test_samples_have_the_posterior_moments(seed):
    document, count = MODELS[seed], 4000
    evidence, names = some_evidence(document, seed), gaussian.continuous_names(document)
    _, shares, mean, covariance = gaussian.posterior(document, evidence)
    drawn = samples(build_model(document), count, evidence, seed=seed)
    for name, own in shares.items():
        assert [sum(each[name] == state for each in drawn) / count for state in own] == approx(
            [*own.values()], abs=0.04
        )
    offsets = np.array([[each[name] for name in names] for each in drawn]) - mean
    products = offsets[:, :, None] * offsets[:, None, :]
    for found, expected in ((offsets, 0), (products, covariance)):
        assert (abs(found.mean(axis=0) - expected) <= 5 * found.std(axis=0) / math.sqrt(count) + 1e-9).all()


def test_a_plate_of_mixtures_is_sampled_whatever_joins_them():
    x = {"parents": ["z"], "intercept": [0, 10], "coefficients": {"shift": 1}, "variance": 0}
    plates = [{"name": "N", "size": 100, "variables": ["z", "x"]}]
    model = build_model(network(shift={"variance": 1}, z=[0.5, 0.5], x=x) | {"plates": plates})
    for each in samples(model, 5, seed=1):
        assert [each[f"x[{i}]"] - 10 * (each[f"z[{i}]"] == "on") for i in range(1, 101)] == approx(
            [each["shift"]] * 100
        )


@pytest.mark.parametrize("seed", range(len(MODELS)))
def test_the_mode_is_the_highest_peak(seed):
    document = MODELS[seed]
    evidence, names = some_evidence(document, seed + 1), gaussian.continuous_names(document)
    hidden = [place for place, name in enumerate(names) if name not in evidence]
    states, _, mean, _ = max(
        gaussian.conditioned(document, evidence),
        key=lambda each: each[1] / math.sqrt(np.linalg.det(each[3][hidden][:, hidden])),
    )
    assert most_probable_assignment(build_model(document), evidence) == approx(
        states | dict(zip(names, mean, strict=True))
    )


def gaussian_information(covariance, x, y, given):
    def log_volume(*sets):
        members = [member for each in sets for member in each]
        return np.linalg.slogdet(covariance[members][:, members])[1]

    return (log_volume(x, given) + log_volume(y, given) - log_volume(x, y, given) - log_volume(given)) / 2


@pytest.mark.parametrize("seed", range(8))
def test_information_between_sets_is_averaged_over_the_given_switches(seed):
    document = gaussian.random_network(seed, continuous=6, discrete=seed % 3)
    names, evidence = gaussian.continuous_names(document), {}
    evidence[names[5]] = 0.5
    found = gaussian.conditioned(document, evidence)
    each = [gaussian_information(covariance, [0, 1], [2, 3], [4]) for *_, covariance in found]
    measured = mutual_information(build_model(document), names[:2], names[2:4], [names[4], *found[0][0]], evidence)
    assert measured == approx(np.average(each, weights=[weight for _, weight, _, _ in found]), abs=1e-9)


def test_a_measurement_of_a_sum_makes_its_discrete_causes_dependent():
    total = {"parents": ["a", "b"], "intercept": [0, 1, 1, 2], "variance": 0}
    model = build_model(
        network(a=[0.5, 0.5], b=[0.5, 0.5], total=total, copy={"coefficients": {"total": 1}, "variance": 1})
    )
    assert mutual_information(model, ["a"], ["b"], evidence={"total": 1}) == approx(math.log(2))
    assert mutual_information(model, ["a"], ["copy"], ["total"]) == 0
    for x, y, reason in (("a", "total", "mixes discrete and continuous"), ("copy", "total", "a mixture over 'a', 'b'")):
        with pytest.raises(UnsupportedModel, match=reason):
            mutual_information(model, [x], [y])


def test_a_variable_with_no_noise_tells_everything_or_nothing():
    model = build_model(chain(3, 0.3, variance=0))
    assert mutual_information(model, ["x0"], ["x2"]) == math.inf
    assert mutual_information(model, ["x0"], ["x1"], ["x2"]) == 0


def test_every_question_refuses_a_contradiction():
    model, evidence = build_model(chain(4, 2, variance=0)), {"x0": 1, "x1": 3}
    for ask in (
        lambda: marginals(model, evidence),
        lambda: most_probable_assignment(model, evidence),
        lambda: samples(model, 1, evidence, seed=1),
        lambda: mutual_information(model, ["x2"], ["x3"], evidence=evidence),
    ):
        with pytest.raises(ImpossibleEvidence):
            ask()
