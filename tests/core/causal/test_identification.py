from collections import Counter

import networkx as nx
import numpy as np
import pytest

from sepset_core.causal import CausalQuery, identify
from sepset_core.causal.districts import Districts
from sepset_core.causal.formulas import evaluate
from sepset_core.models import build_model
from tests.oracles.causal import Study, World
from tests.sketches import arrows


def identified(edges, bidirected="", x="X", y="Y", **marks):
    document = arrows(edges, **marks) | {"bidirected": [list(pair) for pair in bidirected.split()]}
    return identify(CausalQuery(build_model(document).graph, list(x), list(y)))


def assert_is_a_hedge(study, hedge):
    graph = study.graph.subgraph(set(study.graph) - study.selected)
    outer, inner, roots = map(set, hedge)
    assert roots <= inner < outer and outer & study.x and not inner & study.x
    for forest in (outer, inner):
        part = graph.subgraph(forest | study.latent)
        assert forest <= roots.union(*(nx.ancestors(part, root) for root in roots))
        hidden = nx.DiGraph(part.out_edges(study.latent & set(graph)))
        hidden.add_nodes_from(forest)
        useful = forest.union(*(nx.ancestors(hidden, name) for name in forest))
        assert nx.is_weakly_connected(hidden.subgraph(useful))
    free = graph.subgraph(set(graph) - study.x)
    assert roots <= study.y.union(*(nx.ancestors(free, name) for name in study.y))


def test_every_formula_gives_the_true_effect_and_every_hedge_is_one():
    seen = Counter()
    for study in (Study(seed, size=6 + seed % 2, confounders=2 + seed % 4, selection=0.2) for seed in range(700)):
        found = identify(study.query())
        seen[found.method or found.identifiable] += 1
        if found.identifiable:
            world = World(study)
            truth = world.effect()
            assert abs(world.value_of(found.written().text) - truth).max() < 1e-10, found.written().text
            assert (
                abs(evaluate(found.formula, world.observed(), dict(enumerate(range(truth.ndim)))) - truth).max() < 1e-10
            )
        elif found.hedge:
            assert_is_a_hedge(study, found.hedge)
        else:
            assert study.selected
    assert min(seen[kind] for kind in ("no causal path", "back door", "front door", "general", False)) >= 3, seen


def test_the_complete_algorithm_is_right_where_a_door_would_be_taken_first():
    for study in (Study(seed, confounders=seed % 5, selection=0) for seed in range(200)):
        query = study.query()
        districts = Districts(study.dag, query.exposures, query.outcomes)
        if districts.hedge() is None:
            world, axes = World(study), {axis: axis for axis in range(len(study.names))}
            assert np.allclose(evaluate(districts.formula(), world.observed(), axes), world.effect())
        else:
            assert not study.valid_sets()


@pytest.mark.parametrize(
    ("edges", "bidirected", "x", "method", "formula"),
    [
        ("Y>X", "", "X", "no causal path", "p(Y)"),
        ("X>Y", "", "X", "back door", "p(Y | X)"),
        ("Z>X Z>Y X>Y", "", "X", "back door", "Σ_{Z} p(Y | Z, X) p(Z)"),
        ("X>M M>Y", "XY", "X", "front door", "Σ_{M} p(M | X) Σ_{X′} p(X′) p(Y | X′, M)"),
        ("A>L L>B B>Y A>Y", "LY", "AB", "general", "Σ_{L} p(L | A) p(Y | A, L, B)"),
        (
            "W>Z Z>X X>Y",
            "WX WY",
            "X",
            "general",
            "Σ_{Z} [p(Z) Σ_{W} p(W) p(X | W, Z) p(Y | W, Z, X)] / [Σ_{W} p(W) p(X | W, Z)]",
        ),
    ],
)
def test_textbook_formulas(edges, bidirected, x, method, formula):
    found = identified(edges, bidirected, x)
    assert (found.method, found.written().text.partition(" = ")[2]) == (method, formula)


def test_latex():
    assert identified("X>M M>Y", "XY").written().latex == (
        r"p(Y \mid \mathrm{do}(X)) = \sum_{M} p(M \mid X) \, \sum_{{X}'} p({X}') \, p(Y \mid {X}', M)"
    )


def test_selection_is_decided_where_it_can_be():
    assert identified("X>Y Y>S", selected="S").identifiable is False
    assert identified("X>Y X>S", "XY", selected="S").hedge == (["X", "Y"], ["Y"], ["Y"])
    assert identified("X>M M>Y X>S", "XY", selected="S").method == "front door"
    assert identified("X>Y X>S U>S U>Y", latent="U", selected="S").identifiable is None


def test_a_large_graph_is_decided_without_its_formula():
    names = [f"m{number}" for number in range(300)]
    edges = " ".join(map(">".join, zip(["X", *names], [*names, "Y"], strict=True)))
    found = identified(edges, "XY")
    assert found.identifiable and found.formula is None and "too long" in found.explanation
