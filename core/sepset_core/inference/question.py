"""A question for exact inference: what it will cost, and how it is cut into tasks that workers can share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, Generic, NamedTuple, TypedDict, TypeVar

from sepset_core.costs import MAX_PARTS, Cost, cut_evenly, part_count
from sepset_core.inference.junction_tree.machine import Resources
from sepset_core.inference.junction_tree.planning import Plan, Recipe
from sepset_core.inference.planner import FULL_SEARCH, QUICK_SEARCH, Forecast, Planner
from sepset_core.progress import UNWATCHED, Progress

Answer = TypeVar("Answer")
Task = Sequence[int]
Solver = Callable[[Task, Resources], Any]
Admit = Callable[[Forecast], None]
"""Raises if the work that is foreseen must not be done."""

# A checkpoint can be saved only between tasks.
_LONGEST_TASK_SECONDS = 15.0
_WORK_PER_SETUP = 5


class Part(TypedDict):
    """What one worker does. It has the plan's `recipe`, unless a quick search finds the plan again."""

    tasks: Sequence[Task]
    recipe: Recipe | None


class Division(NamedTuple):
    """A question's tasks, how long they take in all, and their plan if they share one."""

    tasks: Sequence[Task]
    seconds: float
    plan: Plan | None = None


class Question(ABC):
    """It is first foreseen with a quick search. If that was cut short, it searches on before it is answered.

    No plan runs before `admit` has seen its forecast.
    """

    def __init__(self, planner: Planner, admit: Admit) -> None:
        self.planner, self.model, self._admit = planner, planner.model, admit

    @abstractmethod
    def forecast(self, budget: float, writing: Cost, progress: Progress = UNWATCHED) -> Forecast:
        """Foresee the work, with a search within `budget`. `writing` is what the caller will spend on the answer."""

    def admit_final_plan(self, quick: Forecast, progress: Progress) -> None:
        """Search on from a `quick` forecast for as long as it pays, and have the best plan admitted."""
        self._admit(quick if quick.final else self.forecast(FULL_SEARCH, quick.writing, progress))


class DividedQuestion(Question, Generic[Answer]):
    """Goes through `split`, `compute` for each part, and `merge`, each of which may run in another process."""

    def split(self, quick: Forecast, progress: Progress = UNWATCHED, setup_seconds: float = 0.0) -> list[Part]:
        """Return the parts, given a `quick` forecast. What each takes to set up stays a small share of its work."""
        tasks, seconds, plan = self._divide(quick, progress)
        count = min(len(tasks), MAX_PARTS)
        if setup_seconds:
            count = int(min(count, max(1, seconds / (_WORK_PER_SETUP * setup_seconds))))
        recipe = plan.recipe() if plan and not quick.final else None
        return [Part(tasks=tasks[start:stop], recipe=recipe) for start, stop in cut_evenly(len(tasks), count)]

    def compute(self, part: Part, threads: int = 1, progress: Progress = UNWATCHED) -> list[Any]:
        """Do a part's tasks, with a checkpoint between them. The result holds only numbers and arrays."""
        solve, table_bytes = self._solver(part["recipe"]), self.planner.table_bytes
        return progress.through(part["tasks"], lambda task, own: solve(task, Resources(table_bytes, threads, own)))

    def merge(self, results: Sequence[list[Any]]) -> Answer:
        """Return the answer, from the results of the parts in order."""
        return self._combine(chain.from_iterable(results))

    def answer(self, threads: int = 1, progress: Progress = UNWATCHED) -> Answer:
        """Take every step in this process. It saves no checkpoint."""
        parts = self.split(self.forecast(QUICK_SEARCH, Cost()), progress.within(0, 0))
        shares = [progress.within(number / len(parts), 1 / len(parts)) for number in range(len(parts))]
        return self.merge([self.compute(part, threads, own) for part, own in zip(parts, shares, strict=True)])

    @abstractmethod
    def _divide(self, quick: Forecast, progress: Progress) -> Division: ...

    @abstractmethod
    def _solver(self, recipe: Recipe | None) -> Solver: ...

    @abstractmethod
    def _combine(self, results: Iterator[Any]) -> Answer:
        """Return the answer, from the results of the tasks in order."""


def task_count(seconds: float, most: int) -> int:
    """Return into how many tasks to cut some work: enough for every part, and for a checkpoint now and then."""
    if seconds == math.inf:  # No plan has been found yet.
        return max(1, most)
    return max(part_count(seconds, most), int(min(seconds / _LONGEST_TASK_SECONDS, most)))
