"""Exact mutual information between sets of variables, given others."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain, pairwise, product
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Integers, starts_of
from sepset_core.costs import Cost, cut_evenly
from sepset_core.inference.evidence import Case, impossible, query_for, settled
from sepset_core.inference.junction_tree.machine import Resources
from sepset_core.inference.junction_tree.network import Query
from sepset_core.inference.junction_tree.planning import Plan, Recipe
from sepset_core.inference.planner import FULL_SEARCH, Forecast, Planner
from sepset_core.inference.posteriors import posteriors
from sepset_core.inference.question import Admit, DividedQuestion, Division, Solver, Task, task_count
from sepset_core.numbered import NumberedStatements
from sepset_core.progress import UNWATCHED, Progress

Members = tuple[int, ...]

_SECONDS_PER_JOINT_ENTRY, _BYTES_PER_JOINT_ENTRY = 20e-9, 64
_GROUPS_FORESEEN = 3


class Measure(NamedTuple):
    """Mutual information, which may be infinite between continuous variables, and a Gaussian pair's correlation."""

    nats: float
    partial_correlation: float | None = None


@dataclass(frozen=True, eq=False)
class Group:
    """Statements that one plan answers, by their `places` in the question. They share `x` and `given`.

    One statement takes one joint table. Several that each set one variable against `x`, as a ranking of what to observe
    next does, take the marginals of all those variables for each state of `given` and `x`.
    """

    places: Sequence[int]
    x: Members
    given: Members
    ys: Sequence[Members]

    def cost(self, sizes: Integers) -> Cost:
        """What the statements' joint tables take, beside the junction tree."""
        entries = _state_count(sizes, self.given + self.x) * sum(_state_count(sizes, y) for y in self.ys)
        entries = min(entries, 2**64)  # More would overflow a float, and fits no better.
        return Cost(_SECONDS_PER_JOINT_ENTRY * entries, _BYTES_PER_JOINT_ENTRY * entries)

    def cases(self, sizes: Integers, evidence: Mapping[int, int]) -> list[Case]:
        fixed = self.given + self.x if len(self.ys) > 1 else ()
        states = product(*(range(sizes[variable]) for variable in fixed))
        return [Case({**evidence, **dict(zip(fixed, each, strict=True))}) for each in states]

    def query(self, cases: Sequence[Case]) -> Query:
        if len(self.ys) > 1:
            return replace(settled(query_for(cases), cases), targets=np.array(self.ys, np.int32).ravel())
        return settled(query_for(cases, np.array(self.given + self.x + self.ys[0], np.int32)), cases)


class InformationQuestion(DividedQuestion[list[Measure]]):
    """I(x; y | given) in nats for each statement. A task is a span of `groups`, each admitted on its own plan."""

    def __init__(
        self, planner: Planner, admit: Admit, statements: NumberedStatements, evidence: Mapping[int, int]
    ) -> None:
        super().__init__(planner, admit)
        self._evidence, self._sizes = evidence, self.model.variables.sizes
        places: dict[Triple, int] = {}
        self._first_places = [
            places.setdefault(normal_form(statements[place], evidence.keys()), place)
            for place in range(len(statements))
        ]
        self.groups = _grouped(places, self._sizes)

    def forecast(self, budget: float, writing: Cost, progress: Progress = UNWATCHED) -> Forecast:
        """Plan a few of the groups, and take them for all."""
        if not self.groups:
            return Forecast(None, writing, writing, final=True)
        forecasts = []
        for group in self.groups[:: math.ceil(len(self.groups) / _GROUPS_FORESEEN)]:
            plan, _, forecast = self._planned(group, budget, progress)
            if plan.too_wide:
                return forecast
            forecasts.append(forecast)
        mean_seconds = sum(each.cost.seconds for each in forecasts) / len(forecasts)
        largest = max(forecasts, key=lambda each: each.cost.memory_bytes)
        cost = Cost(len(self.groups) * (mean_seconds + self.planner.small_plan_seconds), largest.cost.memory_bytes)
        return Forecast(largest.plan, cost + writing, writing, all(each.final for each in forecasts))

    def _divide(self, quick: Forecast, progress: Progress) -> Division:
        count, seconds = len(self.groups), quick.cost.seconds
        return Division(cut_evenly(count, task_count(seconds, count)), seconds)

    def _solver(self, recipe: Recipe | None) -> Solver:
        return self._solve

    def _solve(self, task: Task, resources: Resources) -> list[tuple[int, float]]:
        groups = self.groups[slice(*task)]
        found: list[tuple[int, float]] = []
        for done, group in enumerate(groups):
            own = resources.within(done / len(groups), 1 / len(groups))
            found += zip(group.places, self._measure(group, own), strict=True)
        return found

    def _combine(self, results: Iterator[Any]) -> list[Measure]:
        by_place = dict(chain.from_iterable(results))
        return [Measure(by_place[place]) for place in self._first_places]

    def _planned(self, group: Group, budget: float, progress: Progress) -> tuple[Plan, list[Case], Forecast]:
        cases = group.cases(self._sizes, self._evidence)
        plan = self.planner.plan(group.query(cases), budget, progress, len(cases))
        return plan, cases, self.planner.forecast(plan, plan.seconds_for(len(cases)), group.cost(self._sizes))

    def _measure(self, group: Group, resources: Resources) -> list[float]:
        plan, cases, forecast = self._planned(group, FULL_SEARCH, resources.progress)
        self._admit(forecast)
        result = posteriors(self.model, plan, cases, resources)
        log_weights = result.log_weights[:, :1]
        if log_weights.max() == -math.inf:
            raise impossible(plan.query)
        weights = np.exp(log_weights - log_weights.max())
        shape = (_state_count(self._sizes, group.given), _state_count(self._sizes, group.x), -1)
        joint = (result.probabilities * (weights / weights.sum())).reshape(shape)
        starts = starts_of([_state_count(self._sizes, y) for y in group.ys])
        return [information_in_table(joint[:, :, start:stop]) for start, stop in pairwise(starts.tolist())]


class Triple(NamedTuple):
    """A statement in normal form, so that equal ones are measured once."""

    x: Members
    y: Members
    given: Members


def normal_form(statement: Iterable[list[int]], observed: Set[int]) -> Triple:
    """An observed variable is a constant, so it is left out. With a side that is then empty there is no information."""
    x, y, given = (tuple(sorted(set(members) - observed)) for members in statement)
    return Triple(min(x, y), max(x, y), given) if x and y else Triple((), (), ())


def _grouped(places: Mapping[Triple, int], sizes: Integers) -> list[Group]:
    """Group the statements that share `x` and `given`, where those have no more states than there are statements."""
    sides = {triple: [triple, Triple(triple.y, triple.x, triple.given)] for triple in places}
    partners = Counter((x, given) for both in sides.values() for x, y, given in both if len(y) == 1)
    rankings: dict[tuple[Members, Members], dict[int, Members]] = defaultdict(dict)
    groups = []
    for triple, place in places.items():
        x, y, given = max(sides[triple], key=lambda side: partners[side.x, side.given] if len(side.y) == 1 else 0)
        if len(y) == 1 and _state_count(sizes, given + x) <= partners[x, given]:
            rankings[x, given][place] = y
        else:
            groups.append(Group([place], x, given, [y]))
    return groups + [Group(list(ys), x, given, list(ys.values())) for (x, given), ys in rankings.items()]


def _state_count(sizes: Integers, variables: Members) -> int:
    return math.prod(sizes[list(variables)].tolist())


def information_in_table(joint: Floats) -> float:
    """`joint` has the axes given, x and y."""
    with_x, with_y = joint.sum(axis=2, keepdims=True), joint.sum(axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = joint * (np.log(joint / with_x) - np.log(with_y / with_y.sum(axis=2, keepdims=True)))
    return max(0.0, float(terms.sum(where=joint > 0)))
