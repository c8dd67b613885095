import numpy as np
import pytest
from pytest import approx

from sepset_core.datasets.dataset import Column, Dataset
from sepset_core.errors import InvalidRequest, TooLarge, UnknownState, UnsupportedModel
from sepset_core.models import build_model
from tests.asking import Asked
from tests.core.statistics.samples import dataset
from tests.oracles.graphs import document

DATA = dataset(a=[0, 0, 0, 1, 1], b=[0, 0, 1, 0, 0], c=[0, 1, 1, 1, 1], x=np.arange(5) / 7)


def fit(model, data=DATA, **request):
    result = Asked("fit", {"model": model, "dataset": "d"} | request, stored={"d": data}).result
    assert build_model(result["document"]).warnings == ()
    return result


def tables(result):
    return {table["variable"]: table["probabilities"] for table in result["document"]["tables"]}


def test_tables_are_the_counts_plus_the_prior():
    result = fit(document("a>c b>c"), prior=0.5)
    assert tables(result)["a"] == approx([3.5 / 6, 2.5 / 6])
    assert tables(result)["c"] == approx([0.5, 0.5, 0.25, 0.75, 1 / 6, 5 / 6, 0.5, 0.5])
    assert result["tables"][1] == {"variable": "c", "rows": 5, "unseen_count": 1, "unseen": [{"a": "1", "b": "1"}]}
    assert (result["converged"], result["iterations"], result["method"]) == (True, 0, "maximum-likelihood")


def test_a_diagnosis_recorded_mostly_after_a_positive_screen_keeps_its_prevalence():
    screen, ill = np.repeat([[1, 1, 0, 0, 0], [1, 0, 1, 0, -1]], [90, 90, 1, 81, 738], axis=1)
    data, model = dataset(screen=screen, ill=ill), document("ill>screen")
    assert tables(fit(model, data, prior=0))["ill"] == approx([0.9, 0.1], abs=1e-4)
    dropped = fit(model, data, prior=0, incomplete="drop")
    assert (dropped["rows"], tables(dropped)["ill"][1]) == (262, approx(91 / 262))


def test_each_row_of_the_experts_tables_counts_as_so_many_rows():
    expert = fit(document("a>c"))["document"]
    expert["tables"][1]["probabilities"] = [1, 0, 0.5, 0.5]
    assert tables(fit(expert, experience=2, prior=0))["c"] == approx([3 / 5, 2 / 5, 1 / 4, 3 / 4])


def test_much_experience_keeps_the_experts_regression():
    expert = fit(document("x>y"), dataset(x=[0.5, 1, 2, 7], y=[1.5, 2, 1, 9]))["document"]
    again = fit(expert, dataset(x=[10.5, 20, 40], y=[1.5, 0, -8]), experience=1e11)["document"]["tables"][1]
    for field in ("intercept", "coefficients", "variance"):
        assert again[field] == approx(expert["tables"][1][field], rel=1e-5)


def test_bins_become_states_with_cuts_that_later_data_follow():
    result = fit(document("x>a"), bins={"x": [1 / 7, 0.5]}, prior=0)
    states = ["below 0.14285714285714285", "0.14285714285714285 to 0.5", "0.5 and above"]
    assert result["document"]["variables"][0] == {"name": "x", "states": states, "cuts": [1 / 7, 0.5]}
    assert tables(result)["x"] == approx([0.2, 0.6, 0.2])
    assert tables(fit(result["document"], dataset(x=[0.3, 9.0], a=[0, 1]), prior=0))["x"] == [0, 0.5, 0.5]
    quarters = fit(document("x>a"), dataset(x=np.arange(8.0), a=[0, 1] * 4), bins={"x": 4})
    assert quarters["document"]["variables"][0]["cuts"] == [2, 4, 6]


def test_a_state_with_too_few_rows_for_a_regression_takes_that_of_all():
    result = fit(document("b>x"))
    assert result["tables"][1]["unseen"] == [{"b": "1"}]
    assert result["document"]["tables"][1]["variance"] == approx([2.5 / 49, 2 / 49])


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
    assert tables(result)["y"] == approx([3 / 6, 3 / 6, 2 / 4, 2 / 4])


@pytest.mark.parametrize(
    ("model", "error", "cause"),
    [
        (document("a>b", latent=["a"]), UnsupportedModel, "hidden 'a'"),
        (document("a>b") | {"bidirected": [["a", "b"]]}, UnsupportedModel, "bidirected"),
        (document("x>a"), InvalidRequest, "'x' is continuous.*'bins'"),
        (document("x>a", "markov_network"), InvalidRequest, "'x' is continuous.*'bins'"),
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
