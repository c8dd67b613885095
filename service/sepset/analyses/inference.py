"""What the analyses that use exact inference share: evidence by name, plans by cost, and a job's parts."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sepset.analyses.definition import Analysis, Estimate, Json, Run, Stored
from sepset.analyses.running import admit
from sepset.cache import remember
from sepset_core.errors import TooLarge
from sepset_core.models import Model

if TYPE_CHECKING:
    from sepset_core.inference.machine import Resources
    from sepset_core.inference.network import Query
    from sepset_core.inference.planning import Plan

QUICK_SEARCH, DRY_RUN_SEARCH, FULL_SEARCH = 0.03, 3.0, 120.0
"""Budgets for planning, in modelled seconds. A search that ends within one budget is the same under a larger one."""

PART_SECONDS, MAX_PARTS = 2.0, 256
# Work this short is not worth a longer search, nor a second one.
GOOD_ENOUGH_SECONDS = 0.3
_SHARE_FOR_TABLES = 0.8
_WAY_OUT = "Observe more variables, or ask about fewer variables or cases at once."

SPRINKLER: Json = {
    "kind": "bayesian_network",
    "variables": [{"name": name, "states": ["no", "yes"]} for name in ("rain", "sprinkler", "wet")],
    "tables": [
        {"variable": "rain", "probabilities": [0.8, 0.2]},
        {"variable": "sprinkler", "probabilities": [0.9, 0.1]},
        {"variable": "wet", "parents": ["rain", "sprinkler"], "probabilities": [1, 0, 0.1, 0.9, 0.2, 0.8, 0.02, 0.98]},
    ],
}


def read_states(model: Model, evidence: Mapping[str, str]) -> dict[int, int]:
    variables = model.variables
    return {(number := variables.index(name)): variables.state_index(number, state) for name, state in evidence.items()}


def part_count(seconds: float, most: int) -> int:
    return max(1, int(min(seconds / PART_SECONDS, most, MAX_PARTS)))


class ExactAnalysis(Analysis):
    """Plans briefly for an estimate. If that search was cut short the request is a job, which searches on."""

    @property
    def model(self) -> Model:
        model: Model = self.request["model"]
        return model

    def estimate(self) -> Estimate:
        return self.cost(QUICK_SEARCH)

    def dry_run(self) -> Estimate:
        return self.cost(DRY_RUN_SEARCH)

    @abstractmethod
    def cost(self, budget: float, run: Run | None = None) -> Estimate:
        """Check the request, and price it with the best plan that a search within `budget` finds."""

    def plan(self, query: "Query", budget: float, runs: int = 1, run: Run | None = None) -> "Plan":
        """Return the plan for `runs` cases of `query`. Raises `TooLarge` if the model is far too wide for any."""
        plan = self._search(query, QUICK_SEARCH, runs, run)
        if not plan.final and plan.contractions and plan.seconds * runs < GOOD_ENOUGH_SECONDS:
            return replace(plan, final=True)
        if not plan.final and budget > QUICK_SEARCH:
            plan = self._search(query, budget, runs, run)
            plan = replace(plan, final=True) if budget == FULL_SEARCH else plan
        if plan.final and not plan.contractions:
            raise TooLarge(
                "Exact inference would need a table of more than 2^64 entries, in the best order that was found. "
                f"{_WAY_OUT} For an Ising model, use ising-sample or ising-ground-state.",
                limit_bytes=self.limits.memory_bytes,
            )
        return plan

    def priced(self, plan: "Plan", seconds: float, answer_seconds: float, answer_bytes: int) -> Estimate:
        """A plan that may yet improve refuses nothing, since the job's own search decides."""
        memory_bytes = plan.memory_bytes
        if not plan.final:
            seconds = min(seconds, max(0, self.limits.seconds - answer_seconds) / 2)
            memory_bytes = min(memory_bytes, self._table_bytes)
        details = {"width": plan.width, "trees": len(plan.contractions), "slices": plan.slices}
        return Estimate(
            seconds + answer_seconds,
            max(memory_bytes + answer_bytes // 4, answer_bytes),
            needs_job=not plan.final,
            way_out=_WAY_OUT,
            details={"plan": details | {"final": plan.final}},
        )

    def admitted(self, estimate: Estimate) -> Estimate:
        admit(estimate, self.limits)
        return estimate

    def recipe(self, plan: "Plan", runs: int = 1) -> Stored:
        """Return what a part must be told of its plan: nothing, if a moment's search finds it again."""
        return None if self.plan(plan.query, QUICK_SEARCH, runs).final else plan.recipe()

    def restored(self, query: "Query", recipe: Stored, runs: int = 1) -> "Plan":
        from sepset_core.inference.planning import restore_plan

        return self.plan(query, QUICK_SEARCH, runs) if recipe is None else restore_plan(self.model, query, recipe)

    def resources(self, run: Run) -> "Resources":
        from sepset_core.inference.machine import Resources

        return Resources(self._table_bytes, run.threads, run.report)

    @property
    def _table_bytes(self) -> int:
        return int(_SHARE_FOR_TABLES * self.limits.memory_bytes)

    def _search(self, query: "Query", budget: float, runs: int, run: Run | None) -> "Plan":
        from sepset_core.inference.planning import make_plan
        from sepset_core.inference.search import Effort

        # Rounding lets requests with about as many cases share a plan.
        repeats = 4 ** int(math.log2(runs) / 2)
        tick = partial(run.report, 0.0) if run else lambda: None
        effort = Effort(self._table_bytes, self.limits.seconds, budget, repeats, tick)
        key = ("plan", self.model.digest, query.key, self.limits, budget, repeats)
        return remember(key, partial(make_plan, self.model, query, effort))
