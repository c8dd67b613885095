"""The states and numbers at which the joint density is highest."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from sepset_core.arrays import Indices
from sepset_core.costs import Cost
from sepset_core.inference.evidence import Case, observed_states, state_weights
from sepset_core.inference.gaussian.mixture import Mixture, impossible
from sepset_core.inference.gaussian.observations import Observations
from sepset_core.inference.gaussian.question import MixtureQuestion
from sepset_core.inference.gaussian.system import check_range
from sepset_core.inference.junction_tree.machine import Resources
from sepset_core.inference.junction_tree.network import no_variables
from sepset_core.inference.junction_tree.planning import Plan
from sepset_core.inference.most_probable import Best, most_probable
from sepset_core.inference.planner import FULL_SEARCH, Forecast, Planner
from sepset_core.inference.question import Admit, Task
from sepset_core.progress import UNWATCHED, Progress


class ModeQuestion(MixtureQuestion[Best]):
    """A Gaussian peaks at its mean, so the search is over the discrete variables alone.

    A variable with no noise adds nothing to the log weight, but its point mass outweighs any density.
    """

    def __init__(self, planner: Planner, admit: Admit, case: Case) -> None:
        self._continuous = np.flatnonzero(planner.model.variables.continuous).astype(np.int32)
        mixture = Mixture(planner, Observations.of([case]), self._continuous, no_variables(), peaks=True)
        super().__init__(planner, admit, mixture)

    def forecast(self, budget: float, writing: Cost, progress: Progress = UNWATCHED) -> Forecast:
        summing, planner = self._mixture.forecast(budget, writing, progress, Cost()), self._mixture.discrete_planner
        if planner is None:
            return summing
        plan = self._plan(planner, budget, progress)
        own = planner.forecast(plan, len(self._mixture) * plan.seconds_for(1), Cost())
        return summing._replace(plan=plan, cost=summing.cost + own.cost, final=summing.final and own.final)

    def _solve(self, task: Task, resources: Resources) -> list[Any]:
        best, log_common, best_states = (-1, -math.inf), 0.0, no_variables()
        for rows in self._mixture.blocks(range(task[0], task[1]), resources):
            # The sum over the discrete variables bounds their maximum, which rules out most rows.
            bounds = rows.log_weights + rows.log_shares
            for row in np.argsort(-bounds)[: np.count_nonzero(bounds > -math.inf)].tolist():
                if (rows.atoms[row], bounds[row]) < best:
                    continue
                log_weight, states = self._best_states(rows.evidence[row : row + 1], resources.within(1, 0))
                if (score := (int(rows.atoms[row]), float(rows.log_weights[row]) + log_weight)) > best:
                    best, log_common, best_states = score, float(rows.log_common[row]), states
        return [*best, log_common, best_states]

    def _combine(self, results: Iterator[Any]) -> Best:
        _, log_weight, log_common, states = max(results, key=lambda result: result[:2])
        if log_weight == -math.inf:
            raise impossible()
        system, values = self._mixture.system, np.empty(len(self.model.variables))
        switches = states[self._mixture.discrete_numbers[system.switches], None].astype(np.int64)
        values[~self.model.variables.continuous] = states
        values[self._continuous] = system.solve(system.evidence.values, switches, self._continuous).means[:, 0]
        check_range(values)
        return Best(log_weight + log_common, values)

    def _best_states(self, evidence: list[Case], resources: Resources) -> tuple[float, Indices]:
        planner = self._mixture.discrete_planner
        if planner is None:
            return 0.0, no_variables()
        plan = self._plan(planner, FULL_SEARCH, resources.progress)
        given = observed_states(plan.query, evidence)[0], state_weights(planner.model, plan.query, evidence)
        return most_probable(plan, resources, evidence=given)

    def _plan(self, planner: Planner, budget: float, progress: Progress) -> Plan:
        return planner.plan(replace(self._mixture.discrete_query, maximize=True), budget, progress)
