import numpy as np
import pytest
from pytest import approx

from sepset_core import costs
from sepset_core.datasets import Dataset
from sepset_core.datasets.dataset import TextColumn
from sepset_core.errors import InvalidRequest, UnknownVariable
from sepset_core.models import build_model
from tests.asking import Asked
from tests.core.statistics.samples import dataset
from tests.oracles.graphs import document

ROWS = 2000


def sample():
    random = np.random.default_rng(0)
    a, c, flip = (random.random((3, ROWS)) < [[0.5], [0.5], [0.2]]).astype(int)
    b, x = a ^ flip, random.normal(size=ROWS)
    return dataset(
        a=a,
        b=b,
        c=c,
        x=x + 2 * b + c,
        number=np.arange(ROWS) * 3.0,
        same=np.ones(ROWS),
        code=random.integers(300, size=ROWS),
    )


DATA = Dataset([*sample().columns, TextColumn.of("name", map(str, range(ROWS)))])


def asked(**request):
    return Asked(
        "learn", {"dataset": "d", "seed": 1} | request, stored={"d": DATA, "old": build_model(document("b>a"))}
    )


def test_the_result_has_a_model_its_class_and_what_was_left_out():
    result = asked(start="old").result
    assert build_model(result["document"]).has_numbers and result["start"]["name"] == "old"
    assert (result["directed"], result["undirected"]) == ([["b", "x"], ["c", "x"]], [["a", "b"]])
    reasons = {each["column"]: each["reason"] for each in result["left_out"]}
    assert reasons == {"number": "identifier", "same": "constant", "code": "too-many-states", "name": "identifier"}


def test_named_columns_are_kept_and_bins_cut_them():
    result = asked(columns=["B", "x", "number"], bins={"x": 3}, tiers=[["x", "a"], ["b"]]).result
    assert [len(each.get("states", ())) for each in result["document"]["variables"]] == [2, 3, 0]
    assert result["document"]["edges"] == [["x", "b"]]


def test_the_bootstrap_is_the_same_in_any_number_of_parts(monkeypatch):
    whole = asked(columns=list("abcx"), bootstrap=10, restarts=3)
    firm = {tuple(each["between"]): each["direction"] for each in whole.result["strengths"] if each["strength"] > 0.8}
    assert firm == approx({("a", "b"): 0.5, ("b", "x"): 1, ("c", "x"): 1}, abs=0.2)
    monkeypatch.setattr(costs, "PART_SECONDS", 1e-6)
    shared = asked(columns=list("abcx"), bootstrap=10, restarts=3)
    assert (len(whole.parts), len(shared.parts)) == (1, 11) and shared.result == whole.result


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"required_edges": [["a", "b"], ["b", "c"], ["c", "a"]]}, "cycle"),
        ({"required_edges": [["a", "b"]], "forbidden_edges": [["a", "b"]]}, "also forbidden"),
        ({"required_edges": [["a", "b"]], "tiers": [["b"], ["a"]]}, "earlier tier"),
        ({"required_edges": [["a", "b"]], "max_parents": 0}, "'max_parents' is 0"),
        ({"required_edges": [["x", "a"]]}, "continuous parent"),
        ({"required_edges": [["a", "a"]]}, "itself"),
        ({"required_edges": [["same", "a"]]}, "left out"),
        ({"tiers": [["a"], ["a"]]}, "two tiers"),
        ({"kind": "markov_network"}, "'x' with 'bins'"),
        ({"kind": "markov_network", "columns": ["a", "b"], "tiers": [["a"], ["b"]]}, "no way"),
        ({"columns": ["same"]}, "no column to learn from"),
        ({"columns": ["code"]}, "states"),
        ({"start": document("p>q")}, "No variable of 'start'"),
        ({"bins": {"x": [2, 1]}}, "above the one before"),
    ],
)
def test_what_contradicts_itself_is_refused(request_, cause):
    with pytest.raises(InvalidRequest, match=cause):
        asked(**request_)


def test_a_misspelt_column_is_refused():
    with pytest.raises(UnknownVariable, match="'number'"):
        asked(forbidden_edges=[["a", "nubmer"]])
