"""A row with a weight counts as that many rows."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import chi2_contingency

from sepset_core.graphs import Dag
from sepset_core.statistics import Settings, check_model
from sepset_core.statistics.findings import RECORD
from sepset_core.statistics.matrices import DependenceMatrix
from tests.core.statistics.samples import dataset, finding, findings


def weighted_and_repeated(seed, rows=60):
    random = np.random.default_rng(seed)
    columns = {name: random.integers(-1, size, rows) for name, size in zip("abcd", (2, 3, 50, 50), strict=True)}
    columns |= {name: np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows)) for name in "xyz"}
    weights = random.integers(1, 2 + 20 * (seed % 2) + seed, rows)
    return dataset(weights, **columns), dataset(**{name: values.repeat(weights) for name, values in columns.items()})


def assert_same(found, expected):
    for name in RECORD.names:
        assert found[name] == approx(expected[name], nan_ok=True, abs=1e-9), name


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("test", "statements"),
    [
        ("g", ["a _||_ b", "a _||_ b | c", "a, b _||_ c | d"]),
        ("chi-square", ["a _||_ b"]),
        ("correlation", ["x _||_ y", "x _||_ y | z, a", "x, a _||_ y, z"]),
        ("nearest-neighbors", ["x _||_ a | y"]),
    ],
)
def test_each_test_gives_what_the_repeated_rows_give(test, statements, seed):
    both = weighted_and_repeated(seed)
    assert_same(*(findings(data, statements, test, permutations=20, max_rows=200) for data in both))


@pytest.mark.parametrize("measure", ["correlation", "partial-correlation"])
def test_so_does_a_matrix(measure):
    matrices = [DependenceMatrix(data, list("xyz"), measure, "auto", Settings()) for data in weighted_and_repeated(1)]
    found, expected = (matrix.plan.run((0, 3)) for matrix in matrices)
    assert_same(found, expected)
    assert (matrices[0].rows(found) == matrices[1].rows(expected)).all()


def test_so_does_the_check_of_a_model():
    graph = Dag.from_edges([("a", "b"), ("b", "c")])
    assert_same(*(check_model(graph, data).findings for data in weighted_and_repeated(1)))


@pytest.mark.parametrize("counts", [[40.5, 10.25, 9.1, 30.7], [4e10, 1e10, 2e10, 3e10]])
@pytest.mark.parametrize(("test", "power"), [("g", 0), ("chi-square", 1)])
def test_fractions_and_populations_are_counted_exactly(counts, test, power):
    found = finding(dataset(counts, a=[0, 0, 1, 1], b=[0, 1, 0, 1]), "a _||_ b", test)
    expected = chi2_contingency(np.reshape(counts, (2, 2)), correction=False, lambda_=power)
    assert [found["statistic"], found["p_value"], found["rows"]] == approx([*expected[:2], sum(counts)], rel=1e-9)
