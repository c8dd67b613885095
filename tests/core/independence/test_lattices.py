from itertools import pairwise

import numpy as np
import pytest

from sepset_core.independence import prove, separation
from sepset_core.independence.blankets import relevance
from sepset_core.independence.lattices import can_coarsen
from sepset_core.models import build_model
from sepset_core.statement import Statement
from tests.oracles.ising import BODY_CENTRED, LONG_BONDS, SECOND_NEIGHBOURS, tiled

CELLS = ["triangular", "honeycomb", "kagome", SECOND_NEIGHBOURS]


def reached(edges, start, given):
    found, frontier = {start}, {start}
    while frontier:
        frontier = {b for a, b in edges if a in frontier and b not in given} - found
        found |= frontier
    return found


@pytest.mark.parametrize("boundary", ["periodic", "open"])
@pytest.mark.parametrize("cell", CELLS)
def test_a_coarsened_lattice_answers_as_the_whole_does(cell, boundary, monkeypatch):
    monkeypatch.setattr(separation, "_grid_to_coarsen", lambda graph, _: graph.grid)
    random, verdicts = np.random.default_rng(1), set()
    for _ in range(30):
        graph = build_model(tiled(cell, *random.choice([2, 3, 5, 9], 2).tolist(), boundary=boundary)).graph
        names = graph.variables.names
        edges = {(names[a], names[b]) for pair in graph.edges.tolist() for a, b in (pair, pair[::-1])}
        x, y = random.choice(names, 2, replace=False).tolist()
        near = sorted({b for a, b in edges if a == x} - {y})
        given = {name for name in near if random.random() < 0.8} | set(random.choice(names, 2).tolist()) - {x, y}
        side, proof = reached(edges, x, given), prove(graph, Statement([x], [y], sorted(given)))
        verdicts.add(proof.independent)
        assert proof.independent == (y not in side)
        if not proof.independent:
            path = proof.variables
            assert {path[0], path[-1]} == {x, y} and len(set(path)) == len(path) == proof.length
            assert set(pairwise(path)) <= edges and not given & set(path)
        found, _ = relevance(graph, [x], sorted(given), len(names))
        assert set(graph.variables.named(found.relevant)) == side - {x}
    assert verdicts == {True, False}


def test_a_huge_honeycomb_is_not_listed():
    graph = build_model(tiled("honeycomb", 100_000, 100_000)).graph
    around = ["s_5_5_1", "s_4_5_1", "s_5_6_1"]
    assert prove(graph, Statement(["s_5_5_0"], ["s_70000_9_1"], around)).independent
    near, far = (prove(graph, Statement(["s_5_5_0"], [end], around[1:])) for end in ("s_9_9_0", "s_50000_9_1"))
    assert near.variables[1] == "s_5_5_1" and near.length == len(near.variables) < 30
    assert far.length is None and len(far.variables) == 10_000


@pytest.mark.parametrize("document", [tiled(LONG_BONDS, 9, 9), tiled(BODY_CENTRED, 5, 5, 5, coupling=[0] + [1] * 7)])
def test_cells_that_do_not_shrink_faithfully_are_listed(document):
    assert not can_coarsen(build_model(document).graph.grid)
