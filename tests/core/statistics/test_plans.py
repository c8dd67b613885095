import numpy as np
import pytest

from sepset_core.errors import InvalidRequest
from sepset_core.statement import Statement
from sepset_core.statistics import Settings, independence_tests
from sepset_core.statistics.choice import TEST_NAMES
from sepset_core.statistics.measures import StatementTests
from tests.core.statistics.samples import dataset, findings

_RANDOM = np.random.default_rng(0)
DATA = dataset(
    **dict(zip("abc", _RANDOM.integers(-1, 3, (3, 200)), strict=True)),
    **dict(zip("xy", _RANDOM.normal(size=(2, 200)), strict=True)),
)


@pytest.mark.parametrize("test", TEST_NAMES)
def test_every_test_finds_the_same_however_its_work_is_cut(test):
    statements = [Statement(["a"], ["b"]), Statement(["a"], ["c"], ["b"]), Statement(["a", "b"], ["c"])]
    plan = StatementTests(DATA, statements, test, Settings(permutations=19)).plan
    parts = np.concatenate([plan.run(part, threads=2) for part in [(0, 1), (1, 3)]])
    np.testing.assert_allclose(parts.view(np.float64), plan.run((0, 3)).view(np.float64), rtol=1e-12)
    assert not np.isnan(parts["p_value"]).any()


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ("auto", ["g", "correlation", "regression"]),
        ("mutual-information", ["g", "nearest-neighbors", "nearest-neighbors"]),
    ],
)
def test_a_statement_gets_the_first_test_that_suits_its_columns(wanted, expected):
    found = findings(DATA, ["a _||_ b", "x _||_ y", "x _||_ y | a"], wanted, permutations=19)
    assert [TEST_NAMES[int(place)] for place in found["test"]] == expected


def test_bad_input_reaches_no_kernel():
    with pytest.raises(InvalidRequest, match="at least one variable"):
        independence_tests(DATA, [Statement(["a"], [])])
    with pytest.raises(InvalidRequest, match="no test 't'"):
        findings(DATA, ["a _||_ b"], "t")
    with pytest.raises(InvalidRequest, match="65,535"):
        Settings(max_rows=100_000)
    with pytest.raises(InvalidRequest, match="one neighbour"):
        Settings(neighbors=-1)
