"""Pearson and partial correlation, with the t-test, and Wilks's test between sets of columns."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betainc, ndtri

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.datasets.dataset import Column, complete_rows
from sepset_core.kernels.compiler import kernel
from sepset_core.numbered import NumberedStatements
from sepset_core.statistics.findings import CORRELATION, Findings, Method, Obstacle, Progress, blank, share_of

BLOCK_VALUES = 1 << 18
SHARED_COLUMNS = 2_000
"""The most columns in one matrix that many questions share."""
COLLINEAR = 1e-12
"""A column with less than this share of its variance left is a combination of the others."""


@dataclass(frozen=True)
class Moments:
    """`rounding` is the share of each column's variance that the precision of its numbers could account for.

    A constant column has a row of zeros in `correlations`.
    """

    rows: int
    correlations: Floats
    rounding: Floats


def moments_of(columns: Sequence[Column], report: Progress) -> Moments:
    """Correlate columns over their complete rows. They are scaled and centred first, so offsets cost no digits."""
    complete = complete_rows(columns)
    rows = len(columns[0].values) if complete is None else int(np.count_nonzero(complete))
    step = max(BLOCK_VALUES // len(columns), 1_000)

    def blocks() -> Iterator[Floats]:
        for start in range(0, len(columns[0].values), step):
            chosen: Any = slice(start, start + step)
            chosen = chosen if complete is None else start + np.flatnonzero(complete[chosen])
            yield np.stack([column.numbers(chosen) for column in columns])
            report(start / len(columns[0].values))

    scales = np.array([math.ldexp(1, -max(math.frexp(column.magnitude)[1], -1000)) for column in columns])[:, None]
    products, means, seen = np.zeros((len(columns), len(columns))), np.zeros(len(columns)), 0
    origin = None
    for block in blocks():
        if not (count := block.shape[1]):
            continue
        block *= scales
        # Subtracting a value that occurs is exact near a large offset, and leaves a constant column all zero.
        origin = block[:, :1].copy() if origin is None else origin
        block -= origin
        own_means = block.mean(axis=1)
        block -= own_means[:, None]
        shift = own_means - means
        products += block @ block.T + np.outer(shift, shift * (seen * count / (seen + count)))
        seen += count
        means += shift * (count / seen)
    squares = products.diagonal()
    inverse = np.divide(1, np.sqrt(squares), out=np.zeros(len(columns)), where=squares > 0)
    centers = means if origin is None else means + origin[:, 0]
    rounding = rows * (np.finfo(np.float64).eps * centers * inverse) ** 2
    return Moments(rows, products * inverse * inverse[:, None], rounding)


def _sharing_rows(columns: Sequence[Column], questions: NumberedStatements) -> list[Integers]:
    """Group the questions that are answered from one matrix: they leave out the same rows, and span few columns."""
    has_gaps = np.array([column.missing > 0 for column in columns])
    if has_gaps[questions.sets.items].any():
        by_gaps: dict[frozenset[int], list[int]] = {}
        for question, scope in enumerate(questions.scopes):
            by_gaps.setdefault(frozenset(scope[has_gaps[scope]].tolist()), []).append(question)
        waiting = [np.array(group) for group in by_gaps.values()]
    else:
        waiting = [np.arange(len(questions))]
    groups = []
    for group in waiting:
        if len(group) > 1 and len(columns) > SHARED_COLUMNS < len(questions.take(group).renumbered()[0]):
            waiting.extend(np.array_split(group, 2))
        else:
            groups.append(group)
    return groups


def correlate(
    columns: Sequence[Column], questions: NumberedStatements, confidence: float, report: Progress
) -> Findings:
    """Test each question on its own complete rows. Cubic in the size of a question, once its matrix is made."""
    outcomes, rows = np.zeros((len(questions), 4)), np.zeros(len(questions))
    groups = _sharing_rows(columns, questions)
    for done, group in enumerate(groups):
        own = questions if len(group) == len(questions) else questions.take(group)
        used, items = own.renumbered()
        moments = moments_of([columns[place] for place in used], share_of(report, done, 1, len(groups)))
        found, work = np.zeros((len(group), 4)), np.empty((int(own.scopes.lengths.max()),) * 2)
        _partial_correlations(moments.correlations, moments.rounding, own.sets.starts, items, work, found)
        found[:, 3] = np.array(used)[found[:, 3].astype(np.int64)]
        outcomes[group], rows[group] = found, moments.rows
    correlation, log_lambda, obstacle, culprit = outcomes.T
    return _obstructed(_judged(correlation, log_lambda, rows, questions.lengths, confidence), obstacle, culprit)


def correlate_given_rest(
    columns: Sequence[Column], x: Indices, y: Indices, confidence: float, report: Progress
) -> Findings:
    """Test each pair given all the other columns, from one inverse of their matrix."""
    moments, count = moments_of(columns, report), len(columns)
    factor = np.empty((count, count))
    obstacle, culprit = _factor(moments.correlations, moments.rounding, np.arange(count, dtype=np.int32), count, factor)
    correlation = np.full(len(x), np.nan)
    if not obstacle and moments.rows > count:
        precision = np.linalg.inv(moments.correlations)
        correlation = np.clip(-precision[x, y] / np.sqrt(precision[x, x] * precision[y, y]), -1, 1)
    with np.errstate(divide="ignore"):
        log_lambda = np.log1p(-(correlation**2))
    rows, lengths = np.full(len(x), float(moments.rows)), np.tile([1, 1, count - 2], (len(x), 1))
    return _obstructed(_judged(correlation, log_lambda, rows, lengths, confidence), obstacle, culprit)


def _obstructed(findings: Findings, obstacle: Any, culprit: Any) -> Findings:
    findings["obstacle"] = np.where(findings["obstacle"], findings["obstacle"], obstacle)
    findings["culprit"] = culprit
    for name in ("measure", "statistic", "low", "high"):
        findings[name][findings["obstacle"] > 0] = np.nan
    return findings


def _judged(correlation: Floats, log_lambda: Floats, rows: Floats, lengths: Integers, confidence: float) -> Findings:
    """Apply Rao's F to Wilks's lambda. Between single columns, lambda is 1 − r² and F is the square of t."""
    findings = blank(len(rows))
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
    findings["test"], findings["method"] = CORRELATION, np.where(is_pair, Method.T, Method.F)
    findings["obstacle"] = np.where(rows <= given + p + q, Obstacle.FEW_ROWS, Obstacle.NONE)
    return findings


@kernel
def _partial_correlations(
    correlations: Floats, rounding: Floats, starts: Integers, items: Indices, work: Floats, outcomes: Floats
) -> None:
    """Write each question's correlation, log of Wilks's lambda, obstacle and culprit.

    Lambda is the product of 1 − r² over the pairs from x and y, each given also the earlier members of both.
    """
    order = np.empty(len(work), np.int32)
    for question in range(len(outcomes)):
        x, y, given, end = starts[3 * question : 3 * question + 4]
        for last_x in range(x, y):
            for last_y in range(y, given):
                count = 0
                for first, stop in ((given, end), (x, last_x), (y, last_y), (last_x, last_x + 1), (last_y, last_y + 1)):
                    for item in range(first, stop):
                        order[count] = items[item]
                        count += 1
                obstacle, culprit = _factor(correlations, rounding, order, count, work)
                shared, own = work[count - 1, count - 2], work[count - 1, count - 1]
                left = shared**2 + own**2
                if obstacle == Obstacle.COLLINEAR and culprit == items[last_y] and left > work[0, count - 1]:
                    # The given leave something of y, and x explains all of it: a perfect correlation.
                    obstacle = 0
                if obstacle:
                    if not outcomes[question, 2]:
                        outcomes[question, 2], outcomes[question, 3] = obstacle, culprit
                    continue
                outcomes[question, 0] = shared / math.sqrt(left)
                explained = shared**2 / left
                outcomes[question, 1] += math.log1p(-explained) if explained < 0.5 else math.log(own**2 / left)


@kernel
def _factor(correlations: Floats, rounding: Floats, order: Indices, count: int, factor: Floats) -> tuple[int, int]:
    """Write the Cholesky factor for the first `count` of `order`, or stop at the first column that adds nothing.

    Returns the obstacle and that column. Above the diagonal, row 0 holds the variance that counts as none.
    """
    tolerance = COLLINEAR
    for i in range(count):
        column, row = order[i], factor[i]
        if not correlations[column, column]:
            return Obstacle.CONSTANT.value, column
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
                return Obstacle.COLLINEAR.value, column
    return 0, 0
