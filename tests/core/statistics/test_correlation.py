import numpy as np
import pytest
from pytest import approx
from scipy import stats

from sepset_core.statistics import correlation
from sepset_core.statistics.findings import Reason
from tests.core.statistics.samples import dataset, finding, findings
from tests.oracles.statistics import residuals


def correlated(seed, rows=60):
    random = np.random.default_rng(seed)
    return dict(zip("abcde", (np.eye(5) + random.normal(size=(5, 5)) / 3) @ random.normal(size=(5, rows)), strict=True))


def test_pearsons_correlation_is_scipys():
    columns = correlated(0)
    found, expected = finding(dataset(**columns), "a _||_ b"), stats.pearsonr(columns["a"], columns["b"])
    assert (found["measure"], found["p_value"], found["df"]) == approx((*expected, 58))
    assert (found["low"], found["high"]) == approx(expected.confidence_interval())


@pytest.mark.parametrize("seed", range(6))
def test_a_partial_correlation_is_that_of_residuals_on_its_own_complete_rows(seed, monkeypatch):
    monkeypatch.setattr(correlation, "BLOCK_VALUES", 1)
    monkeypatch.setattr(correlation, "SHARED_COLUMNS", 3)
    columns = correlated(seed, 2500)
    for name in "ace"[: seed % 4]:
        columns[name][np.random.default_rng([seed, ord(name)]).random(2500) < 0.2] = np.nan
    scopes = ["abc", "bd", "deab", "cabde"]
    statements = [f"{x} _||_ {y} | {', '.join(given)}" for x, y, *given in scopes]
    for scope, found in zip(scopes, findings(dataset(**columns), statements), strict=True):
        values = np.array([columns[name] for name in scope])
        x, y, *given = values[:, ~np.isnan(values).any(axis=0)]
        r, df = np.corrcoef(residuals(x, *given), residuals(y, *given))[0, 1], len(x) - 2 - len(given)
        t = r * np.sqrt(df / (1 - r * r))
        assert (found["rows"], found["df"], found["measure"], found["statistic"]) == approx((len(x), df, r, t))
        assert found["p_value"] == approx(2 * stats.t.sf(abs(t), df), rel=1e-6)


def test_a_set_against_a_column_is_the_f_test_of_a_regression():
    a, b, c, d, _ = (columns := correlated(1)).values()
    without, with_both = (np.sum(residuals(c, *given) ** 2) for given in ([d], [d, a, b]))
    f = (without - with_both) / 2 / (with_both / 56)
    for found in findings(dataset(**columns), ["a, b _||_ c | d", "c _||_ a, b | d"]):
        assert (found["statistic"], found["df"], found["p_value"]) == approx((f, 56, stats.f.sf(f, 2, 56)))


@pytest.mark.parametrize(("scale", "shift"), [(1, 2.0**40), (1e300, 0), (1e-300, 0), (-1, -1e12)])
def test_offsets_and_scales_lose_no_precision(scale, shift):
    columns = {name: np.round(values * 1024) / 1024 for name, values in correlated(2).items()}
    moved = dataset(**{name: values * scale + shift for name, values in columns.items()})
    expected = finding(dataset(**columns), "a _||_ b | c, d")["measure"]
    assert finding(moved, "a _||_ b | c, d")["measure"] == approx(expected, abs=1e-13)


@pytest.mark.parametrize("shift", [0, 1e8, 1e12])
@pytest.mark.parametrize(
    ("statement", "reason", "at_fault"),
    [
        ("flat _||_ a", Reason.CONSTANT, "flat"),
        ("a _||_ b | flat", Reason.CONSTANT, "flat"),
        ("sum _||_ c | a, b", Reason.COLLINEAR, "sum"),
        ("c _||_ sum | a, b", Reason.COLLINEAR, "sum"),
        ("c _||_ d | a, b, sum", Reason.COLLINEAR, "sum"),
    ],
)
def test_constant_and_collinear_columns_are_named(statement, reason, at_fault, shift):
    columns = correlated(3)
    columns |= {"flat": np.full(60, 0.1), "sum": columns["a"] + 30 * columns["b"]}
    data = dataset(**{name: values + shift for name, values in columns.items()})
    found = finding(data, statement)
    assert (found["reason"], found["column"]) == (reason, data.index(at_fault))
    assert np.isnan(found["p_value"])


def test_a_perfect_correlation_is_testable_and_too_few_rows_are_not():
    data = dataset(a=[1.0, 2, 4], b=[-2.0, -4, -8], c=[0.0, 5, 1])
    perfect, cramped = findings(data, ["a _||_ b", "a _||_ c | b"])
    assert (perfect["measure"], perfect["p_value"], perfect["reason"]) == (-1, 0, Reason.NONE)
    assert cramped["reason"] == Reason.FEW_ROWS
