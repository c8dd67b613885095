"""Exact mutual information between sets of variables, given others."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Floats, starts_of
from sepset_core.inference.evidence import Case, impossible, query_for, settled
from sepset_core.inference.junction_tree.machine import Resources
from sepset_core.inference.junction_tree.network import Query
from sepset_core.inference.junction_tree.planning import Plan
from sepset_core.inference.marginals import posteriors
from sepset_core.models import Model

Members = tuple[int, ...]


class Triple(NamedTuple):
    x: Members
    y: Members
    given: Members


@dataclass(frozen=True, eq=False)
class Study:
    """Statements that one plan answers, by their `places` in the question. They share `x` and `given`.

    One statement takes one joint table. Several that each set one variable against `x`, as a ranking of what to observe
    next does, take the marginals of all those variables for each state of `given` and `x`.
    """

    places: Sequence[int]
    x: Members
    given: Members
    ys: Sequence[Members]

    def cases(self, model: Model, evidence: Mapping[int, int]) -> list[Case]:
        fixed = self.given + self.x if len(self.ys) > 1 else ()
        states = product(*(range(model.variables.sizes[variable]) for variable in fixed))
        return [Case({**evidence, **dict(zip(fixed, each, strict=True))}) for each in states]

    def query(self, cases: Sequence[Case]) -> Query:
        if len(self.ys) > 1:
            return replace(settled(query_for(cases), cases), targets=np.array(self.ys, np.int32).ravel())
        return settled(query_for(cases, np.array(self.given + self.x + self.ys[0], np.int32)), cases)


def studies(model: Model, triples: Sequence[Triple], evidence: Mapping[int, int]) -> tuple[list[Study], list[int]]:
    """Return the studies that answer `triples`, and for each triple the place of the first one that is the same."""
    firsts: dict[Triple, int] = {}
    origins = [firsts.setdefault(_normal(triple, evidence), place) for place, triple in enumerate(triples)]
    sides = {triple: [triple, Triple(triple.y, triple.x, triple.given)] for triple in firsts}
    partners = Counter((x, given) for both in sides.values() for x, y, given in both if len(y) == 1)
    groups: dict[tuple[Members, Members], list[tuple[int, Members]]] = defaultdict(list)
    found = []
    for triple, place in firsts.items():
        x, y, given = max(sides[triple], key=lambda side: len(side.y) == 1 and partners[side.x, side.given])
        if len(y) == 1 and state_count(model, given + x) <= partners[x, given]:
            groups[x, given].append((place, y))
        else:
            found.append(Study([place], x, given, [y]))
    for (x, given), members in groups.items():
        found.append(Study([place for place, _ in members], x, given, [y for _, y in members]))
    return found, origins


def informations(model: Model, study: Study, plan: Plan, cases: Sequence[Case], resources: Resources) -> list[float]:
    """Return I(x; y | given) in nats for each `y` of the study."""
    result = posteriors(model, plan, cases, resources)
    log_weights = result.log_weights[:, :1]
    if log_weights.max() == -math.inf:
        raise impossible(plan.query)
    weights = np.exp(log_weights - log_weights.max())
    shape = (state_count(model, study.given), state_count(model, study.x), -1)
    joint = (result.probabilities * (weights / weights.sum())).reshape(shape)
    starts = starts_of([state_count(model, y) for y in study.ys])
    return [_mutual_information(joint[:, :, first:end]) for first, end in pairwise(starts.tolist())]


def state_count(model: Model, variables: Members) -> int:
    return math.prod(model.variables.sizes[list(variables)].tolist())


def _normal(triple: Triple, evidence: Mapping[int, int]) -> Triple:
    """An observed variable is a constant, so it is left out. With a side that is then empty there is no information."""
    x, y, given = (tuple(sorted(set(members) - evidence.keys())) for members in triple)
    return Triple(min(x, y), max(x, y), given) if x and y else Triple((), (), ())


def _mutual_information(joint: Floats) -> float:
    """`joint` has the axes given, x and y."""
    with_x, with_y = joint.sum(axis=2, keepdims=True), joint.sum(axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = joint * (np.log(joint / with_x) - np.log(with_y / with_y.sum(axis=2, keepdims=True)))
    return max(0.0, float(terms.sum(where=joint > 0)))
