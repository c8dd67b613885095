import numpy as np
import pytest
from pytest import approx

from sepset_core.datasets.dataset import Column, Dataset
from sepset_core.errors import InvalidRequest, TooLarge, UnknownState, UnsupportedModel
from sepset_core.models import build_model
from tests.asking import Asked
from tests.core.statistics.samples import dataset
from tests.oracles.graphs import document

DATA = dataset(a=[0, 0, 0, 1, 1, -1], b=[0, 0, 1, 0, 0, 1], c=[0, 1, 1, 1, -1, 0], x=np.arange(6) / 7)


def fit(model, data=DATA, **request):
    result = Asked("fit", {"model": model, "dataset": "d"} | request, stored={"d": data}).result
    assert build_model(result["document"]).warnings == ()
    return result


def tables(result):
    return {table["variable"]: table["probabilities"] for table in result["document"]["tables"]}


def test_tables_are_the_counts_of_each_familys_complete_rows_plus_the_prior():
    result = fit(document("a>c b>c"), prior=0.5)
    assert tables(result)["a"] == approx([3.5 / 6, 2.5 / 6])
    assert tables(result)["c"] == approx([0.5, 0.5, 0.25, 0.75, 0.25, 0.75, 0.5, 0.5])
    assert result["tables"][1] == {"variable": "c", "rows": 4, "unseen_count": 1, "unseen": [{"a": "1", "b": "1"}]}


def test_without_a_prior_a_row_with_no_data_is_uniform():
    assert tables(fit(document("a>c b>c"), prior=0))["c"] == [0.5, 0.5, 0, 1, 0, 1, 0.5, 0.5]


def test_declared_states_keep_their_order_and_match_other_spellings():
    variables = [
        {"name": "ok", "states": ["True", "False", "Maybe"], "label": "Fine?"},
        {"name": "s", "states": ["+1", "-1"]},
    ]
    codes = np.array([0, 1, 1, 1], np.uint8)
    data = Dataset([Column("OK", codes, ("FALSE", "TRUE")), Column("spin", codes, ("-1", "1"))])
    result = fit({"kind": "bayesian_network", "variables": variables}, data, prior=0, columns={"s": "spin"})
    assert result["document"]["variables"] == variables
    assert tables(result) == {"ok": [0.75, 0.25, 0], "s": [0.75, 0.25]}


def test_a_refit_keeps_the_order_of_parents():
    fitted = fit(document("a>c b>c"))["document"]
    fitted["tables"][1]["parents"] = ["b", "a"]
    again = fit(fitted, prior=0)["document"]["tables"][1]
    assert (again["parents"], again["probabilities"]) == (["b", "a"], [0.5, 0.5, 0, 1, 0, 1, 0.5, 0.5])


def test_copies_on_a_plate_share_one_table():
    model = document("a>y") | {"plates": [{"name": "N", "size": 2, "variables": ["y"]}]}
    result = fit(model, prior=0, columns={"y[1]": "b", "y[2]": "c"})
    assert tables(result)["y"] == approx([3 / 6, 3 / 6, 2 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("model", "error", "cause"),
    [
        (document("a>b", "markov_network"), UnsupportedModel, "markov_network"),
        (document("a>b", latent=["a"]), UnsupportedModel, "hidden 'a'"),
        (document("a>x"), InvalidRequest, "'x' is continuous"),
        ({"kind": "bayesian_network", "variables": [{"name": "a", "states": ["0", "2"]}]}, UnknownState, "holds '1'"),
    ],
)
def test_what_cannot_be_fitted(model, error, cause):
    with pytest.raises(error, match=cause):
        fit(model)


def test_a_table_too_large_is_refused_before_it_is_made():
    names = [f"v{number}" for number in range(70)]
    with pytest.raises(TooLarge):
        fit(document([(name, "v0") for name in names[1:]]), dataset(**dict.fromkeys(names, (0, 1))))
