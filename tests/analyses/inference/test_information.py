import math

import numpy as np
import pytest
from pytest import approx

from sepset.analyses.inference.exact import WET_GRASS
from sepset_core.errors import ImpossibleEvidence, InvalidRequest, TooLarge
from tests.asking import Asked, ask
from tests.oracles.inference import bayesian, entropy, log_joint, random_case, random_model

EXCLUSIVE_OR = bayesian([2, 2, 2], [([], [0.5, 0.5]), ([], [0.5, 0.5]), ([0, 1], [1, 0, 0, 1, 0, 1, 1, 0])])


def measured(model, statements, **request):
    results = ask("information", model=model, statements=statements, **request)["results"]
    return [result["mutual_information"] for result in results]


@pytest.mark.parametrize("seed", range(30))
def test_information_is_a_sum_of_entropies(seed):
    model, random = random_model(seed), np.random.default_rng(seed)
    evidence, count = random_case(model, random, 2)["evidence"], len(model["variables"])
    logs = log_joint(model, evidence)
    order = random.permutation(count).tolist()
    triples = [(order[:1], [other], order[1 : 1 + seed % 2]) for other in order[2:]]
    triples += [(order[:2], order[2:3], order[3:5]), (order[2:3], order[:1], [])]
    statements = [
        {key: list(map(str, each)) for key, each in zip(("x", "y", "given"), triple, strict=True)} for triple in triples
    ]
    if logs.max() == -math.inf:
        with pytest.raises(ImpossibleEvidence):
            measured(model, statements, evidence=evidence)
        return
    expected = [
        entropy(logs, x + z) + entropy(logs, y + z) - entropy(logs, x + y + z) - entropy(logs, z) for x, y, z in triples
    ]
    assert measured(model, statements, evidence=evidence) == approx(expected, abs=1e-10)


def test_a_common_effect_makes_its_causes_informative():
    statements = ["0 _||_ 1", "0 _||_ 1 | 2", "0 _||_ 2", "0, 1 _||_ 2"]
    assert measured(EXCLUSIVE_OR, statements) == approx([0, math.log(2), 0, math.log(2)])
    assert measured(EXCLUSIVE_OR, statements, evidence={"2": "1"}) == approx([math.log(2), math.log(2), 0, 0])
    assert measured(EXCLUSIVE_OR, []) == []


def test_impossible_evidence_is_an_error_even_if_nothing_is_left_to_measure():
    with pytest.raises(ImpossibleEvidence):
        measured(EXCLUSIVE_OR, ["0 _||_ 1"], evidence={"0": "0", "1": "0", "2": "1"})


def test_statements_are_shared_between_parts(monkeypatch):
    request = {"model": EXCLUSIVE_OR, "statements": ["0 _||_ 1", "0 _||_ 1 | 2", "1 _||_ 0", "0, 1 _||_ 2"]}
    whole = ask("information", **request)
    monkeypatch.setattr("sepset_core.costs.PART_SECONDS", 1e-9)
    asked = Asked("information", request)
    assert len(asked.parts) == 3 and asked.result == whole


def test_a_statement_with_too_many_states_is_refused():
    statement = {"x": ["s_0"], "y": ["s_1"], "given": [f"s_{site}" for site in range(2, 100)]}
    with pytest.raises(TooLarge, match="too many states"):
        measured({"kind": "ising", "lattice": {"shape": [100]}}, [statement])


@pytest.mark.parametrize("seed", [2, 3, 4, 5])
def test_a_target_ranks_every_other_variable_by_information_for_its_cost(seed):
    model = random_model(seed)
    logs, others = log_joint(model), range(1, len(model["variables"]))
    expected = {str(y): entropy(logs, [0]) + entropy(logs, [y]) - entropy(logs, [0, y]) for y in others}
    ranking = ask("information", model=model, target="0", costs={"1": 0.01, "2": 50})["ranking"]
    assert {each["variable"]: each["mutual_information"] for each in ranking} == approx(expected, abs=1e-10)
    worth = [expected[each["variable"]] / each["cost"] for each in ranking]
    assert [each["per_cost"] for each in ranking] == approx(worth, abs=1e-8)
    assert worth == approx(sorted(worth, reverse=True), abs=1e-8)


def test_a_ranking_leaves_out_what_is_known_or_latent_and_puts_what_is_free_first_if_it_tells_anything():
    def ranked(model=WET_GRASS, **request):
        return [each["variable"] for each in ask("information", model=model, target="rain", **request)["ranking"]]

    assert ranked(costs={"sprinkler": 0}) == ["wet", "sprinkler"]
    assert ranked(evidence={"wet": "yes"}) == ranked(candidates=["sprinkler"]) == ["sprinkler"]
    assert ranked(costs={"wet": 0}, evidence={"sprinkler": None}) == ["wet", "sprinkler"]
    rain, sprinkler, wet = WET_GRASS["variables"]
    assert ranked(WET_GRASS | {"variables": [rain, sprinkler | {"latent": True}, wet]}) == ["wet"]
    for request in ({"evidence": {"rain": "no"}}, {"statements": []}):
        with pytest.raises(InvalidRequest):
            ranked(**request)
