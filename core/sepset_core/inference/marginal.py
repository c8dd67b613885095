"""The marginals of some variables and the joint table of some, for each of many cases."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices
from sepset_core.costs import Cost, cut_evenly
from sepset_core.errors import ImpossibleEvidence
from sepset_core.inference.evidence import Case, impossible, query_for, settled
from sepset_core.inference.junction_tree.machine import Resources
from sepset_core.inference.junction_tree.network import Query
from sepset_core.inference.junction_tree.planning import Plan, Recipe, restore_plan
from sepset_core.inference.planner import FULL_SEARCH, QUICK_SEARCH, Forecast, Planner
from sepset_core.inference.posteriors import Posteriors, mixed, posteriors
from sepset_core.inference.question import Admit, DividedQuestion, Division, Solver, Task, task_count
from sepset_core.models import require_tables
from sepset_core.progress import UNWATCHED, Progress

# Past this, a plan for the very states that were observed repays a search that no other question can share.
_WORTH_SETTLING_SECONDS = 0.02
_SPEEDUP_WORTH_A_PLAN_EACH = 4


class Posterior(NamedTuple):
    """What follows from one case. `marginals` has each target's states in turn, and `joint` is flat.

    `log_weight` is ln P(evidence) in a Bayesian network, and otherwise ln of the weight that agrees with the evidence.
    With continuous variables it is a log density, and `moments` has each continuous target's mean and variance in turn.
    Their `joint` is their means and then their covariance matrix.
    """

    log_weight: float
    marginals: Floats
    joint: Floats
    moments: Floats = np.empty(0)


class MarginalsQuestion(DividedQuestion[Iterator[Posterior | ImpossibleEvidence]]):
    """Answers each case in turn. With no `targets`, they are the variables that some case leaves unobserved.

    The cases share one plan, unless they observe such different variables that a plan for each is far cheaper.
    A task is a span of cases and a share of the plan's slices: (start, stop, share, shares).
    """

    def __init__(
        self,
        planner: Planner,
        admit: Admit,
        cases: Sequence[Case],
        targets: Indices | None = None,
        joint: Indices | None = None,
    ) -> None:
        super().__init__(planner, admit)
        query = query_for(cases or [Case({})], joint)
        if targets is None:
            unobserved = np.ones(len(self.model.variables.states), np.bool_)
            unobserved[query.observed] = False
            targets = unobserved.nonzero()[0].astype(np.int32)
        self.query, self._cases, self._runs = replace(query, targets=targets), cases, max(1, len(cases))
        self.targets, self.joint = targets, query.joint

    def forecast(self, budget: float, writing: Cost, progress: Progress = UNWATCHED) -> Forecast:
        plan = self._plan(budget, progress)
        return self.planner.forecast(plan, self._seconds(plan), writing)

    def _divide(self, quick: Forecast, progress: Progress) -> Division:
        self.admit_final_plan(quick, progress)
        plan = self._plan(FULL_SEARCH, progress)
        seconds = self._seconds(plan)
        spans = cut_evenly(len(self._cases), task_count(seconds, len(self._cases)))
        if self._plans_each_case:
            return Division([[*span, 0, 1] for span in spans], seconds)
        shares = task_count(seconds, plan.slices * len(spans)) // len(spans)
        return Division([[*span, share, shares] for span in spans for share in range(shares)], seconds, plan)

    def _solver(self, recipe: Recipe | None) -> Solver:
        if self._plans_each_case:
            return self._solve_each_case
        plan = restore_plan(self.model, self._settled_query, recipe) if recipe else self._quick_plan

        def solve(task: Task, resources: Resources) -> list[Any]:
            start, stop, share, shares = task
            return [shares, *posteriors(self.model, plan, self._cases[start:stop], resources, (share, shares))]

        return solve

    def _solve_each_case(self, task: Task, resources: Resources) -> list[Any]:
        cases, results = self._cases[task[0] : task[1]], []
        for done, case in enumerate(cases):
            own = resources.within(done / len(cases), 1 / len(cases))
            plan = self.planner.plan(self._query_of(case), FULL_SEARCH, own.progress)
            self._admit(self.planner.forecast(plan, plan.seconds_for(1), Cost()))
            results.append(posteriors(self.model, plan, [case], own))
        log_weights = np.vstack([result.log_weights[:, :1] for result in results])
        probabilities = np.vstack([result.probabilities for result in results])
        return [1, log_weights, probabilities, np.zeros_like(results[0].trees)]

    def _combine(self, results: Iterator[Any]) -> Iterator[Posterior | ImpossibleEvidence]:
        joint_at = int(self.model.variables.sizes[self.query.targets].sum())
        tables = require_tables(self.model)
        for case, (log_weight, row) in zip(self._cases, _rows(results), strict=True):
            if log_weight == -math.inf:
                yield impossible(self.query)
                continue
            if tables.conditional and not case.weights:
                # Rounding must not put a probability above 1, nor that of no evidence below it.
                log_weight = min(log_weight, 0.0) if case.states else 0.0
            yield Posterior(log_weight + tables.log_scale, row[:joint_at], row[joint_at:])

    def _plan(self, budget: float, progress: Progress) -> Plan:
        """Return the plan that the cases share, or else that of the case which observes least."""
        if self._plans_each_case:
            return self.planner.plan(self._loosest_query, budget, progress)
        if self._quick_plan.final:
            return self._quick_plan
        return self.planner.plan(self._settled_query, budget, progress, self._runs)

    def _seconds(self, plan: Plan) -> float:
        return self._seconds_with_a_plan_each(plan) if self._plans_each_case else plan.seconds_for(self._runs)

    def _seconds_with_a_plan_each(self, loosest: Plan) -> float:
        return self._runs * (2 * loosest.seconds_for(1) + self.planner.small_plan_seconds)

    @cached_property
    def _quick_plan(self) -> Plan:
        plan = self.planner.plan(self.query, QUICK_SEARCH, cases=self._runs)
        if plan.final and plan.seconds * self._runs < _WORTH_SETTLING_SECONDS:
            return plan
        return self.planner.plan(self._settled_query, QUICK_SEARCH, cases=self._runs)

    @cached_property
    def _plans_each_case(self) -> bool:
        if len(self._cases) < 2 or not len(self.query.weighted):
            return False
        shared = self._quick_plan.seconds_for(self._runs)
        if shared < _WORTH_SETTLING_SECONDS:
            return False
        loosest = self.planner.plan(self._loosest_query, QUICK_SEARCH)
        return _SPEEDUP_WORTH_A_PLAN_EACH * self._seconds_with_a_plan_each(loosest) < shared

    @cached_property
    def _settled_query(self) -> Query:
        return settled(self.query, self._cases) if self._cases else self.query

    @cached_property
    def _loosest_query(self) -> Query:
        return self._query_of(min(self._cases, key=lambda case: len(case.states)))

    def _query_of(self, case: Case) -> Query:
        return replace(settled(query_for([case], self.query.joint), [case]), targets=self.query.targets)


def _rows(results: Iterator[Any]) -> Iterator[tuple[float, Floats]]:
    """Yield each case's log weight and probabilities, with the shares of its slices added up."""
    for shares, *first in results:
        rest = (Posteriors(*result[1:]) for result in islice(results, shares - 1))
        span = reduce(mixed, rest, Posteriors(*first))
        yield from zip(span.log_weights[:, 0].tolist(), np.ascontiguousarray(span.probabilities), strict=True)
