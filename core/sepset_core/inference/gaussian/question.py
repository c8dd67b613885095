"""What the questions that go through a mixture's rows share."""

from abc import abstractmethod
from typing import Any

from sepset_core.costs import cut_evenly
from sepset_core.inference.gaussian.mixture import Mixture
from sepset_core.inference.junction_tree.machine import Resources
from sepset_core.inference.junction_tree.planning import Recipe
from sepset_core.inference.planner import FULL_SEARCH, Forecast, Planner
from sepset_core.inference.question import Admit, Answer, DividedQuestion, Division, Solver, Task, task_count
from sepset_core.progress import Progress


class MixtureQuestion(DividedQuestion[Answer]):
    """A task is a span of the rows, so workers share many cases, or the configurations of one."""

    def __init__(self, planner: Planner, admit: Admit, mixture: Mixture) -> None:
        super().__init__(planner, admit)
        self._mixture = mixture

    def _divide(self, quick: Forecast, progress: Progress) -> Division:
        final = quick if quick.final else self.forecast(FULL_SEARCH, quick.writing, progress)
        self._admit(final)
        seconds, rows = final.cost.seconds - quick.writing.seconds, len(self._mixture)
        return Division(cut_evenly(rows, task_count(seconds, rows)), seconds)

    def _solver(self, recipe: Recipe | None) -> Solver:
        return self._solve

    @abstractmethod
    def _solve(self, task: Task, resources: Resources) -> list[Any]: ...
