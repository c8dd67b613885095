"""What a test of conditional independence must define. `choice.TESTS` lists the ones that there are."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from sepset_core.arrays import Floats
from sepset_core.costs import Cost
from sepset_core.datasets.dataset import Column
from sepset_core.errors import InvalidRequest
from sepset_core.numbered import NumberedStatements
from sepset_core.progress import Progress
from sepset_core.statistics.findings import Findings, Reason
from sepset_core.statistics.neighbor_search import APART


@dataclass(frozen=True)
class Settings:
    """Each test reads the settings that bear on it."""

    confidence: float = 0.95
    far_tail: bool = False
    """Whether the p-values will be held against a level corrected for many tests."""
    seed: int = 0
    permutations: int = 999
    neighbors: int | None = None
    max_rows: int = 5_000
    """The neighbour search samples a larger dataset down to this."""

    def __post_init__(self) -> None:
        if not 0 < self.max_rows < APART:
            raise InvalidRequest(f"max_rows is {self.max_rows:,}; it must be from 1 to {APART - 1:,}.")
        if self.permutations < 1 or (self.neighbors is not None and self.neighbors < 1):
            raise InvalidRequest("A permutation test needs at least one permutation and one neighbour.")


DEFAULTS = Settings()


class IndependenceTest(ABC):
    """One kind of test, applied to at least one statement about columns that it does not refuse.

    Each statement is tested on the rows that are complete in its own columns. Its finding must not depend on the
    number of threads or on the other statements, so that the work can be cut anywhere. With `weights`, it must be
    what the rows would give if each were repeated that many times; see `Dataset.weights`.
    """

    name: ClassVar[str]
    measure: ClassVar[str]
    """What its findings' `measure` holds: "correlation" or "mutual-information"."""
    needs_levels: ClassVar[bool] = False
    """Whether asking for it by name makes discrete the continuous columns that repeat a few numbers."""

    def __init__(
        self,
        columns: Sequence[Column],
        statements: NumberedStatements,
        settings: Settings,
        weights: Floats | None = None,
    ) -> None:
        self.columns, self.statements, self.settings, self.weights = columns, statements, settings, weights
        self.rows = len(columns[0].values)

    @staticmethod
    def refuses(column: Column) -> Reason:
        """Return why the test cannot take a column, or `Reason.NONE`."""
        return Reason.NONE

    @classmethod
    def suits(cls, column: Column) -> bool:
        """Say whether the test may be chosen for a column without being asked for by name."""
        return not cls.refuses(column)

    @property
    def shared_cost(self) -> Cost:
        """The time to prepare what the statements share, and the memory that the test needs beside the dataset."""
        return Cost()

    @property
    @abstractmethod
    def seconds(self) -> Floats:
        """How long each statement then takes."""

    @abstractmethod
    def run(self, progress: Progress, threads: int) -> Findings:
        """Return a finding for each statement, made by filling in `blank_findings`."""
