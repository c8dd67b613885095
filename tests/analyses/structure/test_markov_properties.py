import itertools

import numpy as np
import pytest

from sepset.analyses.definition import Limits
from sepset_core.errors import InvalidRequest, TooLarge
from tests.asking import Asked, ask
from tests.oracles.graphs import Case, document, joint_of, with_numbers
from tests.oracles.tables import holds

PROPERTIES = ("positive", "pairwise", "local", "global", "factorizes")
RING = document("a>b b>c c>d d>a", "markov_network")


def check(model, table, names="abcde", **request):
    joint = {"variables": list(names[: table.ndim]), "probabilities": table.tolist()}
    return ask("markov-properties", model=model, joint=joint, **request)


def holding(result):
    return [name for name in PROPERTIES if result[name]]


def uniform_on(*cells):
    table = np.zeros((2,) * len(cells[0]))
    for cell in cells:
        table[tuple(map(int, cell))] = 1
    return table


def test_the_properties_part_ways_where_there_are_zeros():
    copies = uniform_on("000", "111")
    assert holding(check(document("b>c", "markov_network", isolated="a"), copies)) == ["pairwise"]
    assert holding(check(document([], isolated="abc"), copies)) == ["pairwise"]
    result = check(document("a>b c>d", "markov_network"), uniform_on("0000", "1111"))
    assert holding(result) == ["pairwise", "local"]
    assert result["counter_examples"]["global"] == {
        "x": ["a", "b"],
        "y": ["c", "d"],
        "given": [],
        "assignment": dict.fromkeys("abcd", "0"),
        "joint": pytest.approx(0.5),
        "product": pytest.approx(0.25),
    }


def test_moussouris_example_is_markov_and_does_not_factorize():
    table = uniform_on("0000", "1000", "1100", "1110", "1111", "0111", "0011", "0001")
    result = check(RING, table)
    assert (
        holding(result) == ["pairwise", "local", "global"] and not table[tuple(map(int, result["obstacle"].values()))]
    )


def test_a_tiny_number_is_not_a_zero():
    apart = document([], "markov_network", isolated="ab")
    assert holding(check(apart, np.array([[1, 1e-140], [1e-140, 1e-280]]))) == list(PROPERTIES)
    assert holding(check(apart, np.array([[1, 1e-200], [1e-200, 0]]))) == []


def test_a_rounded_table_passes_with_a_tolerance():
    apart, table = document([], isolated="ab"), np.array([[0.111, 0.222], [0.222, 0.445]])
    assert not check(apart, table)["global"] and check(apart, table, tolerance=0.01)["factorizes"]


@pytest.mark.parametrize("zeros", [False, True])
def test_a_factor_graph_asks_for_more_than_its_cliques(zeros):
    model = {"kind": "factor_graph", "variables": list("abcd")}
    model["factors"] = [{"variables": list(pair)} for pair in ("ab", "bc", "ac", "d")]
    result = check(model, np.multiply.outer(1 + uniform_on("000", "011", "101", "110"), [1, 1 - zeros]))
    assert result["global"] and not result["factorizes"] and "positive values" in result["explanation"]


@pytest.mark.parametrize("seed", range(24))
def test_a_model_s_own_distribution_factorizes(seed):
    case = Case(seed, size=6, directed=seed % 4 == 0)
    model = with_numbers(case, zeros=0.3 * (seed % 3 > 0))
    model["variables"] = [entry | {"selected": False} for entry in model["variables"]]
    order, table = case.random.sample(range(6), 6), joint_of(model)
    result = check(model, table.transpose(order), [case.names[axis] for axis in order])
    assert holding(result)[-4:] == list(PROPERTIES[1:]) and not result["counter_examples"]
    assert joint_of({"variables": model["variables"], "factors": result["potentials"]}) == pytest.approx(
        table, rel=1e-8
    )


@pytest.mark.parametrize("seed", range(60))
def test_the_global_property_against_every_statement(seed):
    case = Case(seed, size=6)
    names = case.observed[:4]
    # Parities of two coins are often independent in pairs, or given the rest, and not otherwise.
    table, masks = np.zeros((2,) * len(names), int), [case.random.randrange(4) for _ in names]
    for coins in range(4):
        table[tuple((coins & mask).bit_count() % 2 for mask in masks)] += 1
    expected = all(
        holds(table, sides)
        for sides in itertools.product("xyz-", repeat=len(names))
        if {"x", "y"} <= set(sides)
        and case.separated(*([name for name, s in zip(names, sides, strict=True) if s == side] for side in "xyz"))
    )
    result = check(case.document, table, names)
    assert result["global"] == expected and result["factorizes"] is (None if expected else False)
    for example in result["counter_examples"].values():
        assert case.separated(example["x"], example["y"], example["given"]) and example["joint"] != example["product"]


@pytest.mark.parametrize(
    ("names", "values"),
    [
        ("ab", [1, 2, 3, 4]),
        ("ab", [[1, 2], [3]]),
        ("aa", [[1], [1]]),
        ("a", [0, 0]),
        ("a", [1, -1]),
        ("a", ["1"]),
        ("a", 1),
    ],
)
def test_bad_tables_are_refused(names, values):
    with pytest.raises(InvalidRequest):
        ask("markov-properties", model=RING, joint={"variables": list(names), "probabilities": values})


def test_the_estimate_counts_every_factor_of_a_table_with_zeros():
    names, table = list("abcdefghijkl"), np.ones((2,) * 12)
    factors = [{"variables": list(triple)} for triple in itertools.combinations(names, 3)]
    model, limits = {"kind": "factor_graph", "variables": names, "factors": factors}, Limits(10**7, 60)

    def asked():
        joint = {"variables": names, "probabilities": table.tolist()}
        return Asked("markov-properties", {"model": model, "joint": joint}, limits)

    assert asked().result["factorizes"]
    table[0, 0] = 0
    with pytest.raises(TooLarge, match="memory"):
        asked()
