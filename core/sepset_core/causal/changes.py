"""How a change to a graph changes what must be adjusted for."""

from functools import cached_property
from typing import NamedTuple

from sepset_core.causal.adjustment import AdjustmentProblem
from sepset_core.causal.query import CausalQuery, marked
from sepset_core.costs import Cost
from sepset_core.graphs import Dag, Graph
from sepset_core.progress import UNWATCHED, Progress

MAX_COMPARED_SETS = 1_000
_MAX_COMPARED_NAMES = 100_000


class SetChanges(NamedTuple):
    """The minimal sets that only the new graph has, and only the old. If `truncated`, not all were compared."""

    gained: list[list[str]]
    lost: list[list[str]]
    truncated: bool


class AdjustmentComparison:
    """The minimal adjustment sets for one total effect, in two graphs."""

    def __init__(self, new: CausalQuery, old: CausalQuery) -> None:
        self.new, self._old = new, old

    @classmethod
    def of_marked(cls, new: Graph, old: Graph) -> "AdjustmentComparison | None":
        """Compare the effect that the new graph marks, or else the old. None unless both can be asked about it."""
        if not isinstance(new, Dag) or not isinstance(old, Dag):
            return None
        for graph in (new, old):
            exposures, outcomes = marked(graph, "exposure"), marked(graph, "outcome")
            askable = all(_can_vary(each, name) for each in (new, old) for name in exposures + outcomes)
            if exposures and outcomes and askable and not {*exposures} & {*outcomes}:
                return cls(CausalQuery(new, exposures, outcomes), CausalQuery(old, exposures, outcomes))
        return None

    def cost(self) -> Cost:
        listing = (each.separators.all_minimal_cost(MAX_COMPARED_SETS) for each in self._problems if each.solvable)
        return sum(listing, self.new.cost + self._old.cost)

    def changes(self, progress: Progress = UNWATCHED) -> SetChanges:
        new, old = (_Listing(problem, progress) for problem in self._problems)
        return SetChanges(old.lacking(new.sets), new.lacking(old.sets), new.truncated or old.truncated)

    @cached_property
    def _problems(self) -> list[AdjustmentProblem]:
        return [AdjustmentProblem(self.new), AdjustmentProblem(self._old)]


class _Listing:
    """A graph's first minimal sets."""

    def __init__(self, problem: AdjustmentProblem, progress: Progress) -> None:
        self._query, self._progress, self.truncated = problem.query, progress, False
        self.sets: list[list[str]] = []
        names = 0
        for found in problem.all_minimal(progress):
            if len(self.sets) == MAX_COMPARED_SETS or names > _MAX_COMPARED_NAMES:
                self.truncated = True
                break
            self.sets.append(problem.query.dag.variables.named(found))
            names += len(found)

    def lacking(self, others: list[list[str]]) -> list[list[str]]:
        """Return those of `others` that are no minimal set here, the smallest first."""
        own = set(map(frozenset, self.sets))
        unlisted = (names for names in others if frozenset(names) not in own)
        return sorted((names for names in unlisted if not (self.truncated and self._is_minimal(names))), key=len)

    def _is_minimal(self, names: list[str]) -> bool:
        self._progress.tick()
        if not all(_can_vary(self._query.dag, name) for name in names):
            return False
        found = AdjustmentProblem(self._query, allowed=names).minimal
        return found is not None and len(found) == len(names)


def _can_vary(dag: Dag, name: str) -> bool:
    variable = dag.variables.find(name)
    return variable is not None and not dag.variables.selected[variable]
