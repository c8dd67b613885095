import itertools
import random

import networkx as nx
import numpy as np
import pytest

from sepset_core.comparison import inclusion, lost_independences, markov_equivalent
from sepset_core.comparison.alignment import Alignment
from tests.oracles.comparison import Marked
from tests.oracles.graphs import subsets


def edited(graph, draw):
    """Return the graph in another order, with one or two edges turned, moved, added or dropped."""
    new = type(graph)()
    new.add_nodes_from(draw.sample(list(graph), len(graph)))
    new.add_edges_from(graph.edges)
    for _ in range(draw.choice([1, 1, 2])):
        a, b = draw.choice(list(new.edges)) if new.edges and draw.random() < 0.6 else draw.sample(list(new), 2)
        new.remove_edges_from([(a, b)])
        if draw.random() < 0.8 and not (new.is_directed() and nx.has_path(new, a, b)):
            new.add_edge(b, a)
    return new


def random_dag(size, edges, draw):
    names = [f"v{number}" for number in range(size)]
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from(draw.sample(list(itertools.combinations(draw.sample(names, size), 2)), edges))
    return graph


def random_pair(seed):
    draw = random.Random(seed)
    old = random_dag(7, draw.randint(4, 10), draw)
    roots = sorted(old, key=lambda name: (old.in_degree(name) - old.out_degree(name), name))
    latent, selected = roots[: draw.randint(1, 3)], roots[-1:] * (draw.random() < 0.3)
    if seed % 7 == 0:
        old, latent = old.to_undirected(), latent[1:]
    new = nx.moral_graph(old) if seed % 7 == 1 else edited(old, draw)
    if seed % 5 == 0:
        new.remove_node(roots[3])
    return Marked(old, latent, selected), Marked(new, latent[seed % 4 == 0 :], selected[seed % 6 == 0 :])


def lost(first, second):
    witnesses = lost_independences(first.model.graph, second.model.graph)
    for witness in witnesses:
        statement = *witness.statement.x, *witness.statement.y, witness.statement.given
        assert first.separated(*statement) and not second.separated(*statement)
        if witness.edge is None:
            assert first.selected != second.selected or first.graph.is_directed() != second.graph.is_directed()
        else:
            assert second.graph.has_edge(*witness.edge)
            assert type(first.graph) is not type(second.graph) or not first.graph.has_edge(*witness.edge)
    return bool(witnesses)


def check_against_every_statement(seed):
    old, new = random_pair(seed)
    shared = old.observed & new.observed
    pairs = itertools.combinations(shared, 2)
    verdicts = {(old.separated(x, y, z), new.separated(x, y, z)) for x, y in pairs for z in subsets(shared - {x, y})}
    assert (lost(old, new), lost(new, old)) == ((True, False) in verdicts, (False, True) in verdicts), seed
    equivalent = old.observed == new.observed and all(before == after for before, after in verdicts)
    assert markov_equivalent(old.model.graph, new.model.graph) == equivalent, seed


def test_the_verdict_agrees_with_trying_every_statement():
    for seed in range(160):
        check_against_every_statement(seed)


@pytest.mark.parametrize("fillers", [0, 60, 61, 62, 130])
@pytest.mark.parametrize("late", [False, True])
def test_a_loss_that_only_one_of_many_sets_shows_is_found(fillers, late, monkeypatch):
    """Only a set with u, and so with c, but without d separates v from u; only one without c separates v from w."""
    monkeypatch.setattr(inclusion, "_STEPS_BETWEEN_REPORTS", 1)
    below = [f"f{number}" for number in range(fillers)]
    below.insert(fillers if late else 0, "u")
    causes = {"h": "vc", "i": "vd", "j": "ud", "k": "wc"}
    old = nx.DiGraph()
    old.add_nodes_from([*causes, "w", "c", *below, "d", "v"])
    old.add_edges_from([(cause, effect) for cause in causes for effect in causes[cause]] + [("c", u) for u in below])
    for tail, is_lost in {"u": True, "w": True, "c": True, "h": False}.items():
        new = old.copy()
        new.add_edges_from([(tail, "v"), ("v", "unshared")])
        assert lost(Marked(old, causes), Marked(new, causes)) == is_lost


def test_the_estimate_is_near_the_work():
    draw = random.Random(1)
    graph = random_dag(300, 600, draw)
    old, new = (Marked(each, list(graph)[:40]) for each in (graph, nx.DiGraph([*graph.edges, ("extra", "v50")])))
    test = inclusion.Inclusion(Alignment(old.model.graph, new.model.graph))
    expected, (_, _, steps) = test.expected_seconds(), test._test(np.arange(40, 300, dtype=np.int32), 0, 0, 2**60)
    assert 1 / 3 < expected / (steps * inclusion._SECONDS_PER_WORD_BALL_STEP) < 3
