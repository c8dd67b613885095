"""The whole comparison of two models, and what it costs."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sepset_core.comparison.alignment import Alignment
from sepset_core.comparison.differences import Unmatched, VariableChange, changed_variables, distance, unmatched
from sepset_core.comparison.tables import TableChange, changed_tables, tables_cost
from sepset_core.comparison.witnesses import Losses, Witness
from sepset_core.costs import Cost
from sepset_core.models import Model
from sepset_core.progress import UNWATCHED, Progress

_SECONDS_PER_ALIGNED_VARIABLE, _BYTES_PER_ALIGNED_VARIABLE = 1.5e-6, 600
_QUICK_SECONDS = 0.1


class IndependenceChanges(NamedTuple):
    """`compared_on` has the variables that both models observe, or is None if they observe the same ones."""

    gained: list[Witness]
    lost: list[Witness]
    compared_on: list[str] | None

    @property
    def markov_equivalent(self) -> bool:
        return self.compared_on is None and not self.gained and not self.lost

    @property
    def comparable(self) -> bool:
        return self.compared_on is None or len(self.compared_on) > 1


class Comparison:
    """How a `new` model differs from an `old` one. Nothing is worked out until it is asked for."""

    def __init__(self, new: Model, old: Model) -> None:
        self._new, self._old = new, old

    @cached_property
    def matching_cost(self) -> Cost:
        """The cost of everything but the search for independences, from the models' sizes alone."""
        return _matching_cost(self._new) + _matching_cost(self._old)

    @property
    def slow_to_cost(self) -> bool:
        """Whether `cost` itself takes a while, since it matches the models."""
        return self.matching_cost.seconds > _QUICK_SECONDS

    def cost(self) -> Cost:
        """The cost of everything, found by trying the search on a few variables."""
        return self.matching_cost + Cost(sum(losses.expected_seconds() for losses in self._losses))

    def independences(self, progress: Progress = UNWATCHED) -> IndependenceChanges:
        only_new, only_old = self._losses
        gained, lost = only_new.witnesses(progress.within(0, 0.5)), only_old.witnesses(progress.within(0.5, 0.5))
        if self._forwards.observe_the_same:
            return IndependenceChanges(gained, lost, None)
        return IndependenceChanges(gained, lost, self._new.variables.named(self._forwards.compared))

    def added(self) -> Unmatched:
        return unmatched(self._forwards)

    def removed(self) -> Unmatched:
        return unmatched(self._backwards)

    def distance(self) -> int:
        return distance(self._forwards)

    def changed_variables(self) -> Iterator[VariableChange]:
        return changed_variables(self._forwards)

    def changed_tables(self, progress: Progress = UNWATCHED) -> Iterator[TableChange]:
        return changed_tables(self._new, self._old, self._forwards.twin, progress)

    @cached_property
    def _forwards(self) -> Alignment:
        return Alignment(self._new.graph, self._old.graph)

    @cached_property
    def _backwards(self) -> Alignment:
        return self._forwards.reversed()

    @cached_property
    def _losses(self) -> tuple[Losses, Losses]:
        return Losses(self._forwards), Losses(self._backwards)


def _matching_cost(model: Model) -> Cost:
    count = len(model.graph)
    aligning = Cost(count * _SECONDS_PER_ALIGNED_VARIABLE, count * _BYTES_PER_ALIGNED_VARIABLE)
    return model.graph.adjacency_cost + aligning + tables_cost(model)
