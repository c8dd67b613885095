from functools import partial, reduce

import numpy as np
import pytest
from pytest import approx
from scipy.stats import mannwhitneyu

from sepset_core.datasets import Column, Dataset
from sepset_core.prediction.folds import Folds
from sepset_core.prediction.roc import CURVE_POINTS, merged_rankings, ranking_of, roc_of


def scores(seed, digits):
    random = np.random.default_rng(seed)
    probabilities = random.beta(0.3, 0.5, 5000).round(digits)
    return probabilities, random.random(5000) < 0.1 + 0.8 * probabilities


def in_blocks(probabilities, truths, most, blocks):
    pieces = zip(np.array_split(probabilities, blocks), np.array_split(truths, blocks), strict=True)
    rankings = [ranking_of(own, is_true, np.ones(len(own)), most) for own, is_true in pieces]
    return reduce(partial(merged_rankings, most=most), rankings)


@pytest.mark.parametrize("digits", [1, 3, 8])
def test_the_area_is_that_of_mann_and_whitney_and_every_point_is_on_the_curve(digits):
    probabilities, truths = scores(digits, digits)
    roc = roc_of(in_blocks(probabilities, truths, 10_000, 7))
    pairs = truths.sum() * (~truths).sum()
    assert roc.area == approx(mannwhitneyu(probabilities[truths], probabilities[~truths]).statistic / pairs, abs=1e-12)
    called = probabilities >= roc.thresholds[:, None] - 1e-9
    assert roc.true_positive_rates == approx(called[:, truths].mean(axis=1))
    assert roc.false_positive_rates == approx(called[:, ~truths].mean(axis=1))
    assert len(called) <= CURVE_POINTS and called[-1].all()


def test_a_ranking_stays_small_and_does_not_depend_on_the_blocks():
    probabilities, truths = scores(0, 15)
    one, many = (in_blocks(probabilities, truths, 1024, blocks) for blocks in (1, 50))
    assert len(one["odds"]) <= 1024 and all(np.array_equal(one[key], many[key]) for key in one)
    assert roc_of(one).area == approx(roc_of(in_blocks(probabilities, truths, 10_000, 1)).area, abs=1e-4)


def test_folds_share_out_every_case_of_a_weighted_row():
    weights = np.array([0.25, 1, 2.5, 10_000, 3, 1, 1])
    folds = Folds(Dataset([Column("x", np.zeros(7))], Column("count", weights)), 4, seed=1)
    held = np.array([folds.held_out(fold) for fold in range(4)])
    assert held.sum(axis=0).tolist() == weights.tolist() and (held[folds.homes, np.arange(7)] > 0).all()
    assert held[:, 3] == approx([2500] * 4, abs=200) and sorted(np.bincount(folds.homes)) == [1, 2, 2, 2]
