import pytest

from sepset_core.errors import InvalidModel, InvalidRequest
from sepset_core.models import build_model
from tests.core.models.documents import markov, named_edges


def test_factors_keep_their_own_order_of_variables():
    model = build_model(markov(edges=[["b", "a"]]))
    assert [scope.tolist() for scope in model.factors.scopes] == [[1, 0], [2]]
    assert (model.factors.values.items.tolist(), model.factor_names) == ([2, 1, 3, 4, 1, 0], [None, "f"])
    assert [row.tolist() for row in model.graph.neighbors] == [[1], [0], []]


def test_a_scope_is_a_clique():
    model = build_model({"kind": "factor_graph", "variables": list("abcd"), "factors": [{"variables": list("dab")}]})
    assert (named_edges(model), model.has_numbers) == ({("a", "b"), ("a", "d"), ("b", "d")}, False)


def test_without_factors_only_a_graph_without_edges_is_a_distribution():
    assert len(build_model(markov(factors=[])).factors.scopes) == 0
    with pytest.raises(InvalidRequest, match="bare graph"):
        _ = build_model(markov(factors=[], edges=[["a", "b"]])).factors


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (markov(edges=[["a", "b"], ["a", "c"]]), "['a', 'c'] is in 'edges' but not in 'factors'"),
        (markov(kind="factor_graph", factors=[], edges=[["a", "b"]]), "use a markov_network"),
        (markov(factors=[["a"]]), "Factor 1 must be an object"),
        (markov(factors=[{"variables": ["a", "a"]}]), "'a' occurs twice in factor 1"),
        (markov(factors=[{"variables": ["a"], "name": None}]), "'name' must be text"),
        (markov(factors=[{"variables": ["a"], "name": "f"}] * 2), "'f' occurs twice"),
        (markov(factors=[{"variables": ["a"], "values": [1, 1]}, {"variables": ["b"]}]), "has no 'values'"),
        (markov(factors=[{"variables": ["a"], "values": [1, -1]}]), "holds -1"),
        (markov(variables=list("abc")), "'a' has no 'states'"),
    ],
)
def test_a_bad_document_is_refused_with_its_fault(document, words):
    with pytest.raises(InvalidModel) as refusal:
        build_model(document)
    assert words in refusal.value.detail
