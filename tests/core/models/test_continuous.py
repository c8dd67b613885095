from copy import deepcopy

import numpy as np
import pytest
from pytest import approx

from sepset_core.datasets import Column, Dataset
from sepset_core.datasets.matching import match_columns
from sepset_core.errors import InvalidModel, UnknownState, UnsupportedModel
from sepset_core.models import build_model
from tests.oracles import gaussian

HEIGHTS = {
    "kind": "bayesian_network",
    "variables": [
        {"name": "sex", "states": ["f", "m"]},
        {"name": "age", "continuous": True},
        {"name": "height", "continuous": True},
    ],
    "tables": [
        {"variable": "sex", "probabilities": [0.5, 0.5]},
        {"variable": "age", "variance": 4},
        {
            "variable": "height",
            "parents": ["age", "sex"],
            "intercept": [78, 80],
            "coefficients": {"age": [6, 6]},
            "variance": 0,
        },
    ],
}
PAIR = {
    "kind": "markov_network",
    "variables": [{"name": name, "continuous": True} for name in "ab"],
    "precision": [["b", "a", -1], ["b", "b", 2], ["a", "a", 2]],
    "means": {"a": 1, "b": 0},
}


def changed(document, path, value):
    copy = inner = deepcopy(document)
    for step in path[:-1]:
        inner = inner[step]
    inner[path[-1]] = value
    return copy


def test_the_normal_form_has_one_number_where_all_states_agree():
    _, age, height = build_model(HEIGHTS).document()["tables"]
    assert age == {"variable": "age", "parents": [], "intercept": 0.0, "variance": 4.0}
    assert (height["intercept"].tolist(), height["coefficients"], height["variance"]) == ([78, 80], {"age": 6}, 0)


def test_the_normal_form_of_a_precision_is_sorted_and_has_no_zeros():
    document = build_model(PAIR).document()
    assert (document["precision"], document["means"]) == ([["a", "a", 2], ["a", "b", -1], ["b", "b", 2]], {"a": 1})
    assert not build_model(changed(PAIR, ["precision", 0, 2], 0)).graph.edges.size


@pytest.mark.parametrize("document", [HEIGHTS, PAIR, gaussian.random_network(1, discrete=3)])
def test_the_normal_form_is_the_same_model_and_has_no_tables(document):
    model = build_model(document)
    assert build_model(model.document()).digest == model.digest
    with pytest.raises(UnsupportedModel, match="has the continuous"):
        _ = model.factors


def test_plates_repeat_regressions():
    model = build_model(HEIGHTS | {"plates": [{"name": "N", "size": 2, "variables": ["age", "height"]}]})
    families = model.distribution.families
    assert model.variables.named(families.scopes[4]) == ["age[2]", "sex", "height[2]"]
    assert families.values[4].tolist() == [78, 6, 0, 80, 6, 0]


@pytest.mark.parametrize(
    ("document", "path", "value", "message"),
    [
        (HEIGHTS, ["tables", 1, "variance"], -1, "no variance negative"),
        (HEIGHTS, ["tables", 1, "variance"], True, "finite number"),
        (HEIGHTS, ["tables", 1, "probabilities"], [1], "which is continuous, has an unknown field"),
        (HEIGHTS, ["tables", 0, "variance"], 1, "which is discrete, has an unknown field"),
        (HEIGHTS, ["tables", 0, "probabilities"], [0.5, 0.7], "sum to 1.2"),
        (HEIGHTS, ["tables", 0, "parents"], ["age"], "has the continuous parent"),
        (HEIGHTS, ["tables", 2, "intercept"], [1, 2, 3], "has 3 numbers"),
        (HEIGHTS, ["tables", 2, "coefficients"], {"sex": 1}, r"\('age'\) and for no other"),
        (HEIGHTS, ["variables", 0, "continuous"], True, "continuous and has 'states'"),
        (HEIGHTS, ["variables", 0, "cuts"], [1, 2], "one state more than cuts"),
        (HEIGHTS, ["variables", 0], {"name": "sex", "states": list("abc"), "cuts": [1, 1]}, "above the one before"),
        (PAIR, ["precision", 0, 2], -3, "not positive definite"),
        (PAIR, ["precision", 0, 2], 2, "not positive definite"),
        (PAIR, ["precision", 1], ["a", "b", -1], "twice"),
        (PAIR, ["precision", 1, 2], 0, "diagonal for 'b'"),
        (PAIR, ["precision", 1, 2], "2", "finite number"),
        (PAIR, ["variables", 1], "b", "mark 'b'"),
        (PAIR, ["means"], {"c": 1}, "not among the variables"),
        (PAIR, ["edges"], [], "make them agree"),
    ],
)
def test_faults_are_named(document, path, value, message):
    with pytest.raises(InvalidModel, match=message):
        build_model(changed(document, path, value))


@pytest.mark.parametrize(("count", "density"), [(1, 0), (9, 0.3), (60, 0.02), (60, 0.1), (90, 0.75)])
def test_the_families_of_a_precision_multiply_to_it(count, density):
    document = gaussian.random_field(count, count, density)
    families, ((_, _, mean, covariance),) = build_model(document).distribution.families, gaussian.components(document)
    rows = np.zeros((count, count))
    for row, scope, values in zip(rows, families.scopes, families.values, strict=True):
        row[scope] = np.r_[-values[1:-1], 1] / np.sqrt(values[-1])
        assert mean[scope[-1]] == approx(values[0] + values[1:-1] @ mean[scope[:-1]])
    assert rows.T @ rows @ covariance == approx(np.eye(count), abs=1e-9)


def test_a_number_finds_the_state_whose_range_holds_it():
    entries = [{"name": "age", "states": ["0", "1", "old"], "cuts": [18, 65]}, {"name": "dose", "continuous": True}]
    variables = build_model({"kind": "bayesian_network", "variables": entries}).variables
    assert [variables.find_state(0, value) for value in (1, "1", 17.9, "18", 65, "OLD", True)] == [
        0,
        1,
        0,
        1,
        2,
        2,
        None,
    ]
    doses = Column("dose", np.array([0, 1, 2], np.uint8), ("10", "2.5"))
    ages, doses = match_columns(variables, Dataset([Column("age", np.array([18, np.nan, 99])), doses])).columns([0, 1])
    assert ages.values.tolist() == [1, 3, 2]
    assert doses.values == approx([10, 2.5, np.nan], nan_ok=True)
    with pytest.raises(UnknownState, match=r"holds 'low'.* are numbers"):
        match_columns(variables, Dataset([Column("dose", np.zeros(1, np.uint8), ("low",))])).columns([1])
