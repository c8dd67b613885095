"""Choose a test for each question about a dataset, say what they cost, and run them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers
from sepset_core.datasets.dataset import Column
from sepset_core.errors import InvalidRequest, shown
from sepset_core.numbered import NumberedStatements
from sepset_core.statistics.contingency import ContingencyTests, cell_counts, fits_bitsets
from sepset_core.statistics.correlation import SHARED_COLUMNS, correlate
from sepset_core.statistics.counting import most_dense_cells
from sepset_core.statistics.findings import (
    CHI_SQUARE,
    CORRELATION,
    NEAREST_NEIGHBORS,
    REASONS,
    TESTS,
    Findings,
    G,
    Obstacle,
    Progress,
    blank,
    share_of,
)
from sepset_core.statistics.neighbors import ENOUGH_EXCEEDING, NeighborSettings, neighbor_test

PART_SECONDS = 2.0
MAX_PARTS = 200
BATCH_SECONDS = 0.1
INFORMATION = "mutual-information"
"""Asks for the G-test where every column is discrete, and otherwise for nearest neighbours."""


def chosen_tests(columns: Sequence[Column], questions: NumberedStatements, wanted: str) -> Integers:
    """Return a place in TESTS for each question. `wanted` is one of them, "auto" or INFORMATION."""
    if wanted in TESTS:
        return np.full(len(questions), TESTS.index(wanted))
    continuous = questions.total(np.array([column.levels is None for column in columns], np.int64))
    is_linear = (continuous == questions.scopes.lengths) & (wanted == "auto")
    return np.select([continuous == 0, is_linear], [G, CORRELATION], NEAREST_NEIGHBORS)


def with_counted(columns: Sequence[Column], places: Sequence[int]) -> list[Column]:
    """Return the columns, with those at `places` made discrete if they repeat a few numbers."""
    changed = list(columns)
    for place in places:
        changed[place] = columns[place].counted()
    return changed


@dataclass(frozen=True, eq=False)
class Battery:
    """Questions, and for each a place in TESTS. Any range of them can be run alone, with the same findings."""

    columns: Sequence[Column]
    questions: NumberedStatements
    tests: Integers
    neighbors: NeighborSettings
    confidence: float = 0.95
    far_tail: bool = False
    """Whether the p-values will be held against a level corrected for many tests."""

    def refuse_misfits(self, count: int) -> None:
        """Raise if one of the first `count` tests cannot take its columns. Later ones are merely not testable."""
        if self._misfits[:count].any():
            question = int(self._misfits.argmax())
            obstacle, culprit = self._misfit(question)
            raise InvalidRequest(
                f"{REASONS[obstacle].format(column=shown(self.columns[culprit].name))} Use the test 'auto' or "
                f"'nearest-neighbors', not {TESTS[self.tests[question]]!r}, or upload the column with another type."
            )

    def seconds(self, scale: float = 1) -> float:
        """Estimate the time for `scale` times as many questions like these."""
        return scale * float(self._costs.sum()) + self._shared_seconds

    @property
    def memory_bytes(self) -> int:
        """What the tests need beside the dataset."""
        matrix = (
            min(len(self.questions.variables_of(self.tests == CORRELATION)), max(SHARED_COLUMNS, self._longest)) ** 2
        )
        return (
            self._rows * (self._bitsets // 8 + (40 if self._are_sorted.any() else 12))
            + 40 * matrix
            + 400 * len(self.questions)
        )

    def parts(self) -> list[tuple[int, int]]:
        seconds = max(PART_SECONDS, 5 * self._shared_seconds, self.seconds() / MAX_PARTS)
        return list(pairwise(_cuts(self._costs, seconds)))

    def run(self, start: int, stop: int, report: Progress, threads: int = 1) -> Findings:
        findings, costs = blank(stop - start), self._costs
        whole, done = float(costs[start:stop].sum()) + self._shared_seconds, 0.0
        findings["rows"] = 0
        for question in np.flatnonzero(self._misfits[start:stop]).tolist():
            findings["obstacle"][question], findings["culprit"][question] = self._misfit(start + question)
        for test in range(len(TESTS)):
            chosen = start + np.flatnonzero((self.tests[start:stop] == test) & ~self._misfits[start:stop])
            if len(chosen):
                size = float(costs[chosen].sum()) + self._shared_seconds * (test == CORRELATION)
                batches = self._run_test(test, chosen, share_of(report, done, size, whole + 1e-9), threads)
                findings[chosen - start] = np.concatenate(list(batches))
                done += size
        findings["test"] = self.tests[start:stop]
        findings["p_value"][findings["obstacle"] > 0] = np.nan
        return findings

    def _run_test(self, test: int, chosen: Integers, report: Progress, threads: int) -> Iterator[Findings]:
        questions = self.questions if len(chosen) == len(self.questions) else self.questions.take(chosen)
        if test == CORRELATION:
            yield correlate(self.columns, questions, self.confidence, report)
        elif test == NEAREST_NEIGHBORS:
            for done in range(len(chosen)):
                step = share_of(report, done, 1, len(chosen))
                yield neighbor_test(self.columns, questions[done], self.neighbors, step, threads)
        else:
            tables = ContingencyTests(self.columns, questions, test == CHI_SQUARE, self.far_tail)
            batches = [questions.take(np.arange(*ends)) for ends in pairwise(_cuts(self._costs[chosen], BATCH_SECONDS))]
            with ThreadPoolExecutor(threads) as pool:
                for done in range(0, len(batches), threads):
                    report(done / len(batches))
                    yield from (pool.map if threads > 1 else map)(tables, batches[done : done + threads])

    @cached_property
    def _unfit_columns(self) -> Flags:
        """For each test, the columns that it cannot take."""
        unfit = np.zeros((len(TESTS), len(self.columns)), np.bool_)
        unfit[[G, CHI_SQUARE]] = [column.levels is None for column in self.columns]
        for place in self.questions.variables_of(self.tests == CORRELATION):
            unfit[CORRELATION, place] = self.columns[place].level_numbers is None
        return unfit

    @cached_property
    def _misfits(self) -> Flags:
        scopes = self.questions.scopes
        return np.logical_or.reduceat(self._unfit_columns[self.tests[scopes.owners], scopes.items], scopes.starts[:-1])

    def _misfit(self, question: int) -> tuple[Obstacle, int]:
        scope, test = self.questions.scopes[question], self.tests[question]
        obstacle = Obstacle.NOT_NUMBERS if test == CORRELATION else Obstacle.NOT_DISCRETE
        return obstacle, int(scope[self._unfit_columns[test, scope]][0])

    @property
    def _rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def _longest(self) -> int:
        return int(self.questions.scopes.lengths.max(initial=0))

    @property
    def _are_tables(self) -> Flags:
        are_tables: Flags = self.tests <= CHI_SQUARE
        return are_tables

    @cached_property
    def _cells(self) -> Floats:
        return cell_counts(self.columns, self.questions)

    @property
    def _are_sorted(self) -> Flags:
        """The tables that are too large to hold, whose rows are sorted by cell."""
        return self._are_tables & (self._cells > most_dense_cells(self._rows))

    @cached_property
    def _by_bits(self) -> Flags:
        return self._are_tables & fits_bitsets(self.columns, self.questions)

    @cached_property
    def _bitsets(self) -> int:
        return sum(self.columns[place].size for place in self.questions.variables_of(self._by_bits))

    @cached_property
    def _shared_seconds(self) -> float:
        """The time to make the bitsets and the matrix that questions share."""
        correlated = len(self.questions.variables_of(self.tests == CORRELATION))
        return self._rows * (1e-10 * self._bitsets + correlated * (4e-9 + 2e-11 * min(correlated, SHARED_COLUMNS)))

    @cached_property
    def _costs(self) -> Floats:
        """The seconds that each question takes. The constants come from timings of each method."""
        kinds = [self._misfits, self._are_tables, self.tests == CORRELATION]
        costs: Floats = np.select(kinds, [4e-6, self._table_costs(), self._correlation_costs()], self._neighbor_costs())
        return costs + 1e-6

    def _table_costs(self) -> Floats:
        rows, cells, scopes = self._rows, self._cells, self.questions.scopes
        by_pass = 5e-5 + rows * np.where(self._are_sorted, 2e-8 + 2e-9 * scopes.lengths, 6e-10 + 1e-10 * scopes.lengths)
        sets = self.questions.sets
        sizes = np.array([column.size for column in self.columns])[sets.items]
        narrower = np.minimum(sizes[sets.starts[0:-1:3]], sizes[sets.starts[1::3]])
        judging = np.where(rows > 100 * cells, 5e-8, 1.5e-7) * np.minimum(cells, rows * np.maximum(narrower / 3, 1))
        costs: Floats = np.where(self._by_bits, 1.2e-12 * rows * cells, by_pass) + judging
        return costs

    def _correlation_costs(self) -> Floats:
        gaps = np.zeros(len(self.columns), np.int64)
        for place in self.questions.variables_of(self.tests == CORRELATION):
            gaps[place] = self.columns[place].missing > 0
        has_gaps, (x, y, given) = self.questions.total(gaps) > 0, self.questions.lengths.T.astype(np.float64)
        # NumberedStatements share a matrix if the same of their columns have gaps.
        share = min(1, 2.0 ** min(gaps.sum(), 30) / max(has_gaps.sum(), 1))
        matrix = 3e-6 + share * (2e-4 + 6e-9 * self._rows * (x + y + given))
        costs: Floats = 2e-10 * x * y * (x + y + given) ** 3 + has_gaps * matrix
        return costs

    def _neighbor_costs(self) -> Floats:
        rows, most = min(self._rows, self.neighbors.max_rows), self.neighbors.permutations
        # Between the shuffles that independent columns need, and all of them.
        shuffles = 10 + max(np.sqrt(most * min(most, 5.0 * ENOUGH_EXCEEDING)), most / 4)
        given = np.minimum(self.questions.lengths[:, 2], 6)
        costs: Floats = 5e-3 + shuffles * rows * (2e-7 + 1.5e-10 * rows * (1 + given / 2))
        return costs


def _cuts(costs: Floats, seconds: float) -> list[int]:
    """Return where to cut a run of questions into pieces of about `seconds`, both ends included."""
    pieces = (np.cumsum(costs) - costs) // seconds
    return [0, *(np.flatnonzero(np.diff(pieces)) + 1).tolist(), len(costs)]
