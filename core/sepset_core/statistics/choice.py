"""The tests of independence that there are, and which one a statement gets."""

from collections.abc import Sequence

import numpy as np

from sepset_core.arrays import Integers
from sepset_core.datasets.dataset import Column
from sepset_core.errors import InvalidRequest, listed, shown
from sepset_core.numbered import NumberedStatements
from sepset_core.statistics.contingency import ChiSquareTest, GTest
from sepset_core.statistics.correlation import CorrelationTest
from sepset_core.statistics.independence_test import IndependenceTest
from sepset_core.statistics.likelihood_ratio import RegressionTest
from sepset_core.statistics.neighbors import NearestNeighborsTest

TESTS: tuple[type[IndependenceTest], ...] = (
    GTest,
    ChiSquareTest,
    CorrelationTest,
    NearestNeighborsTest,
    RegressionTest,
)
TEST_NAMES = tuple(test.name for test in TESTS)

PREFERENCES: dict[str, Sequence[type[IndependenceTest]]] = {
    "auto": (GTest, CorrelationTest, RegressionTest),
    "mutual-information": (GTest, NearestNeighborsTest),
    **{test.name: (test,) for test in TESTS},
}
"""For each way to ask, a statement gets the first test that suits all its columns, or else the last."""


def choose_tests(columns: Sequence[Column], statements: NumberedStatements, wanted: str) -> Integers:
    """Return a place in `TESTS` for each statement. `wanted` is a key of `PREFERENCES`."""
    if wanted not in PREFERENCES:
        raise InvalidRequest(f"There is no test {shown(wanted)}; use one of {listed(PREFERENCES)}.")
    *preferred, last = PREFERENCES[wanted]
    tests = np.full(len(statements), TESTS.index(last))
    for test in reversed(preferred):
        unsuited = np.array([not test.suits(column) for column in columns], np.int64)
        tests[statements.total(unsuited) == 0] = TESTS.index(test)
    return tests


def needs_levels(wanted: str) -> bool:
    """Say whether columns that repeat a few numbers are to be made discrete for the wanted test."""
    return any(test.needs_levels for test in TESTS if test.name == wanted)
