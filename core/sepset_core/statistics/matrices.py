"""One measure of dependence for every pair of some columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sepset_core.arrays import Floats, Indices, Integers, pair_keys
from sepset_core.costs import Cost, Span
from sepset_core.datasets.dataset import Column, Dataset, cases_among
from sepset_core.errors import InvalidRequest, TooLarge
from sepset_core.numbered import NumberedStatements
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.statistics.choice import TESTS, choose_tests, needs_levels
from sepset_core.statistics.columns import columns_named, with_levels
from sepset_core.statistics.correlation import CorrelationTest, correlate_given_rest, given_rest_cost
from sepset_core.statistics.counting import BYTES_PER_ROW_SCANNED
from sepset_core.statistics.findings import Findings, explained, explanation, listing_cost
from sepset_core.statistics.independence_test import Settings
from sepset_core.statistics.plans import SECONDS_TO_START, Plan, PlannedTests

MAX_MATRIX_COLUMNS = 2_000
MATRIX_TESTS = {
    "correlation": [CorrelationTest.name],
    "partial-correlation": [CorrelationTest.name],
    "mutual-information": [test.name for test in TESTS if test.measure == "mutual-information"],
}
"""The measures, and the tests that give each. A partial correlation is given all the other columns."""


class DependenceMatrix:
    """Plans a test for each pair of the named columns, or of all that the measure takes, and lays out findings."""

    plan: Plan
    cost: Cost

    def __init__(
        self, dataset: Dataset, names: Sequence[str] | None, measure: str, test: str, settings: Settings
    ) -> None:
        self.measure, self.columns = measure, _measured_columns(dataset, names, measure)
        count, self._weights = len(self.columns), dataset.weights
        self._x, self._y = (ends.astype(np.int32) for ends in np.triu_indices(count, 1))
        if measure == "partial-correlation":
            self.plan = _GivenRest(self.columns, dataset.weights, self._x, self._y, settings.confidence)
            self.cost = given_rest_cost(dataset.rows, count) + Cost(
                SECONDS_TO_START, BYTES_PER_ROW_SCANNED * dataset.rows
            )
        else:
            columns = with_levels(self.columns, range(count)) if needs_levels(test) else self.columns
            pairs = NumberedStatements.of_pairs(self._x, self._y)
            tests = choose_tests(columns, pairs, measure if test == "auto" else test)
            self.plan = PlannedTests(columns, pairs, tests, settings, required=len(pairs), weights=dataset.weights)
            # A pair's entries are about a tenth of a finding that is written out in full.
            self.cost = self.plan.cost() + listing_cost(len(pairs) / 10)

    def values(self, findings: Findings) -> Floats:
        return self._square(findings["measure"], np.nan if self.measure == "mutual-information" else 1)

    def p_values(self, findings: Findings) -> Floats:
        return self._square(findings["p_value"], np.nan)

    def rows(self, findings: Findings) -> Integers:
        present = [cases_among(~column.absent(), self._weights) for column in self.columns]
        return np.rint(self._square(findings["rows"], present)).astype(np.int64)

    def reasons(self, findings: Findings, most: int) -> list[str]:
        """Return the first different reasons why a pair has no p-value."""
        untested = findings[findings["reason"] > 0]
        kinds = pair_keys(untested["column"].astype(np.int64), untested["reason"].astype(np.int64))
        firsts = np.unique(kinds, return_index=True)[1][:most]
        return list(dict.fromkeys(explained(finding, self.columns) for finding in untested[firsts]))

    def _square(self, by_pair: Floats, diagonal: ArrayLike) -> Floats:
        square = np.empty((len(self.columns), len(self.columns)))
        square[self._x, self._y] = square[self._y, self._x] = by_pair
        np.fill_diagonal(square, diagonal)
        return square


@dataclass(frozen=True, eq=False)
class _GivenRest(Plan):
    """One inverse answers every pair, so there is one part."""

    columns: Sequence[Column]
    weights: Floats | None
    x: Indices
    y: Indices
    confidence: float

    def __len__(self) -> int:
        return len(self.x)

    def run(self, part: Span, progress: Progress = UNWATCHED, threads: int = 1) -> Findings:
        chosen = slice(*part)
        return correlate_given_rest(
            self.columns, self.weights, self.x[chosen], self.y[chosen], self.confidence, progress
        )


def _measured_columns(dataset: Dataset, names: Sequence[str] | None, measure: str) -> list[Column]:
    is_linear = measure != "mutual-information"
    if names is None:
        columns = [column for column in dataset.columns if not (is_linear and CorrelationTest.refuses(column))]
    else:
        columns = [dataset.columns[place] for place in columns_named(dataset, {name: name for name in names}).values()]
    if len(columns) > MAX_MATRIX_COLUMNS:
        raise TooLarge(
            f"The matrix has {len(columns):,} columns; the limit is {MAX_MATRIX_COLUMNS:,}.", limit=MAX_MATRIX_COLUMNS
        )
    if len(columns) < 2:
        raise InvalidRequest(f"A matrix of {measure} needs at least two columns that it can measure.")
    for column in columns:
        if is_linear and (reason := CorrelationTest.refuses(column)):
            raise InvalidRequest(f"{explanation(reason, column)} Leave it out.")
    return columns
