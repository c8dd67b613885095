import itertools

import networkx as nx
import numpy as np
import pytest

from sepset_core.errors import InvalidRequest
from sepset_core.independence import are_independent, d_separated, prove, separation
from sepset_core.independence import proofs as proving
from sepset_core.independence.separation import proofs
from sepset_core.models import build_model
from sepset_core.statement import Statement, parse_statement
from tests.oracles.graphs import Case, document


def statements_of(case, count):
    free = [name for name in case.names if name not in case.selected]
    for _ in range(count):
        names, x, y = case.random.sample(free, len(free)), case.random.randint(1, 2), case.random.randint(1, 2)
        yield Statement(names[:x], names[x : x + y], names[x + y :][: case.random.randint(0, len(free) // 2)])


def arrowheads(case, before, middle, after):
    return case.directed and case.graph.has_edge(before, middle) + case.graph.has_edge(after, middle)


def check_path(case, proof):
    names, given = proof.variables, set(proof.statement.given)
    assert names[0] in proof.statement.x and names[-1] in proof.statement.y
    assert nx.is_simple_path(case.graph.to_undirected(as_view=True), names)
    assert len(proof.junctions) == (len(names) - 2 if case.directed else 0)
    for at in range(1, len(names) - 1):
        heads = arrowheads(case, *names[at - 1 : at + 2])
        if case.directed:
            assert proof.junctions[at - 1] == ("tail-to-tail", "head-to-tail", "head-to-head")[heads]
        if heads == 2:
            assert proof.openers[names[at]] in given and nx.has_path(case.graph, names[at], proof.openers[names[at]])
        else:
            assert names[at] not in given


def check_side(case, proof):
    x, y, given, side = map(set, (*proof.statement, proof.side))
    assert x <= side and side.isdisjoint(y | given) and len(side) == len(proof.side)
    assert nx.node_boundary(case.moral(x | y | given), side) <= given


@pytest.mark.parametrize("surveyed", [0, 2000])
@pytest.mark.parametrize("seed", range(30))
def test_verdicts_and_proofs_agree_with_the_oracle(seed, surveyed, monkeypatch):
    monkeypatch.setattr(proving, "MAX_SURVEYED_VARIABLES", surveyed)
    case = Case(seed, size=8 + seed)
    statements = list(statements_of(case, 40))
    expected = [case.separated(*statement) for statement in statements]
    assert are_independent(case.model.graph, statements).tolist() == expected
    for proof, independent in zip(proofs(case.model.graph, statements), expected, strict=True):
        assert proof.independent == independent and case.selected <= set(proof.statement.given)
        (check_side if independent else check_path)(case, proof)


@pytest.mark.parametrize("seed", range(40))
def test_every_path_is_blocked_where_the_proof_says(seed):
    case = Case(seed, size=9)
    skeleton = case.graph.to_undirected()
    for proof in proofs(case.model.graph, list(statements_of(case, 40))):
        for start in proof.statement.x if proof.independent else ():
            for path in nx.all_simple_paths(skeleton, start, proof.statement.y):
                junctions = [path[at - 1 : at + 2] for at in range(1, len(path) - 1)]
                assert any(
                    junction[1] in (proof.closed_colliders if arrowheads(case, *junction) == 2 else proof.blockers)
                    for junction in junctions
                )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a _||_ b", "Every path from a to b is blocked at c (head-to-head, with nothing given there or below)."),
        ("a _||_ d | c, z", "Every path from a to d is blocked at c (given)."),
        ("a _||_ alone | c", "There is no path from a to alone."),
        ("a _||_ b | d", "The path a → c ← b is open: c (head-to-head) has the given descendant d."),
        ("z _||_ c", "The path z → a → c is open: a (head-to-tail) is not given."),
    ],
)
def test_explanations(text, words):
    model = build_model(document("z>a a>c b>c c>d", isolated=["alone"]))
    assert prove(model.graph, parse_statement(text)).explanation.startswith(words)


def test_a_selected_variable_cannot_be_asked_about():
    with pytest.raises(InvalidRequest, match="'c' is selected"):
        are_independent(build_model(document("a>c b>c", selected="c")).graph, [Statement(["a"], ["c"])])


@pytest.mark.parametrize("seed", range(10))
def test_variables_may_be_given_by_number(seed):
    case = Case(seed, size=12)
    for statement in statements_of(case, 20):
        numbers = map(case.model.variables.indices, statement)
        assert d_separated(case.model.graph, *numbers) == case.separated(*statement)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([0], [3], "from 0 to 2"),
        ([-1], [1], "from 0 to 2"),
        ([0.5], [1], "from 0 to 2"),
        ([0], [0], "occurs twice"),
        ([], [1], "at least one"),
    ],
)
def test_bad_numbers_never_reach_a_kernel(x, y, cause):
    with pytest.raises(InvalidRequest, match=cause):
        d_separated(build_model(document("a>b b>c")).graph, np.array(x), np.array(y))


def test_long_proofs_are_cut():
    names = [f"v{number}" for number in range(30_000)]
    model = build_model(document(itertools.pairwise(names)))
    dependent, independent = proofs(
        model.graph, [Statement(names[:1], names[-1:], given) for given in ([], names[-2:-1])]
    )
    assert dependent.truncated and dependent.variables == names[:10_000]
    assert dependent.junctions == ["head-to-tail"] * 9_999
    assert independent.truncated and len(independent.side) == 10_000 and independent.blockers == names[-2:-1]


@pytest.mark.parametrize("seed", range(24))
def test_proofs_from_a_coarsened_lattice_hold_on_the_whole_one(seed, monkeypatch):
    monkeypatch.setattr(separation, "_grid_to_coarsen", lambda graph, _: graph.grid)
    case = Case(seed, directed=False)
    shape, boundary = [[40], [3, 15], [8, 7], [2, 3, 9]][seed % 4], case.random.choice(["open", "periodic"])
    coupling = [case.random.choice([0, 1, 1, 1]) for _ in shape]
    model = build_model({"kind": "ising", "lattice": {"shape": shape, "boundary": boundary}, "coupling": coupling})
    case.graph, case.selected = nx.Graph(map(model.variables.named, model.graph.edges)), set()
    case.graph.add_nodes_from(model.variables.names)
    for size in range(2, 20):
        x, y, *given = case.random.sample(model.variables.names, size)
        proof = prove(model.graph, Statement([x], [y], given))
        assert d_separated(model.graph, [x], [y], given) == proof.independent
        (check_side if proof.independent else check_path)(case, proof)


@pytest.mark.parametrize("columns", [(0, 1, 2), (4095, 0, 1), (4094, 4095, 0), (2000, 2001, 2002)])
def test_a_path_takes_a_short_detour_and_not_the_way_round_a_periodic_lattice(columns):
    graph = build_model({"kind": "ising", "lattice": {"shape": [4096, 4096]}}).graph
    x, between, y = (f"s_0_{column}" for column in columns)
    path = prove(graph, Statement([x], [y], [between])).variables
    assert len(path) == 5 and (path[0], path[-1]) == (x, y) and between not in path
