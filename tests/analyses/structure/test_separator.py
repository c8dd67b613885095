import itertools

import pytest

from sepset_core.errors import InvalidRequest, UnknownVariable
from tests.asking import ask
from tests.oracles.graphs import document

DIAMOND = document("x>a a>m x>b b>m m>y u>y", latent="u")


def separate(model=DIAMOND, x="x", y="y", **request):
    return ask("separator", model=model, x=[x], y=[y], **request)


def test_the_three_modes():
    assert separate()["separators"] == [["a", "b"]]
    assert separate(mode="minimum")["separators"] == [["m"]]
    assert separate(mode="all-minimal")["separators"] == [["m"], ["a", "b"]]


def test_costs_ask_for_the_cheapest():
    result = separate(costs={"m": 5, "b": 2.5})
    assert (result["separators"], result["cost"]) == ([["a", "b"]], 3.5)


def test_no_separator_is_explained_by_a_path():
    result = separate(allowed=["a"])
    assert result["separators"] == [] and "not even a. The path x → b → m → y is open" in result["explanation"]
    assert separate(document("x>c y>c"))["separators"] == [[]]


def test_a_long_list_says_that_it_was_cut():
    routes = [["x", *(f"{route}{step}" for step in range(3)), "y"] for route in "abcdefgh"]
    model = document([edge for route in routes for edge in itertools.pairwise(route)])
    whole, cut = (separate(model, mode="all-minimal", limit=limit) for limit in (3**8, 100))
    assert len(set(map(tuple, whole["separators"]))) == 3**8 and "truncated" not in whole
    assert len(cut["separators"]) == 100 and cut["truncated"]


def test_the_smallest_cut_of_a_lattice_goes_round_a_corner():
    lattice = {"kind": "ising", "lattice": {"shape": [40, 40], "boundary": "open"}}
    assert separate(lattice, "s_20_20", "s_39_39", mode="minimum")["separators"] == [["s_38_39", "s_39_38"]]


@pytest.mark.parametrize(
    "asked",
    [
        {"required": ["u"]},
        {"required": ["x"]},
        {"costs": {"a": -1}},
        {"costs": {"a": 1}, "mode": "minimal"},
        {"y": "x"},
    ],
)
def test_bad_requests_are_refused(asked):
    with pytest.raises(InvalidRequest):
        separate(**asked)


@pytest.mark.parametrize("asked", [{"allowed": ["q"]}, {"costs": {"q": 1}}, {"required": ["q"]}])
def test_unknown_names_are_refused(asked):
    with pytest.raises(UnknownVariable):
        separate(**asked)
