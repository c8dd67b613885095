import numpy as np
import pytest

from sepset.analyses.structure import diff
from sepset_core.errors import UnsupportedModel
from tests.asking import ask
from tests.oracles.graphs import document
from tests.sketches import arrows, lines


def told(witnesses):
    return [(*each["x"], *each["y"], each["given"], each["edge"]) for each in witnesses]


def network(*tables, **states):
    variables = [{"name": name, "states": list(own)} for name, own in states.items()]
    tables = [{"variable": family[-1], "parents": list(family[:-1]), "probabilities": rows} for family, rows in tables]
    return {"kind": "bayesian_network", "variables": variables, "tables": tables}


def test_turning_an_edge_matters_only_if_it_makes_a_collider():
    turned = ask("diff", model=arrows("B>A B>C"), against=arrows("A>B B>C"))
    assert (turned["verdict"], turned["markov_equivalent"], turned["compared_on"]) == ("equivalent", True, None)
    assert turned["edges"]["reversed"] == [["B", "A"]] and not turned["edges"]["added"] + turned["edges"]["removed"]
    collider = ask("diff", model=arrows("A>B C>B"), against=arrows("A>B B>C"))
    assert (collider["verdict"], collider["markov_equivalent"]) == ("both", False)
    assert told(collider["lost"]) == [("A", "C", ["B"], ["C", "B"])]
    assert told(collider["gained"]) == [("A", "C", [], ["B", "C"])]


def test_each_new_edge_gets_a_witness():
    result = ask("diff", model=arrows("A>B B>C C>D A>C B>D E>A"), against=arrows("A>B B>C C>D E"))
    assert sorted(each["edge"] for each in result["lost"]) == [["A", "C"], ["B", "D"], ["E", "A"]]


def test_unshared_variables_count_as_hidden():
    result = ask("diff", model=arrows("N>A N>B A>C"), against=arrows("B A>C A>O"))
    assert (result["verdict"], result["compared_on"]) == ("lost", ["A", "B", "C"])
    assert (result["variables"]["added"], result["variables"]["removed"]) == (["N"], ["O"])
    grown = ask("diff", model=arrows("A>B B>C"), against=arrows("A>B"))
    assert (grown["verdict"], grown["markov_equivalent"]) == ("equivalent", False)


def test_a_bidirected_edge_is_a_hidden_cause_in_any_order():
    joined = arrows("A B C") | {"bidirected": [["A", "B"]]}
    assert ask("diff", model=joined, against=arrows("H>A H>B C", latent="H"))["markov_equivalent"]
    result = ask("diff", model=arrows("C B A") | {"bidirected": [["B", "A"], ["B", "C"]]}, against=joined)
    assert {key: edges for key, edges in result["edges"].items() if edges} == {"bidirected_added": [["C", "B"]]}


def test_selection_loses_an_independence_with_no_edge_to_blame():
    result = ask("diff", model=arrows("A>S B>S", selected="S"), against=arrows("A>S B>S"))
    assert told(result["lost"]) == [("A", "B", [], None)]
    assert result["variables"]["changed"] == [{"variable": "S", "property": "selected", "before": False, "after": True}]


def test_kinds_are_compared_by_what_they_imply():
    assert ask("diff", model=lines("A-B B-C"), against=arrows("C>B B>A"))["markov_equivalent"]
    assert ask("diff", model=lines("A-B B-C"), against=arrows("C>B A>B"))["verdict"] == "both"
    open_, closed = ({"kind": "ising", "lattice": {"shape": [4, 4], "boundary": each}} for each in ("open", "periodic"))
    result = ask("diff", model=closed, against=open_)
    assert (result["verdict"], len(result["lost"]), len(result["tables"])) == ("lost", 8, 8)


def test_tables_are_matched_by_names_and_not_by_position():
    table = np.random.default_rng(0).dirichlet([1, 1], (2, 3))
    roots = ("a", [0.5, 0.5]), ("b", [0.2, 0.3, 0.5])
    old = network(*roots, ("abc", table), a="01", b="012", c="01")
    shuffled = np.ascontiguousarray(table.transpose(1, 0, 2)[..., ::-1])
    same = ask("diff", model=network(("bac", shuffled), *roots, c="10", b="012", a="01"), against=old)
    assert same["tables"] == same["variables"]["changed"] == []
    new = network(("a", [0.75, 0.25]), roots[1], ("ac", table[:, 0].copy()), ("d", [1]), a="01", b="013", c="01", d="0")
    assert ask("diff", model=new, against=old)["tables"] == [
        {"variables": ["a"], "change": "values", "largest_difference": 0.25},
        {"variables": ["b"], "change": "states"},
        {"variables": ["a", "c"], "change": "parents"},
        {"variables": ["d"], "change": "added"},
    ]


def test_factors_on_one_scope_count_as_their_product_at_any_scale():
    def field(*factors):
        variables = [{"name": name, "states": ["0", "1"]} for name in "ab"]
        factors = [{"variables": list(scope), "values": values} for scope, values in factors]
        return {"kind": "markov_network", "variables": variables, "factors": factors}

    old = field(("ab", [1, 2, 3, 0]), ("ba", [1, 1, 2, 1]))
    assert ask("diff", model=field(("ab", [10, 40, 30, 0])), against=old)["tables"] == []
    (changed,) = ask("diff", model=field(("ab", [1, 4, 2, 0])), against=old)["tables"]
    assert changed["largest_difference"] == pytest.approx(0.25)


def test_long_lists_are_cut_and_say_so(monkeypatch):
    monkeypatch.setattr(diff, "MAX_LISTED", 2)
    result = ask("diff", model=arrows("A B C D"), against=arrows("A"))
    assert result["truncated"] and result["variables"]["added"] == ["B", "C"]


def test_the_equivalence_class_is_for_directed_models():
    assert ask("equivalence-class", model=arrows("A>B A>C B>D C>D D>E", latent="A")) == {
        "directed": [["B", "D"], ["C", "D"], ["D", "E"]],
        "undirected": [["A", "B"], ["A", "C"]],
        "unobserved": ["A"],
    }
    with pytest.raises(UnsupportedModel):
        ask("equivalence-class", model=lines("A-B"))


def test_models_that_share_no_pair_of_variables_are_not_called_equivalent():
    verdicts = [ask("diff", model=arrows("A>B"), against=arrows(old))["verdict"] for old in ("C>D", "A>D", "B>A D")]
    assert verdicts == ["incomparable", "incomparable", "equivalent"]
    assert ask("diff", model=arrows("A"), against=arrows("A"))["verdict"] == "equivalent"


def test_a_factor_may_have_any_number_of_variables_with_one_state():
    variables = [{"name": f"v{place}", "states": ["0"] if place else ["0", "1"]} for place in range(70)]
    scope = [variable["name"] for variable in variables]
    new, old = (
        {"kind": "markov_network", "variables": variables, "factors": [{"variables": scope, "values": [weight, 4]}]}
        for weight in (1, 2)
    )
    assert ask("diff", model=new, against=old)["tables"][0]["largest_difference"] == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("new", "kind", "expected"),
    [
        ("C>B B>A", "bayesian_network", 0),
        ("A>B C>B", "bayesian_network", 2),
        ("A>B B>C A>C", "bayesian_network", 1),
        ("B>A B>D D>E", "bayesian_network", 3),
        ("A>B B>C", "markov_network", 0),
    ],
)
def test_the_distance_counts_the_pairs_that_differ_between_the_classes(new, kind, expected):
    models = document(new, kind), document("A>B B>C")
    assert [ask("diff", model=one, against=other)["distance"] for one, other in (models, models[::-1])] == [
        expected
    ] * 2
