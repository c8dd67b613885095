import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.special import logsumexp

from sepset_core.inference.evidence import Case, query_for, query_for_states
from sepset_core.inference.junction_tree.machine import Resources
from sepset_core.inference.junction_tree.planning import make_plan
from sepset_core.inference.junction_tree.search import Effort
from sepset_core.inference.posteriors import posteriors
from sepset_core.models import build_model
from tests.oracles.inference import bayesian, glass, log_joint, marginal, markov, random_case, random_model

GIB = 1 << 30


def plan_for_all(model, evidence, effort):
    targets = np.arange(len(model.variables), dtype=np.int32)
    return make_plan(model, replace(query_for_states(evidence), targets=targets), effort)


@pytest.mark.parametrize("seed", range(100, 180))
def test_zeros_annealing_and_slices_change_no_answer(seed):
    document = random_model(seed)
    named = random_case(document, np.random.default_rng(seed), 2)["evidence"]
    model, evidence = build_model(document), {int(name): int(state) for name, state in named.items()}
    memory_bytes = plan_for_all(model, evidence, Effort(GIB, math.inf, 1)).memory_bytes // (1 + seed % 3)
    plan = plan_for_all(model, evidence, Effort(max(memory_bytes, 40_000), math.inf, 0.005, repeats=10**6))
    for each in plan.subplans:
        assert 8 * each.program.buffer_length <= each.tree.memory_bytes
    logs, result = log_joint(document, named), posteriors(model, plan, [Case(evidence)], Resources(GIB))
    assert result.log_weights[0] == approx(logsumexp(logs), rel=1e-12, abs=1e-10)
    if logs.max() > -math.inf:
        expected = np.concatenate([marginal(logs, [axis]) for axis in range(logs.ndim)])
        np.testing.assert_allclose(result.probabilities[0], expected, rtol=0, atol=1e-11)


def test_zeros_shrink_a_model_that_is_otherwise_too_wide():
    pairs = [((one, other), np.eye(3) + 1) for one in range(70) for other in range(one)]
    chain = [((one, one + 1), np.eye(3)) for one in range(69)]
    model = build_model(markov([3] * 70, pairs + chain))
    plan = plan_for_all(model, {69: 2}, Effort(GIB, 100, 1))
    assert plan.width == 0
    assert posteriors(model, plan, [Case({69: 2})], Resources(GIB)).log_weights[0] == approx(len(pairs) * math.log(2))


def test_a_network_too_wide_for_one_tree_takes_several():
    random = np.random.default_rng(0)
    priors, parents = random.random(90), [random.permutation(90)[:4] for _ in range(300)]
    conjunction = [[1, 0]] * 15 + [[0, 1]]
    model = build_model(
        bayesian([2] * 390, [([], [1 - p, p]) for p in priors] + [(own, conjunction) for own in parents])
    )
    plan = plan_for_all(model, {}, Effort(GIB, 100, 1))
    assert len(plan.subplans) > 1 and plan.width < 20
    expected = [*priors, *(priors[own].prod() for own in parents)]
    assert posteriors(model, plan, [Case({})], Resources(GIB)).probabilities[0, 1::2] == approx(expected)


def test_the_search_finds_a_lattices_width_and_always_the_same_tree():
    model = build_model({"kind": "ising", "lattice": {"shape": [20, 20], "boundary": "open"}})
    first, second = (plan_for_all(model, {}, Effort(GIB, 100, budget)) for budget in (5, 50))
    assert first.final and first.width <= 23
    assert np.array_equal(first.subplans[0].tree.children, second.subplans[0].tree.children)


@pytest.mark.parametrize(("spins", "count", "temperature"), [(21, 1, 3), (17, 1, 1e-3), (16, 400, 3)])
def test_threads_change_no_bit(spins, count, temperature):
    model = build_model(glass(spins, 0, temperature)[0])
    cases = [Case({}, {0: [1, number]}) for number in range(1, count + 1)]
    plan = make_plan(model, replace(query_for(cases), targets=np.arange(spins, dtype=np.int32)), Effort(GIB, 100, 0.01))
    one, three = (posteriors(model, plan, cases, Resources(GIB, threads)) for threads in (1, 3))
    assert np.array_equal(one.probabilities, three.probabilities) and np.array_equal(one.log_weights, three.log_weights)


def test_the_price_of_logarithms_is_foreseen_however_the_model_is_written():
    def seconds(document):
        return plan_for_all(build_model(document), {}, Effort(GIB, 100, 0.0002)).seconds

    def as_tables(strength):
        table = np.exp(strength * np.array([[1.0, -1], [-1, 1]]))
        return markov([2] * 20, [((one, other), table) for one in range(20) for other in range(one)])

    assert seconds(as_tables(100)) == approx(20 * seconds(as_tables(1)))
    assert seconds(glass(20, 0, 0.01)[0]) == approx(20 * seconds(glass(20, 0, 1)[0]))


def test_steps_in_pieces_are_right():
    document, logs = glass(21, 0, 3)
    model = build_model(document)
    plan = plan_for_all(model, {}, Effort(GIB, 100, 0.0002))
    assert plan.subplans[0].program.steps["pieces_down"].max() > 1
    result = posteriors(model, plan, [Case({})], Resources(GIB, 2))
    weights = np.exp(logs - result.log_weights[0, 0])
    assert result.probabilities[0, 1::2] == approx([weights.take(1, axis).sum() for axis in range(21)], abs=1e-11)
