"""The one place that chooses a plan: how long to search for it, and when to reuse one."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from sepset_core.costs import Cost
from sepset_core.inference.junction_tree.network import Query
from sepset_core.inference.junction_tree.planning import Plan, make_plan
from sepset_core.inference.junction_tree.search import Effort
from sepset_core.models import Model
from sepset_core.progress import UNWATCHED, Progress

QUICK_SEARCH, DRY_RUN_SEARCH, FULL_SEARCH = 0.03, 3.0, 60.0
"""Budgets for planning, in modelled seconds. A search that ends within one budget is the same under a larger one."""
SECONDS_TO_FORECAST = 1e-3
"""Roughly what it takes to set up a small question and plan it, which its forecast leaves out."""

# Work this short is not worth a longer search.
_GOOD_ENOUGH_SECONDS = 0.3
_SECONDS_PER_SMALL_PLAN, _PLANNING_SECONDS_PER_VARIABLE = 200e-6, 0.1e-6
# The rest is for the model, the cases and the answer.
_SHARE_FOR_TABLES = 0.8

PlanCache = Callable[[Hashable, Callable[[], Plan]], Plan]
"""Returns the plan that it keeps under a key, and calls the function to make one if it has none."""


class Forecast(NamedTuple):
    """What a question will `cost` with `plan`, the `writing` of its answer included.

    Unless it is `final`, a longer search may find a cheaper plan. A question about no discrete variable has no plan.
    With continuous variables, `figures` has the size of the widest `front`, and the `configurations` of a mixture.
    """

    plan: Plan | None
    cost: Cost
    writing: Cost
    final: bool
    figures: Mapping[str, int] = {}


@dataclass(frozen=True, eq=False)
class Planner:
    """Plans queries of one model. A plan's tables should fit in `table_bytes`, and its runs in `seconds`.

    The `cache` knows the model by its digest. One derived from another may give a `model_key`, which saves hashing it.
    """

    model: Model
    table_bytes: int
    seconds: float = math.inf
    cache: PlanCache | None = None
    model_key: Hashable = None

    @classmethod
    def within(cls, model: Model, memory_bytes: int, seconds: float, cache: PlanCache | None = None) -> "Planner":
        """Return the planner for questions that may take `memory_bytes` in all."""
        return cls(model, int(_SHARE_FOR_TABLES * memory_bytes), seconds, cache)

    @property
    def small_plan_seconds(self) -> float:
        """Roughly what it takes to plan one more small query."""
        return _SECONDS_PER_SMALL_PLAN + _PLANNING_SECONDS_PER_VARIABLE * len(self.model.variables)

    def plan(self, query: Query, budget: float, progress: Progress = UNWATCHED, cases: int = 1) -> Plan:
        """Return a plan for `cases` runs of `query`: a quick search's if that will do, or the best within `budget`."""
        plan = self.search(query, QUICK_SEARCH, progress, cases)
        if plan.final:
            return plan
        if plan.fits(self.table_bytes, _GOOD_ENOUGH_SECONDS / cases):
            return replace(plan, final=True)
        plan = self.search(query, budget, progress, cases)
        return replace(plan, final=True) if budget == FULL_SEARCH else plan

    def search(self, query: Query, budget: float, progress: Progress = UNWATCHED, cases: int = 1) -> Plan:
        """Return the best plan that one search within `budget` finds. It may not fit: see `Plan.fits`."""
        # Rounding lets questions with about as many cases share a plan.
        repeats = 4 ** int(math.log2(cases) / 2)
        effort = Effort(self.table_bytes, self.seconds, budget, repeats, progress)
        if self.cache is None:
            return make_plan(self.model, query, effort)
        key = ("plan", self.model_key or self.model.digest, query.key, self.table_bytes, self.seconds, budget, repeats)
        return self.cache(key, partial(make_plan, self.model, query, effort))

    def forecast(self, plan: Plan, seconds: float, writing: Cost) -> Forecast:
        """Foresee `seconds` of runs of `plan`, and then the `writing` of their answer.

        A plan that may yet improve is foreseen to fit, so that nothing is refused before the full search.
        """
        table_bytes = plan.memory_bytes
        if not plan.final:
            seconds = min(seconds, max(0, self.seconds - writing.seconds) / 2)
            table_bytes = min(table_bytes, self.table_bytes)
        # While the tables are held, the answer is still arrays: about a quarter of its written size.
        memory_bytes = max(table_bytes + writing.memory_bytes // 4, writing.memory_bytes)
        return Forecast(plan, Cost(seconds + writing.seconds, memory_bytes), writing, plan.final)
