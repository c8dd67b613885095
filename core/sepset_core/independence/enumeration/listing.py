"""What every mode of enumeration offers: a list of statements that is counted once and read from any place."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Indices, Integers
from sepset_core.models import Model
from sepset_core.statement import Statement

Tally = dict[str, NDArray[Any]]
"""What is kept of a count. Those of neighbouring ranges of units are joined by concatenating their arrays."""

MAX_TALLY_BYTES = 30_000_000


class Cost(NamedTuple):
    """`statements` is roughly the most that there can be."""

    seconds: float
    statements: float
    memory_bytes: int


class Scope:
    """The variables that statements are about: the chosen ones, by default all that are neither latent nor selected.

    The others count as hidden, except that the selected are among the given of every statement, beyond `max_given`.
    """

    def __init__(self, model: Model, variables: Sequence[str] | None = None, max_given: int | None = None) -> None:
        self.model, self.adjacency = model, model.graph.adjacency
        self.chosen = ~model.variables.latent
        if variables is not None:
            self.chosen = np.bincount(model.variables.indices(variables), minlength=len(self.chosen)) > 0
        self.chosen[self.adjacency.selected] = False
        self.pool = np.flatnonzero(self.chosen).astype(np.int32)
        self.pairs = len(self.pool) * (len(self.pool) - 1) // 2
        self.max_given = max(len(self.pool) - 2, 0)
        self.bounded = max_given is not None and max_given < self.max_given
        if max_given is not None and self.bounded:
            self.max_given = max_given
        self._selected = model.variables.named(self.adjacency.selected)

    def given(self, variables: Indices | Integers) -> list[str]:
        return self.model.variables.named(variables) + self._selected


class Listing(ABC):
    """The statements of a scope, in a fixed order. The work of counting them comes in `units`, each done alone."""

    divisible: ClassVar[bool] = True
    """Whether ranges of units may be counted on different machines."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    @property
    def units(self) -> int:
        return len(self.scope.pool)

    @abstractmethod
    def cost(self) -> Cost:
        """Raises `TooLarge` for a list that cannot end."""

    @abstractmethod
    def tally(self, first: int, stop: int, tick: Callable[[], None]) -> Tally:
        """Count a range of units, and call `tick` now and then if that can take longer than expected."""

    @abstractmethod
    def counts_by_size(self, tally: Tally) -> Integers:
        """Return how many statements have each number of given variables, the selected aside."""

    @abstractmethod
    def statements(self, tally: Tally, offset: int) -> Iterator[Statement]:
        """Yield the statements from `offset` on."""

    @property
    def seconds_per_statement(self) -> float:
        """What it takes to make each statement again, where that is a search of its own."""
        return 0

    def way_out(self, seconds: float) -> str:
        """Say what to ask instead, if this would take more than `seconds`."""
        return f"The {len(self.scope.pool):,} variables make {self.scope.pairs:,} pairs. Choose fewer 'variables'."

    def check_room(self, tally_bytes: int) -> None:  # noqa: B027
        """Raise `TooLarge` if a tally whose size cannot be foreseen has grown too large to keep."""


def joined(tallies: Sequence[Tally]) -> Tally:
    return {name: np.concatenate([tally[name] for tally in tallies]) for name in tallies[0]}


def cells_from(counts: Integers, offset: int) -> Iterator[tuple[int, int]]:
    """Yield each cell that holds statements from `offset` on, with how many of its own come before those."""
    ends = np.cumsum(counts)
    while (cell := int(ends.searchsorted(offset, side="right"))) < len(counts):
        yield cell, offset - int(ends[cell] - counts[cell])
        offset = int(ends[cell])
