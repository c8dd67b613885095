import numpy as np
import pytest

from sepset_core.errors import InvalidRequest
from sepset_core.factorization import JointTable, check_markov_properties
from sepset_core.models import build_model
from tests.oracles.graphs import document


@pytest.mark.parametrize(
    ("names", "weights", "words"),
    [
        ("a", [[1, 1], [1, 1]], "2 axes for 1"),
        ("a", [1, np.nan], "finite"),
        ("a", [1, 1, 1], "'a' has 2 states"),
        ("s", [1, 1], "selected 's'"),
    ],
)
def test_a_table_that_does_not_match_its_variables_is_refused(names, weights, words):
    variables = [{"name": "a", "states": ["no", "yes"]}, {"name": "s", "selected": True}]
    model = build_model({"kind": "bayesian_network", "variables": variables})
    with pytest.raises(InvalidRequest, match=words):
        check_markov_properties(model, JointTable(list(names), np.array(weights)))


@pytest.mark.parametrize(("elsewhere", "searches"), [(0, 1), (1, 0)])
def test_every_separation_is_tried_only_where_no_theorem_settles_it(elsewhere, searches):
    weights, costs = np.full((2,) * 4, elsewhere), []
    weights[0, 0, 0, 0] = weights[1, 1, 1, 1] = 1
    model = build_model(document("a>b c>d", "markov_network"))
    found = check_markov_properties(model, JointTable(list("abcd"), weights), admit=costs.append)
    assert len(costs) == searches and found.factorizes == (not searches)
