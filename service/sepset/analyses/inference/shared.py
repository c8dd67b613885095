"""What the analyses that use exact inference share: evidence by name, plans by cost, and a job's parts."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

from sepset.analyses.definition import Analysis, Estimate, Json, Limits, Run, Stored
from sepset.analyses.running import admit
from sepset.cache import remember
from sepset_core.errors import TooLarge
from sepset_core.models import Model, Need, require_tables

if TYPE_CHECKING:
    from sepset_core.inference.junction_tree.machine import Resources
    from sepset_core.inference.junction_tree.network import Query
    from sepset_core.inference.junction_tree.planning import Plan

Report = Callable[[float], None]

QUICK_SEARCH, DRY_RUN_SEARCH, FULL_SEARCH = 0.03, 3.0, 60.0
"""Budgets for planning, in modelled seconds. A search that ends within one budget is the same under a larger one."""

PART_SECONDS, MAX_PARTS = 2.0, 256
_LONGEST_TASK_SECONDS = 15.0
# Work this short is not worth a longer search, nor a job.
_GOOD_ENOUGH_SECONDS = 0.3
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


def planning_seconds(model: Model) -> float:
    """Roughly what it takes to plan one more small question."""
    return 200e-6 + 0.1e-6 * len(model.variables)


def task_count(seconds: float, most: int) -> int:
    """Say into how many tasks to cut some work: enough for every part, and for a checkpoint now and then."""
    return max(1, int(min(max(min(seconds / PART_SECONDS, MAX_PARTS), seconds / _LONGEST_TASK_SECONDS), most)))


def shares(count: int, among: int) -> list[list[int]]:
    """Cut `range(count)` into nearly equal pieces, each as its start and its end."""
    return [[count * share // among, count * (share + 1) // among] for share in range(among)]


def unheard(_: float) -> None:
    pass


class ExactAnalysis(Analysis):
    """Plans briefly for an estimate. If that search was cut short the request is a job, which searches on."""

    needs: ClassVar[Sequence[Need]] = (require_tables,)

    def __init__(self, request: Json, limits: Limits) -> None:
        super().__init__(request, limits)
        self.model: Model = request["model"]
        self._table_bytes = int(_SHARE_FOR_TABLES * limits.memory_bytes)

    @abstractmethod
    def cost(self, budget: float, report: Report = unheard) -> Estimate:
        """Check the request, and price it with the best plan that a search within `budget` finds."""

    def estimate(self) -> Estimate:
        return self._quick_cost

    def dry_run(self) -> Estimate:
        return self.cost(DRY_RUN_SEARCH)

    def admit_final_plan(self, report: Report) -> None:
        """Search for as long as it pays, and refuse the work if even the best plan passes a limit."""
        admit(self.cost(FULL_SEARCH, report) if self._quick_cost.needs_job else self._quick_cost, self.limits)

    def plan(self, query: "Query", budget: float, report: Report = unheard, cases: int = 1) -> "Plan":
        plan = self._search(query, QUICK_SEARCH, report, cases)
        if plan.final:
            return plan
        if plan.fits(self._table_bytes, _GOOD_ENOUGH_SECONDS / cases):
            return replace(plan, final=True)
        plan = self._search(query, budget, report, cases)
        return replace(plan, final=True) if budget == FULL_SEARCH else plan

    def priced(self, plan: "Plan", seconds: float, answer_seconds: float, answer_bytes: int) -> Estimate:
        """A plan that may yet improve refuses nothing, since the job's own search decides."""
        if plan.final and not plan.contractions:
            raise TooLarge(
                "Exact inference would need a table of more than 2^64 entries, in the best order that was found. "
                f"{_WAY_OUT} For an Ising model, use ising-sample or ising-ground-state.",
                limit_bytes=self.limits.memory_bytes,
            )
        memory_bytes, width = plan.memory_bytes, plan.width
        if not plan.final:
            seconds = min(seconds, max(0, self.limits.seconds - answer_seconds) / 2)
            memory_bytes = min(memory_bytes, self._table_bytes)
        details = {"width": width, "trees": len(plan.contractions), "slices": plan.slices, "final": plan.final}
        return Estimate(
            seconds + answer_seconds,
            max(memory_bytes + answer_bytes // 4, answer_bytes),
            needs_job=not plan.final,
            way_out=f"The plan's widest table has {width} variables. {_WAY_OUT}",
            details={"plan": details},
        )

    def resources(self, run: Run) -> "Resources":
        from sepset_core.inference.junction_tree.machine import Resources

        return Resources(self._table_bytes, run.threads, run)

    @cached_property
    def _quick_cost(self) -> Estimate:
        return self.cost(QUICK_SEARCH)

    def _search(self, query: "Query", budget: float, report: Report, cases: int) -> "Plan":
        from sepset_core.inference.junction_tree.planning import make_plan
        from sepset_core.inference.junction_tree.search import Effort

        # Rounding lets requests with about as many cases share a plan.
        repeats = 4 ** int(math.log2(cases) / 2)
        effort = Effort(
            self._table_bytes,
            self.limits.seconds,
            budget,
            repeats,
        )
        key = ("plan", self.model.digest, query.key, self.limits, budget, repeats)
        return remember(key, partial(make_plan, self.model, query, effort))


class DividedAnalysis(ExactAnalysis):
    """Its work is a list of tasks. A part is some of them, with a checkpoint after each."""

    @abstractmethod
    def solver(self, recipe: Stored) -> Callable[[Stored, "Resources"], Stored]:
        """Return what does one task."""

    def parts(self, tasks: Sequence[Stored], plan: "Plan | None" = None, most: int = MAX_PARTS) -> list[Stored]:
        """The parts carry the plan, unless a moment's search finds it again."""
        recipe = plan.recipe() if plan and self._quick_cost.needs_job else None
        return [
            {"tasks": tasks[first:end], "recipe": recipe} for first, end in shares(len(tasks), min(len(tasks), most))
        ]

    def compute(self, part: Stored, run: Run) -> Stored:
        tasks, results, solve = part["tasks"], run.checkpoint() or [], self.solver(part["recipe"])
        for number in range(len(results), len(tasks)):
            if number:
                run.report(number / len(tasks), lambda: results)
            results.append(solve(tasks[number], self.resources(run).within(number / len(tasks), 1 / len(tasks))))
        return results
