from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from sepset_core.causal import AdjustmentProblem, CausalQuery, judge
from sepset_core.causal.adjustment import Forbidden
from sepset_core.causal.paths import biasing_edges, causal_edges
from sepset_core.graphs import Dag
from tests.oracles.causal import Study, linear_variance
from tests.oracles.graphs import subsets

SEEDS = range(120)


def names(study, found):
    return None if found is None else set(study.dag.variables.named(found))


@pytest.mark.parametrize("direct", [False, True])
def test_every_mode_agrees_with_trying_every_set(direct):
    for study in map(Study, SEEDS):
        required = {name for name in sorted(study.covariates) if study.random.random() < 0.1}
        allowed = {name for name in sorted(study.covariates) if study.random.random() < 0.9}
        valid = [z for z in study.valid_sets(direct) if required <= z <= required | allowed]
        problem = AdjustmentProblem(study.query(direct), sorted(required), sorted(allowed))
        minimal = sorted(sorted(z) for z in valid if not any(other < z for other in valid))
        assert sorted(sorted(names(study, found)) for found in problem.all_minimal()) == minimal
        costs = np.array([study.random.randint(0, 4) for _ in study.names], float)
        found = [names(study, each) for each in (problem.cheapest(costs), problem.optimal(), problem.canonical())]
        if not valid:
            assert found == [None] * 3 and not problem.obstacle().valid
            continue
        assert all(z in valid for z in found)
        prices = [sum(costs[study.names.index(name)] for name in z) for z in (found[0], *valid)]
        assert prices[0] == min(prices)


@pytest.mark.parametrize("direct", [False, True])
def test_every_verdict_is_right_and_proved(direct):
    for study in map(Study, SEEDS):
        valid, query = study.valid_sets(direct), study.query(direct)
        for given in subsets(study.covariates):
            verdict = judge(query, sorted(given))
            assert verdict.valid == (given in valid)
            proof = verdict.proof
            if isinstance(proof, Forbidden):
                assert proof.variable in (given | study.selected) & study.forbidden(direct) & set(proof.path)
                assert nx.is_path(study.graph, proof.path)
                assert proof.role == "descendant" or proof.path in list(study.paths())
            elif not verdict.valid:
                assert proof.variables in list(study.paths()) and study.is_open(proof.variables, given)
                assert not study.is_causal(proof.variables, direct)


def test_the_optimal_set_has_the_least_variance_wherever_one_set_does():
    def is_no_worse(study, one, other):
        """Its extra variables say nothing more of the exposure, and the other's nothing more of the outcome."""
        return all(
            not extra or nx.is_d_separator(study.graph, side, extra, given | study.selected)
            for side, extra, given in ((study.y, other - one, one | study.x), (study.x, one - other, other))
        )

    compared = 0
    for study in (Study(seed, confounders=seed % 3, most_ends=1) for seed in range(200)):
        valid, query = study.valid_sets(), study.query()
        if not query.on_causal_paths.any():
            continue
        best = [z for z in valid if all(is_no_worse(study, z, other) for other in valid)]
        assert best or not valid or study.latent or study.selected
        if best:
            found = names(study, AdjustmentProblem(query).optimal())
            assert linear_variance(study, found, 0) <= min(linear_variance(study, z, 0) for z in valid) * (1 + 1e-7)
            compared += 1
    assert compared > 60


def test_the_optimal_set_takes_a_proxy_of_a_hidden_cause_of_the_outcome():
    dag = Dag.from_edges([("x", "y"), ("u", "y"), ("u", "proxy"), ("w", "proxy"), ("i", "x")], latent=["u"])
    assert dag.variables.named(AdjustmentProblem(CausalQuery(dag, ["x"], ["y"])).optimal()) == ["proxy", "w"]


@pytest.mark.parametrize("direct", [False, True])
def test_the_coloured_edges_are_those_of_the_paths(direct):
    for study in (Study(seed, size=8) for seed in SEEDS):
        given = [name for name in sorted(study.covariates) if study.random.random() < 0.3]
        query, variables, paths = study.query(direct), study.dag.variables, list(study.paths())
        causal = {frozenset(step) for path in paths if study.is_causal(path, direct) for step in pairwise(path)}
        opened = [path for path in paths if study.is_open(path, given) and not study.y & {*path[:-1]}]
        found = [
            set(map(frozenset, variables.named_pairs(study.dag.edges[flags])))
            for flags in (causal_edges(query), biasing_edges(query, variables.indices(given)))
        ]
        assert found == [causal, {frozenset(step) for path in opened for step in pairwise(path)} - causal]
