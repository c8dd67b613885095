import itertools

import numpy as np
import pytest
from pytest import approx

from sepset.analyses.running import LocalRun
from sepset_core import costs
from sepset_core.datasets.dataset import Column, Dataset
from sepset_core.errors import InvalidRequest, UnknownVariable
from sepset_core.statistics import contingency
from tests.asking import Asked
from tests.core.statistics.samples import dataset

_X, _NOISE, _Z = np.random.default_rng(0).normal(size=(3, 200))
_NUMBERS = dataset(x=_X, square=_X**2 + _NOISE / 4, z=_Z, sign=(_X > 0) * 1, score=np.round(_Z), flat=0 * _X)
DATA = Dataset([*_NUMBERS.columns, Column("color", (np.arange(200) % 3).astype(np.uint8), ("blue", "green", "red"))])


def asked(run=None, **request):
    return Asked("dependence", {"dataset": "d", "seed": 1, "permutations": 99} | request, stored={"d": DATA}, run=run)


def results(*statements, **request):
    return asked(statements=statements, **request).result["results"]


def test_auto_chooses_by_the_types_of_the_columns():
    found = results("x _||_ z", "sign _||_ color", "x _||_ z | color")
    assert [(each["test"], each["p_method"]) for each in found] == [
        ("correlation", "t"),
        ("g", "chi-square"),
        ("regression", "chi-square"),
    ]
    assert found[0]["confidence_interval"][0] < found[0]["correlation"] < found[0]["confidence_interval"][1]


def test_a_seed_is_reported_only_if_it_was_used():
    assert "seed" not in asked(statements=["x _||_ z"]).result
    assert asked(statements=["x _||_ color"], test="nearest-neighbors").result["seed"] == 1
    assert results() == []


def test_side_by_side_shows_what_correlation_misses():
    square, color = (each["measures"] for each in results("x _||_ square | z", "x _||_ color", side_by_side=True))
    assert [square[measure]["given"] for measure in square] == [[], ["z"], [], ["z"]]
    assert [square[measure]["p_value"] <= 0.01 for measure in square] == [False, False, True, True]
    assert "'color' has more than two levels" in color["correlation"]["reason"]


def test_a_named_test_takes_what_it_can_and_refuses_the_rest():
    assert results("sign _||_ x", test="correlation")[0]["correlation"] == approx(np.corrcoef(_X > 0, _X)[0, 1])
    assert results("sign _||_ score", test="g")[0]["df"] == len(np.unique(np.round(_Z))) - 1
    with pytest.raises(InvalidRequest, match="'x' is continuous"):
        results("sign _||_ x", test="g")
    with pytest.raises(InvalidRequest, match="'color' has more than two levels"):
        results("x _||_ color", test="correlation")


def test_an_untestable_statement_gives_its_reason():
    (found,) = results("x _||_ flat")
    assert (found["testable"], found["p_value"], found["correlation"]) == (False, None, None)
    assert found["reason"] == "'flat' is constant in the 200 rows used."


@pytest.mark.parametrize(
    ("measure", "test", "key"),
    [
        ("correlation", "correlation", "correlation"),
        ("partial-correlation", "correlation", "correlation"),
        ("mutual-information", "nearest-neighbors", "mutual_information"),
    ],
)
def test_a_matrix_holds_what_the_statements_give(measure, test, key):
    names = ["x", "square", "z", "sign"]
    matrix = asked(matrix=measure, columns=names).result["matrix"]
    for i, j in itertools.combinations(range(4), 2):
        rest = [name for name in names if name not in (names[i], names[j]) and measure == "partial-correlation"]
        (single,) = results({"x": [names[i]], "y": [names[j]], "given": rest}, test=test)
        assert matrix["values"][i][j] == matrix["values"][j][i] == approx(single[key])
        assert (matrix["p_values"][i][j], matrix["rows"][i][j]) == approx((single["p_value"], 200))


@pytest.mark.parametrize("measure", ["correlation", "partial-correlation"])
def test_a_matrix_takes_the_columns_that_it_can_and_explains_its_gaps(measure):
    matrix = asked(matrix=measure).result["matrix"]
    assert matrix["columns"] == ["x", "square", "z", "sign", "score", "flat"]
    assert (matrix["values"][0][5], matrix["reasons"]) == (None, ["'flat' is constant in the 200 rows used."])


def test_parts_batches_and_threads_change_nothing(monkeypatch):
    statements = ["x _||_ z", "sign _||_ color", "x _||_ color", "color _||_ sign", "z _||_ square | x"] * 2
    whole = asked(statements=statements)
    monkeypatch.setattr(contingency, "BATCH_SECONDS", 1e-9)
    assert asked(LocalRun(threads=2), statements=statements).result == whole.result
    monkeypatch.setattr(costs, "PART_SECONDS", 1e-9)
    cut = asked(statements=statements)
    assert len(cut.parts) > len(whole.parts)
    assert cut.result == whole.result


@pytest.mark.parametrize(
    ("request_", "error", "cause"),
    [
        ({}, InvalidRequest, "either"),
        ({"statements": ["x _||_ sqare"]}, UnknownVariable, "Did you mean 'square'"),
        ({"statements": ["x _||_ X"]}, InvalidRequest, "Both 'x' and 'X'"),
        ({"matrix": "correlation", "test": "g"}, InvalidRequest, "gives no correlation"),
        ({"matrix": "correlation", "columns": ["x"]}, InvalidRequest, "two columns"),
        ({"matrix": "partial-correlation", "columns": ["x", "color"]}, InvalidRequest, "'color'"),
    ],
)
def test_bad_requests(request_, error, cause):
    with pytest.raises(error, match=cause):
        asked(**request_)
