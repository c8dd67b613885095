import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import log_softmax

from sepset_core.datasets import Column
from sepset_core.errors import TooLarge
from sepset_core.statistics.regression import (
    Design,
    Dummies,
    Linear,
    Product,
    fit_line,
    least_squares,
    logistic,
    logit,
)


def levels(name, codes):
    return Column(name, codes.astype(np.uint16), tuple(map(str, range(codes.max() + 1))))


@pytest.mark.parametrize("seed", range(3))
def test_a_weighted_line_is_that_of_the_repeated_rows(seed):
    random = np.random.default_rng(seed)
    x, weights = random.normal(size=(3, 60)) * [[1e-3], [1], [1e3]], random.integers(0, 4, 60)
    y, rows = random.normal(size=3) @ x + random.normal(size=60), np.arange(10, 60)
    line = fit_line(Column("y", y), [Column("x", each) for each in x], rows, weights.astype(float))
    repeated = np.repeat(rows, weights[rows])
    expected, (squares,), *_ = np.linalg.lstsq(np.c_[np.ones(len(repeated)), x.T[repeated]], y[repeated])
    assert [line.intercept, *line.slopes] == approx(expected)
    assert [line.rows, line.variance] == approx([len(repeated), squares / len(repeated)])
    assert line.log_likelihood == approx(-len(repeated) * (np.log(2 * np.pi * line.variance) + 1) / 2)


def test_small_noise_beside_a_large_spread_is_kept_and_none_is_zero():
    random, rows = np.random.default_rng(0), np.arange(500)
    start, lasts = Column("start", 1.7e9 + 3e7 * random.normal(size=500)), random.normal(60, 2, 500)
    assert fit_line(Column("end", start.values + lasts), [start], rows).variance == approx(lasts.var(), rel=0.02)
    assert fit_line(Column("end", start.values / 3 + 60), [start], rows).variance == 0


def test_redundant_and_constant_predictors_get_no_slope():
    x = Column("x", np.arange(9.0))
    line = fit_line(Column("y", 2 * x.values), [Column("c", np.full(9, 0.1)), x, x], np.arange(9))
    assert line.slopes == approx([0, 2, 0])
    assert fit_line(x, [x], np.arange(0)).rows == 0


def test_a_spline_spans_the_natural_cubic_splines_and_goes_on_straight():
    random = np.random.default_rng(0)
    x, y, rows = np.r_[random.normal(size=200), -9, 9], random.normal(size=202), np.arange(200)
    knots = np.quantile(x[rows], np.arange(6) / 5, method="inverted_cdf")
    bends = [(np.maximum(x - k, 0) ** 3 - np.maximum(x - knots[-1], 0) ** 3) / (knots[-1] - k) for k in knots[:-1]]
    basis = np.column_stack([np.ones(202), x, *(bend - bends[-1] for bend in bends[:-1])])
    fit = least_squares(Design.additive([Column("x", x)], rows, pieces=5), y, rows)
    assert fit.predict(np.arange(202)) == approx(basis @ np.linalg.lstsq(basis[rows], y[rows])[0], abs=1e-6)


def test_a_product_gives_each_group_its_own_slope():
    random, rows = np.random.default_rng(0), np.arange(90)
    group, x = random.integers(3, size=90), random.normal(size=90)
    terms = [Dummies(levels("g", group), rows), Linear(x, rows)]
    fit = least_squares(Design([*terms, Product(*terms)]), group * x - group, rows)
    assert (fit.rank, fit.variance) == (6, 0)


@pytest.mark.parametrize(("classes", "pilot_rows"), [(2, 40_000), (3, 40_000), (3, 50)])
def test_logit_finds_the_maximum_that_a_general_optimizer_finds(classes, pilot_rows, monkeypatch):
    monkeypatch.setattr(logistic, "_PILOT_ROWS", pilot_rows)
    random, rows = np.random.default_rng(classes), np.arange(300)
    x, group, weights = random.normal(size=300), random.integers(3, size=300), random.random(300) * 3
    y = (np.outer(x + group, range(classes)) / 2 + random.gumbel(size=(300, classes))).argmax(axis=1)
    matrix = np.c_[x, np.eye(3)[group]]

    def logs(flat):
        return log_softmax(np.c_[np.zeros(300), matrix @ flat.reshape(4, -1)], axis=1)

    best = minimize(lambda flat: -weights @ logs(flat)[rows, y], np.zeros(4 * (classes - 1)))
    fit = logit(Design.additive([Column("x", x), levels("g", group)], rows), y, classes + 1, rows, weights)
    assert (fit.converged, fit.parameters, fit.log_likelihood) == (True, len(best.x), approx(-best.fun))
    assert fit.predict(rows) == approx(np.c_[np.exp(logs(best.x)), np.zeros(300)], abs=1e-4)


def test_separated_classes_have_a_likelihood_of_one_unless_there_is_a_ridge():
    x, rows = Column("x", np.linspace(-1, 1, 40)), np.arange(40)
    design, y = Design.additive([x], rows), (x.values > 0).astype(int)
    assert logit(design, y, 2, rows).log_likelihood == approx(0, abs=1e-3)
    assert logit(design, y, 2, rows, ridge=1).predict(rows).max() < 0.999


def test_too_many_parameters_are_refused():
    with pytest.raises(TooLarge, match="3,000 parameters"):
        Design.additive([levels("id", np.arange(3000))], np.arange(3000))
