"""Conditional mutual information of discrete columns, with the G and chi-square tests."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import gammaincc

from sepset_core.arrays import Flags, Floats, Indices, Integers, Words
from sepset_core.datasets.dataset import Column
from sepset_core.kernels.compiler import kernel
from sepset_core.kernels.simd import aligned_words
from sepset_core.numbered import NumberedStatements
from sepset_core.statistics import sparse_tables as sparse
from sepset_core.statistics.counting import (
    TILE_WORDS,
    Bitsets,
    count_by_bits,
    level_bitsets,
    occupied_cells,
)
from sepset_core.statistics.findings import Findings, Method, Obstacle, blank, information_effect

MAX_SIDE_LEVELS = 2_000
MAX_BITSET_CELLS = 1_500
MAX_BITSET_LEVELS = 24

# The places in what the kernels say of one table.
_ROWS, _G, _PEARSON, _DF, _THINNESS, _BIAS, _IS_SPARSE, _GRID_P = range(sparse.TALLY_SIZE, sparse.TALLY_SIZE + 8)
_SUMMARY_SIZE = sparse.TALLY_SIZE + 8
# The rows of a side's work array: counts and ranks by level, levels and totals by rank.
_COUNTS, _RANKS, _LEVELS, _TOTALS = range(4)


def cell_counts(columns: Sequence[Column], questions: NumberedStatements) -> Floats:
    """Return roughly how many cells each question's table has."""
    cells: Floats = np.exp(np.minimum(questions.total(np.log([column.size or 1 for column in columns])), 100))
    return cells


def fits_bitsets(columns: Sequence[Column], questions: NumberedStatements) -> Flags:
    """Say for which questions bitsets beat a pass over the rows."""
    has_many_levels = questions.total(np.array([column.size > MAX_BITSET_LEVELS for column in columns], np.int64)) > 0
    is_pair = questions.lengths[:, 0] * questions.lengths[:, 1] == 1
    fits: Flags = is_pair & ~has_many_levels & (cell_counts(columns, questions) < MAX_BITSET_CELLS)
    return fits


class ContingencyTests:
    """Tests questions about discrete columns, in batches that share the bitsets made for `questions`.

    With `far_tail` only well-filled tables get chi-square's p-value. Cochran's rule is made for a level of 0.05, and
    at 0.0001 it rejects a quarter too often.
    """

    def __init__(self, columns: Sequence[Column], questions: NumberedStatements, pearson: bool, far_tail: bool) -> None:
        self._least = sparse.WELL_FILLED if far_tail else 1.0
        self._columns, self._pearson = columns, pearson
        self._bitsets = level_bitsets(columns, questions.variables_of(fits_bitsets(columns, questions)))

    def __call__(self, questions: NumberedStatements) -> Findings:
        summaries, is_wide = np.zeros((len(questions), _SUMMARY_SIZE)), np.zeros(len(questions), np.bool_)
        by_bits = np.flatnonzero(fits_bitsets(self._columns, questions))
        shared = aligned_words(int(questions.scopes.lengths[by_bits].max(initial=0)), TILE_WORDS)
        _summarize_by_bits(
            self._bitsets, questions.sets.starts, questions.sets.items, by_bits, shared, self._least, summaries
        )
        for question in np.delete(np.arange(len(questions)), by_bits).tolist():
            x, y, given = ([self._columns[place] for place in part] for part in questions[question])
            cells, counts, height, width = occupied_cells(given, x, y)
            if max(height, width) > MAX_SIDE_LEVELS:
                is_wide[question], summaries[question, _ROWS] = True, counts.sum()
            else:
                _summarize(cells, counts, height, width, self._least, summaries[question])
        findings = _findings(summaries.T, self._pearson)
        findings["obstacle"][is_wide], findings["measure"][is_wide] = Obstacle.MANY_LEVELS, np.nan
        return findings


def _findings(summary: Floats, pearson: bool) -> Findings:
    findings = blank(summary.shape[1])
    rows, g, df, is_sparse = summary[_ROWS], summary[_G], summary[_DF], summary[_IS_SPARSE] > 0
    statistic = summary[_PEARSON] if pearson else g
    # The part of G that chance alone gives.
    null_mean = np.where(
        is_sparse, summary[sparse.MEAN] + summary[sparse.FILLED_DF] + summary[sparse.FILLED_EXCESS], df
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        findings["p_value"] = gammaincc(df / 2, statistic / 2)
        findings["p_value"][is_sparse] = _sparse_p(summary[:, is_sparse], (g - null_mean)[is_sparse])
        findings["measure"] = g / (2 * rows)
        findings["effect"] = information_effect((g - null_mean) / (2 * rows))
    findings["rows"], findings["statistic"], findings["df"] = rows, statistic, df
    findings["method"] = np.where(is_sparse, Method.HYPERGEOMETRIC, Method.CHI_SQUARE)
    findings["least_p"] = np.where(is_sparse, np.exp(summary[sparse.LOG_LEAST_P]), 0)
    findings["obstacle"] = np.select([rows == 0, df == 0], [Obstacle.FEW_ROWS, Obstacle.NO_FREEDOM], Obstacle.NONE)
    return findings


def _sparse_p(summary: Floats, excess: Floats) -> Floats:
    """Use the grid's answer, or past its reach a gamma tail with G's cumulants that falls no faster than chi-square."""
    variance = np.maximum(summary[sparse.VARIANCE] + 2 * summary[sparse.FILLED_DF], 1e-9)
    scale = np.maximum((summary[sparse.THIRD_CUMULANT] + 8 * summary[sparse.FILLED_DF]) / (2 * variance), 2)
    shape = variance / scale**2
    by_cumulants = gammaincc(shape, np.maximum(shape + excess / scale, 0))
    on_grid = summary[_GRID_P]
    far = np.where(np.isnan(on_grid), by_cumulants, np.minimum(by_cumulants, sparse.SMALLEST_ON_GRID))
    p: Floats = np.where(on_grid >= sparse.SMALLEST_ON_GRID, on_grid, far)
    return p


@kernel
def _summarize_by_bits(
    bitsets: Bitsets, starts: Integers, items: Indices, chosen: Integers, shared: Words, least: float, summaries: Floats
) -> None:
    table, cells = np.zeros(MAX_BITSET_CELLS + 1, np.int64), np.zeros(MAX_BITSET_CELLS + 1, np.int64)
    firsts, path = bitsets.firsts, np.zeros((3, len(shared)), np.int64)
    for question in chosen:
        scope, size = items[starts[3 * question] : starts[3 * question + 3]], 1
        for column in scope:
            size *= firsts[column + 1] - firsts[column]
        if not size:
            continue
        for cell in range(size):
            table[cell] = 0
        count_by_bits(bitsets, scope, table, shared, path)
        occupied = 0
        for cell in range(size):
            if table[cell]:
                cells[occupied], table[occupied] = cell, table[cell]
                occupied += 1
        height, width = firsts[scope[0] + 1] - firsts[scope[0]], firsts[scope[1] + 1] - firsts[scope[1]]
        _summarize(cells[:occupied], table[:occupied], height, width, least, summaries[question])


@kernel
def _summarize(cells: Integers, counts: Integers, height: int, width: int, least: float, summary: Floats) -> None:
    """Fill in `summary`, which starts as zeros, from the result of `occupied_cells`.

    A table is sparse if any cell expects less than `least`, or more than a fifth expect less than 5.
    """
    x, y = np.zeros((4, height), np.int64), np.zeros((4, width), np.int64)
    table = np.empty(min(height, len(cells)) * min(width, len(cells)), np.int64)
    start = 0
    while start < len(cells):
        start, tall, wide, rows = _next_stratum(cells, counts, start, x, y, table)
        summary[_ROWS] += rows
        if tall > 1 and wide > 1:
            g = _add_statistics(table, x[_TOTALS, :tall], y[_TOTALS, :wide], rows, least, summary)
            # If no level of a side occurs twice, every arrangement of the rows has the same G.
            summary[sparse.MEAN] += g if rows == max(tall, wide) else 0.0
    # Cochran's (1954) rule, and a bound on the small biases that many strata add up.
    if summary[_THINNESS] <= 0 and summary[_BIAS] <= 0.1 * math.sqrt(2 * summary[_DF]):
        return
    points = int((summary[_G] - summary[sparse.MEAN]) / sparse.STEP) + 2
    is_on_grid = points <= sparse.GRID_POINTS
    grid, outcomes = np.zeros((2, points if is_on_grid else 1)), np.zeros((2, sparse.MAX_OUTCOMES))
    grid[0, 0], start = 1.0, 0
    while start < len(cells):
        start, tall, wide, rows = _next_stratum(cells, counts, start, x, y, table)
        if rows > max(tall, wide):
            sparse.add_table(table, tall, wide, summary, grid, outcomes)
    summary[_IS_SPARSE], summary[_GRID_P] = 1, sparse.tail_on_grid(summary, grid[0]) if is_on_grid else np.nan


@kernel(_nrt=False, no_cpython_wrapper=True)
def _add_statistics(
    table: Integers, row_totals: Integers, column_totals: Integers, rows: int, least: float, summary: Floats
) -> float:
    g = row_inverses = column_inverses = 0.0
    for i in range(len(row_totals)):
        row_inverses, column_inverses = row_inverses + rows / row_totals[i], 0.0
        for j in range(len(column_totals)):
            column_inverses += rows / column_totals[j]
            count, expected = float(table[i * len(column_totals) + j]), row_totals[i] * column_totals[j] / rows
            g += sparse.deviance(count, expected)
            summary[_PEARSON] += (count - expected) ** 2 / expected
            summary[_THINNESS] += np.inf if expected < least else 4.0 if expected < 5 else -1.0
    summary[_G] += max(g, 0.0)
    summary[_DF] += (len(row_totals) - 1) * (len(column_totals) - 1)
    summary[_BIAS] += (row_inverses - 1) * (column_inverses - 1) / (6 * rows)
    return g


@kernel(_nrt=False, no_cpython_wrapper=True)
def _next_stratum(
    cells: Integers, counts: Integers, start: int, x: Integers, y: Integers, table: Integers
) -> tuple[int, int, int, int]:
    """Write the table of the stratum that begins at `start`, over the levels that occur in it, commonest first.

    Returns where the next stratum begins, the table's height and width, and its sum.
    """
    width, size = y.shape[1], x.shape[1] * y.shape[1]
    offset, stop = cells[start] - cells[start] % size, start
    tall = wide = rows = 0
    while stop < len(cells) and cells[stop] < offset + size:
        i, j = divmod(cells[stop] - offset, width)
        tall, wide = _add_to_margin(x, tall, i, counts[stop]), _add_to_margin(y, wide, j, counts[stop])
        rows += counts[stop]
        stop += 1
    _rank_levels(x, tall)
    _rank_levels(y, wide)
    for place in range(tall * wide):
        table[place] = 0
    for cell in range(start, stop):
        i, j = divmod(cells[cell] - offset, width)
        table[x[_RANKS, i] * wide + y[_RANKS, j]] = counts[cell]
    return stop, tall, wide, rows


@kernel(_nrt=False, no_cpython_wrapper=True)
def _add_to_margin(side: Integers, occurring: int, level: int, count: int) -> int:
    if not side[_COUNTS, level]:
        side[_LEVELS, occurring] = level
        occurring += 1
    side[_COUNTS, level] += count
    return occurring


@kernel(_nrt=False, no_cpython_wrapper=True)
def _rank_levels(side: Integers, occurring: int) -> None:
    """Ties go by level, since the order in which levels first appear depends on what is being tested."""
    counts, levels = side[_COUNTS], side[_LEVELS]
    for end in range(1, occurring):
        level, place = levels[end], end
        while place and (counts[levels[place - 1]], level) < (counts[level], levels[place - 1]):
            levels[place] = levels[place - 1]
            place -= 1
        levels[place] = level
    for rank in range(occurring):
        level = levels[rank]
        side[_RANKS, level], side[_TOTALS, rank], counts[level] = rank, counts[level], 0
