import pytest

from sepset_core.errors import InvalidRequest
from tests.asking import ask
from tests.oracles.graphs import document


def test_a_blanket_is_split_by_role_and_reaches_past_hidden_causes():
    model = document("g>p p>t t>c o>c far>sibling", isolated=["alone"]) | {"bidirected": [["c", "sibling"]]}
    assert ask("blanket", model=model, variables=["t"]) == {
        "blanket": ["p", "c", "o", "far", "sibling"],
        "parents": ["p"],
        "children": ["c"],
        "co_parents": ["o"],
        "through_hidden": ["far", "sibling"],
    }


def test_the_largest_lattice_answers_without_a_graph():
    model, last = {"kind": "ising", "lattice": {"shape": [65_536, 65_536]}}, 65_535
    ring = [f"s_0_{last}", f"s_{last}_0", f"s_{last}_{last - 1}", f"s_{last - 1}_{last}"]
    result = ask("blanket", model=model, variables=[f"s_{last}_{last}"], given=[*ring, "s_9_9"])
    assert set(result["blanket"]) == set(result["neighbors"]) == set(result["requisite"]) == set(ring)
    assert result["counts"] == {"requisite": 4, "redundant": 1, "relevant": 0, "irrelevant": 2**32 - 6}
    assert result["truncated"] and len(set(result["irrelevant"])) == 10_000


@pytest.mark.parametrize("asked", [{"variables": []}, {"variables": ["a"], "given": ["a"]}, {"variables": ["s"]}])
def test_bad_requests_are_refused(asked):
    with pytest.raises(InvalidRequest):
        ask("blanket", model=document("a>s", selected="s"), **asked)
