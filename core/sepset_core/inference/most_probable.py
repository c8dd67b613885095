"""The assignment of greatest weight, by a collect pass with maxima in place of sums."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Floats, Indices
from sepset_core.costs import Cost
from sepset_core.inference.evidence import impossible, query_for_states
from sepset_core.inference.junction_tree.machine import Machine, Resources
from sepset_core.inference.junction_tree.network import Query, no_variables
from sepset_core.inference.junction_tree.planning import Plan, Recipe, restore_plan
from sepset_core.inference.planner import FULL_SEARCH, QUICK_SEARCH, Forecast, Planner
from sepset_core.inference.question import Admit, DividedQuestion, Division, Solver, task_count
from sepset_core.models import require_tables
from sepset_core.progress import UNWATCHED, Progress


class Best(NamedTuple):
    """The state of every variable, and the logarithm of the product of all tables there; -inf if none is possible.

    A continuous variable has its number in place of a state, and its density in place of a table's entry.
    """

    log_weight: float
    states: NDArray[Any]


class MostProbableQuestion(DividedQuestion[Best]):
    """Raises `ImpossibleEvidence` if no assignment has any weight. A task is (share, shares) of the plan's slices."""

    def __init__(self, planner: Planner, admit: Admit, evidence: Mapping[int, int]) -> None:
        super().__init__(planner, admit)
        self._query = most_probable_query(evidence)

    def forecast(self, budget: float, writing: Cost, progress: Progress = UNWATCHED) -> Forecast:
        plan = self.planner.plan(self._query, budget, progress)
        return self.planner.forecast(plan, plan.seconds_for(1), writing)

    def _divide(self, quick: Forecast, progress: Progress) -> Division:
        self.admit_final_plan(quick, progress)
        plan = self.planner.plan(self._query, FULL_SEARCH, progress)
        shares = task_count(plan.seconds, plan.slices)
        return Division([[share, shares] for share in range(shares)], plan.seconds, plan)

    def _solver(self, recipe: Recipe | None) -> Solver:
        plan = restore_plan(self.model, self._query, recipe) if recipe else self.planner.plan(self._query, QUICK_SEARCH)
        return lambda task, resources: list(most_probable(plan, resources, (task[0], task[1])))

    def _combine(self, results: Iterator[Any]) -> Best:
        best = Best(*max(results, key=lambda result: result[0]))
        if best.log_weight == -math.inf:
            raise impossible(self._query)
        return best._replace(log_weight=best.log_weight + require_tables(self.model).log_scale)


def most_probable_query(evidence: Mapping[int, int]) -> Query:
    """Return what to ask a `Planner` for, to get the plan that `most_probable` runs."""
    return replace(query_for_states(evidence), maximize=True)


def most_probable(
    plan: Plan, resources: Resources, share: tuple[int, int] = (0, 1), evidence: tuple[Indices, Floats] | None = None
) -> Best:
    """Return the best assignment, or with `share` = (i, n) the best in the i-th of n shares of the slices.

    `evidence` has the observed states and a row of weights, for a plan whose query has not settled them.
    """
    observed, weights = evidence or (plan.query.settled, np.empty((1, 0)))
    (subplan,) = plan.subplans
    machine, slices = Machine(subplan.program, resources.threads, maximize=True), subplan.slices(share)
    best = Best(-math.inf, no_variables())
    for done in range(len(slices)):
        fixed = subplan.fixed_states(observed, slices[done : done + 1])
        resources.progress.report(done / len(slices))
        runs = machine.run(fixed, weights, resources.progress)
        if runs.log_weights[0] > best.log_weight:
            best = Best(float(runs.log_weights[0]), machine.trace(np.zeros((len(subplan.network.sizes), 1)))[:, 0])
    return best
