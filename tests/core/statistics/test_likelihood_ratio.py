import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchmarks.mixed_designs import DESIGNS
from sepset_core.datasets import Column, Dataset
from sepset_core.statement import Statement
from sepset_core.statistics import independence_tests
from sepset_core.statistics.choice import TEST_NAMES
from sepset_core.statistics.findings import Reason


def column(name, values):
    if values.dtype.kind == "f":
        return Column(name, values)
    return Column(name, values.astype(np.uint16), tuple(map(str, range(values.max() + 1))))


def finding(columns, x=("x",), y=("y",), weights=None, test="auto"):
    dataset = Dataset([column(*each) for each in columns.items()], None if weights is None else Column("n", weights))
    statement = Statement(list(x), list(y), [name for name in columns if name not in (*x, *y)])
    return independence_tests(dataset, [statement], test)[0]


@pytest.mark.parametrize("levels", [2, 5])
def test_with_nothing_given_it_is_the_analysis_of_variance(levels):
    random = np.random.default_rng(levels)
    x = np.arange(30) % levels
    y = random.normal(size=30) + x / 2
    found = finding({"x": x, "y": np.r_[y[:-1], np.nan]})
    assert (TEST_NAMES[int(found["test"])], found["df"], found["rows"]) == ("regression", levels - 1, 29)
    assert found["p_value"] == approx(stats.f_oneway(*(y[:-1][x[:-1] == k] for k in range(levels))).pvalue)
    assert finding({"x": y[:-1], "y": x[:-1]})["p_value"] == found["p_value"]


def test_between_discrete_columns_it_measures_what_the_g_test_does():
    random = np.random.default_rng(0)
    columns = {"x": random.integers(3, size=2000), "y": random.integers(4, size=2000)}
    by_logit, by_table = finding(columns, test="regression"), finding(columns, test="g")
    assert (by_logit["df"], by_logit["measure"]) == (6, approx(by_table["measure"], rel=1e-5))


@pytest.mark.parametrize("design", DESIGNS)
def test_it_keeps_its_size_and_has_power(design):
    random = np.random.default_rng(0)
    assert sum(finding(DESIGNS[design](random, 300, 0))["p_value"] < 0.05 for _ in range(100)) <= 11
    assert sum(finding(DESIGNS[design](random, 300, 0.8))["p_value"] < 0.05 for _ in range(10)) >= 9


@pytest.mark.parametrize("design", DESIGNS)
def test_a_weight_counts_as_so_many_rows(design):
    random = np.random.default_rng(1)
    columns, counts = DESIGNS[design](random, 150, 0.3), random.integers(1, 4, 150)
    weighted = finding(columns, weights=counts.astype(float))
    repeated = finding({name: values.repeat(counts) for name, values in columns.items()})
    assert [weighted[name] for name in ("statistic", "df", "rows")] == approx(
        [repeated[name] for name in ("statistic", "df", "rows")], rel=1e-4
    )


def test_sets_add_up_their_degrees_of_freedom():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 400))
    columns = {
        "a": a,
        "b": b + a,
        "c": random.integers(3, size=400),
        "d": (b > 0).astype(int),
        "e": random.normal(size=400),
    }
    found = finding(columns, x=["a", "d"], y=["b", "c"])
    assert (found["df"], found["p_value"] < 1e-10) == (6, True)


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"x": np.zeros(20, int), "y": np.arange(20.0)}, Reason.CONSTANT),
        ({"x": np.arange(20), "y": np.arange(20.0) ** 2}, Reason.FEW_ROWS),
        ({"x": np.arange(20) % 2, "y": np.full(20, np.nan)}, Reason.FEW_ROWS),
        ({"x": np.arange(20) % 2, "y": np.arange(20.0), "z": np.arange(20) % 4}, Reason.COLLINEAR),
        ({"x": np.arange(20) % 2, "y": np.arange(20.0), "z": np.arange(20.0) * 3}, Reason.COLLINEAR),
        ({"x": np.arange(6000) % 3000, "y": np.arange(6000.0)}, Reason.MANY_PARAMETERS),
    ],
)
def test_what_cannot_be_tested_says_why(columns, reason):
    found = finding(columns)
    assert (found["reason"], np.isnan(found["p_value"])) == (reason, True)


def test_a_perfect_fit_is_the_strongest_dependence():
    x = np.arange(40) % 2
    found = finding({"x": x, "y": x * 1.5})
    assert (found["p_value"], found["effect"], np.isfinite(found["statistic"])) == (0, approx(1), True)
