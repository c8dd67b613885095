"""Pearson and partial correlation, with the t-test, and Wilks's test between sets of columns."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import betainc, ndtri

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.costs import Cost
from sepset_core.datasets.dataset import Column, complete_rows
from sepset_core.kernels.compiler import kernel
from sepset_core.numbered import NumberedStatements
from sepset_core.progress import Progress
from sepset_core.statistics.findings import Findings, Method, Reason, blank_findings
from sepset_core.statistics.independence_test import IndependenceTest

BLOCK_VALUES = 1 << 18
SHARED_COLUMNS = 2_000
"""The most columns in one matrix that many statements share."""
COLLINEAR = 1e-12
"""A column with less than this share of its variance left is a combination of the others."""

SECONDS_PER_VALUE_CENTERED = 4e-9
SECONDS_PER_PRODUCT_SUMMED = 2e-11
SECONDS_PER_FACTORING_STEP = 2e-10
SECONDS_PER_STATEMENT_GROUPED = 3e-6
SECONDS_PER_GROUP, SECONDS_PER_VALUE_IN_GROUP = 2e-4, 6e-9
SECONDS_PER_PAIR_GIVEN_REST, BYTES_PER_PAIR_GIVEN_REST = 3e-7, 300
BYTES_PER_MATRIX_ENTRY = 40


class CorrelationTest(IndependenceTest):
    """The t-test of a partial correlation, and between sets of columns Rao's F for Wilks's lambda.

    Statements that leave out the same rows share one matrix of correlations. Each then takes a Cholesky factor of its
    own columns, which is cubic in their number.
    """

    name = "correlation"
    measure = "correlation"

    @staticmethod
    def refuses(column: Column) -> Reason:
        return Reason.NOT_NUMBERS if column.level_numbers is None else Reason.NONE

    @classmethod
    def suits(cls, column: Column) -> bool:
        return column.levels is None

    @cached_property
    def shared_cost(self) -> Cost:
        count, longest = len(self._used), int(self.statements.scopes.lengths.max())
        entries = min(count, max(SHARED_COLUMNS, longest)) ** 2
        return Cost(_moments_seconds(self.rows, count), BYTES_PER_MATRIX_ENTRY * entries)

    @cached_property
    def seconds(self) -> Floats:
        gaps = np.zeros(len(self.columns), np.int64)
        gaps[self._used] = [self.columns[place].missing > 0 for place in self._used]
        has_gaps, (x, y, given) = self.statements.total(gaps) > 0, self.statements.lengths.T.astype(np.float64)
        # Statements share a matrix if the same of their columns have gaps.
        share = min(1, 2.0 ** min(gaps.sum(), 30) / max(has_gaps.sum(), 1))
        matrix = SECONDS_PER_GROUP + SECONDS_PER_VALUE_IN_GROUP * self.rows * (x + y + given)
        grouping = np.where(has_gaps, SECONDS_PER_STATEMENT_GROUPED + share * matrix, 0)
        seconds: Floats = SECONDS_PER_FACTORING_STEP * x * y * (x + y + given) ** 3 + grouping
        return seconds

    def run(self, progress: Progress, threads: int) -> Findings:
        statements = self.statements
        outcomes, rows = np.zeros((len(statements), 4)), np.zeros(len(statements))
        groups = _sharing_rows(self.columns, statements)
        for done, group in enumerate(groups):
            own = statements if len(group) == len(statements) else statements.take(group)
            used, items = own.renumbered()
            step = progress.within(done / len(groups), 1 / len(groups))
            moments = moments_of([self.columns[place] for place in used], self.weights, step)
            found, work = np.zeros((len(group), 4)), np.empty((int(own.scopes.lengths.max()),) * 2)
            _partial_correlations(moments.correlations, moments.rounding, own.sets.starts, items, work, found)
            found[:, 3] = np.array(used)[found[:, 3].astype(np.int64)]
            outcomes[group], rows[group] = found, moments.rows
        correlation, log_lambda, reason, at_fault = outcomes.T
        findings = _findings(correlation, log_lambda, rows, statements.lengths, self.settings.confidence)
        return _marked_untestable(findings, reason, at_fault)

    @cached_property
    def _used(self) -> list[int]:
        return self.statements.renumbered()[0]


@dataclass(frozen=True)
class Moments:
    """`rounding` is the share of each column's variance that the precision of its numbers could account for.

    A constant column has a row of zeros in `correlations`.
    """

    rows: float
    correlations: Floats
    rounding: Floats


def moments_of(columns: Sequence[Column], weights: Floats | None, progress: Progress) -> Moments:
    """Correlate columns over their complete rows. They are scaled and centred first, so offsets cost no digits."""
    complete = complete_rows(columns)
    step = max(BLOCK_VALUES // len(columns), 1_000)

    def blocks() -> Iterator[tuple[Floats, Floats | None]]:
        for start in range(0, len(columns[0].values), step):
            chosen: Any = slice(start, start + step)
            if complete is not None:
                chosen = start + np.flatnonzero(complete[chosen])
            yield np.stack([column.numbers(chosen) for column in columns]), None if weights is None else weights[chosen]
            progress.report(start / len(columns[0].values))

    scales = np.array([math.ldexp(1, -max(math.frexp(column.magnitude)[1], -1000)) for column in columns])[:, None]
    products, means, seen = np.zeros((len(columns), len(columns))), np.zeros(len(columns)), 0.0
    origin = None
    for block, own_weights in blocks():
        if not (count := block.shape[1] if own_weights is None else float(own_weights.sum())):
            continue
        block *= scales
        # Subtracting a value that occurs is exact near a large offset, and leaves a constant column all zero.
        if origin is None:
            origin = block[:, :1].copy()
        block -= origin
        own_means = np.average(block, axis=1, weights=own_weights)
        block -= own_means[:, None]
        if own_weights is not None:
            block *= np.sqrt(own_weights)
        shift = own_means - means
        products += block @ block.T + np.outer(shift, shift * (seen * count / (seen + count)))
        seen += count
        means += shift * (count / seen)
    squares = products.diagonal()
    inverse = np.divide(1, np.sqrt(squares), out=np.zeros(len(columns)), where=squares > 0)
    centers = means if origin is None else means + origin[:, 0]
    rounding = seen * (np.finfo(np.float64).eps * centers * inverse) ** 2
    return Moments(seen, products * inverse * inverse[:, None], rounding)


def _moments_seconds(rows: int, columns: int) -> float:
    return rows * columns * (SECONDS_PER_VALUE_CENTERED + SECONDS_PER_PRODUCT_SUMMED * min(columns, SHARED_COLUMNS))


def _sharing_rows(columns: Sequence[Column], statements: NumberedStatements) -> list[Integers]:
    """Group the statements that are answered from one matrix: they leave out the same rows, and span few columns."""
    has_gaps = np.array([column.missing > 0 for column in columns])
    if has_gaps[statements.sets.items].any():
        by_gaps: dict[frozenset[int], list[int]] = {}
        for statement, scope in enumerate(statements.scopes):
            by_gaps.setdefault(frozenset(scope[has_gaps[scope]].tolist()), []).append(statement)
        waiting = [np.array(group) for group in by_gaps.values()]
    else:
        waiting = [np.arange(len(statements))]
    groups = []
    for group in waiting:
        may_be_wide = len(group) > 1 and len(columns) > SHARED_COLUMNS
        if may_be_wide and len(statements.take(group).renumbered()[0]) > SHARED_COLUMNS:
            waiting.extend(np.array_split(group, 2))
        else:
            groups.append(group)
    return groups


def given_rest_cost(rows: int, columns: int) -> Cost:
    """Return the cost of `correlate_given_rest` for every pair of so many columns."""
    inverting = columns**2 * (SECONDS_PER_PAIR_GIVEN_REST + SECONDS_PER_FACTORING_STEP * columns)
    return Cost(_moments_seconds(rows, columns) + inverting, BYTES_PER_PAIR_GIVEN_REST * columns**2)


def correlate_given_rest(
    columns: Sequence[Column], weights: Floats | None, x: Indices, y: Indices, confidence: float, progress: Progress
) -> Findings:
    """Test each pair given all the other columns, from one inverse of their matrix."""
    moments, count = moments_of(columns, weights, progress), len(columns)
    factor = np.empty((count, count))
    reason, at_fault = _factor(moments.correlations, moments.rounding, np.arange(count, dtype=np.int32), count, factor)
    correlation = np.full(len(x), np.nan)
    if not reason and moments.rows > count:
        precision = np.linalg.inv(moments.correlations)
        correlation = np.clip(-precision[x, y] / np.sqrt(precision[x, x] * precision[y, y]), -1, 1)
    with np.errstate(divide="ignore"):
        log_lambda = np.log1p(-(correlation**2))
    rows, lengths = np.full(len(x), moments.rows), np.tile([1, 1, count - 2], (len(x), 1))
    return _marked_untestable(_findings(correlation, log_lambda, rows, lengths, confidence), reason, at_fault)


def _marked_untestable(findings: Findings, reason: Any, at_fault: Any) -> Findings:
    findings["reason"] = np.where(findings["reason"], findings["reason"], reason)
    findings["column"] = at_fault
    for name in ("measure", "statistic", "low", "high"):
        findings[name][findings["reason"] > 0] = np.nan
    return findings


def _findings(correlation: Floats, log_lambda: Floats, rows: Floats, lengths: Integers, confidence: float) -> Findings:
    """Apply Rao's F to Wilks's lambda. Between single columns, lambda is 1 − r² and F is the square of t."""
    findings = blank_findings(len(rows))
    p, q, given = lengths.T.astype(np.float64)
    is_pair = p * q == 1
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        root = np.where(p * q > 2, np.sqrt((p**2 * q**2 - 4) / (p**2 + q**2 - 5)), 1)
        df = (rows - 1 - given - (p + q + 1) / 2) * root - p * q / 2 + 1
        findings["p_value"] = betainc(df / 2, p * q / 2, np.exp(log_lambda / root))
        f = np.minimum(np.expm1(-log_lambda / root) * df / (p * q), np.finfo(np.float64).max)
        findings["statistic"] = np.where(is_pair, np.copysign(np.sqrt(f), correlation), f)
        findings["measure"] = np.where(is_pair, correlation, np.sqrt(-np.expm1(log_lambda)))
        reach = np.where(is_pair & (df > 1), ndtri((1 + confidence) / 2) / np.sqrt(df - 1), np.nan)
        findings["low"], findings["high"] = (np.tanh(np.arctanh(correlation) + sign * reach) for sign in (-1, 1))
    findings["rows"], findings["df"], findings["effect"] = rows, np.maximum(df, 0), abs(findings["measure"])
    findings["method"] = np.where(is_pair, Method.T, Method.F)
    findings["reason"] = np.where(rows <= given + p + q, Reason.FEW_ROWS, Reason.NONE)
    return findings


@kernel
def _partial_correlations(
    correlations: Floats, rounding: Floats, starts: Integers, items: Indices, work: Floats, outcomes: Floats
) -> None:
    """Write each statement's correlation, log of Wilks's lambda, `Reason` and the column at fault.

    Lambda is the product of 1 − r² over the pairs from x and y, each given also the earlier members of both.
    """
    order = np.empty(len(work), np.int32)
    for statement in range(len(outcomes)):
        x, y, given, end = starts[3 * statement : 3 * statement + 4]
        for last_x in range(x, y):
            for last_y in range(y, given):
                count = 0
                for first, stop in ((given, end), (x, last_x), (y, last_y), (last_x, last_x + 1), (last_y, last_y + 1)):
                    for item in range(first, stop):
                        order[count] = items[item]
                        count += 1
                reason, at_fault = _factor(correlations, rounding, order, count, work)
                shared, own = work[count - 1, count - 2], work[count - 1, count - 1]
                left = shared**2 + own**2
                if reason == Reason.COLLINEAR and at_fault == items[last_y] and left > work[0, count - 1]:
                    # The given leave something of y, and x explains all of it: a perfect correlation.
                    reason = 0
                if reason:
                    if not outcomes[statement, 2]:
                        outcomes[statement, 2], outcomes[statement, 3] = reason, at_fault
                    continue
                outcomes[statement, 0] = shared / math.sqrt(left)
                explained = shared**2 / left
                outcomes[statement, 1] += math.log1p(-explained) if explained < 0.5 else math.log(own**2 / left)


@kernel
def _factor(correlations: Floats, rounding: Floats, order: Indices, count: int, factor: Floats) -> tuple[int, int]:
    """Write the Cholesky factor for the first `count` of `order`, or stop at the first column that adds nothing.

    Returns the `Reason` and that column. Above the diagonal, row 0 holds the variance that counts as none.
    """
    tolerance = COLLINEAR
    for i in range(count):
        column, row = order[i], factor[i]
        if not correlations[column, column]:
            return Reason.CONSTANT.value, column
        tolerance += rounding[column]
        factor[0, i] = tolerance
        for j in range(i + 1):
            rest, above = correlations[column, order[j]], factor[j]
            for k in range(j):
                rest -= row[k] * above[k]
            if j < i:
                row[j] = rest / above[j]
            elif rest > tolerance:
                row[j] = math.sqrt(rest)
            else:
                row[j] = 0.0
                return Reason.COLLINEAR.value, column
    return 0, 0
