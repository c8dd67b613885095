"""The one place that chooses a plan: how long to search for it, and when to reuse one."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial

from sepset_core.inference.junction_tree.network import Query
from sepset_core.inference.junction_tree.planning import Plan, make_plan
from sepset_core.inference.junction_tree.search import Effort
from sepset_core.models import Model
from sepset_core.progress import UNWATCHED, Progress

QUICK_SEARCH, DRY_RUN_SEARCH, FULL_SEARCH = 0.03, 3.0, 60.0
"""Budgets for planning, in modelled seconds. A search that ends within one budget is the same under a larger one."""

# Work this short is not worth a longer search.
_GOOD_ENOUGH_SECONDS = 0.3

PlanCache = Callable[[Hashable, Callable[[], Plan]], Plan]
"""Returns the plan that it keeps under a key, and calls the function to make one if it has none."""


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
