"""Kernels that go through the strata of a contingency table, and sum what its tests need into a summary."""

import math

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Words
from sepset_core.kernels.compiler import kernel
from sepset_core.statistics import _sparse_tables as sparse
from sepset_core.statistics._bitsets import Bitsets, count_by_bits

MAX_BITSET_CELLS = 1_500

# The places in the summary of one table, after its tally. THINNESS is positive if Cochran's rule fails.
ROWS, G, PEARSON, DF, THINNESS, BIAS, IS_SPARSE, GRID_P = range(sparse.TALLY_SIZE, sparse.TALLY_SIZE + 8)
SUMMARY_SIZE = sparse.TALLY_SIZE + 8
# The rows of a side's work array: counts and ranks by level, levels and totals by rank.
_COUNTS, _RANKS, _LEVELS, _TOTALS = range(4)


@kernel
def summarize_by_bits(
    bitsets: Bitsets, starts: Integers, items: Indices, chosen: Integers, shared: Words, least: float, summaries: Floats
) -> None:
    """Count and summarize the tables of the `chosen` statements, each of which has under MAX_BITSET_CELLS cells."""
    table, cells = np.zeros(MAX_BITSET_CELLS + 1, np.int64), np.zeros(MAX_BITSET_CELLS + 1, np.int64)
    firsts, path = bitsets.firsts, np.zeros((3, len(shared)), np.int64)
    for statement in chosen:
        scope, size = items[starts[3 * statement] : starts[3 * statement + 3]], 1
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
        summarize(cells[:occupied], table[:occupied], height, width, least, summaries[statement])


@kernel
def summarize(cells: Integers, counts: Integers, height: int, width: int, least: float, summary: Floats) -> None:
    """Fill in `summary`, which starts as zeros, from the result of `occupied_cells`.

    A table is sparse if any cell expects less than `least`, or more than a fifth expect less than 5.
    """
    x, y = np.zeros((4, height), np.int64), np.zeros((4, width), np.int64)
    table = np.empty(min(height, len(cells)) * min(width, len(cells)), np.int64)
    start = 0
    while start < len(cells):
        start, tall, wide, rows = _next_stratum(cells, counts, start, x, y, table)
        summary[ROWS] += rows
        if tall > 1 and wide > 1:
            g = _add_statistics(table, x[_TOTALS, :tall], y[_TOTALS, :wide], rows, least, summary)
            # If no level of a side occurs twice, every arrangement of the rows has the same G.
            if rows == max(tall, wide):
                summary[sparse.MEAN] += g
    # Cochran's (1954) rule, and a bound on the small biases that many strata add up.
    if summary[THINNESS] <= 0 and summary[BIAS] <= 0.1 * math.sqrt(2 * summary[DF]):
        return
    points = int((summary[G] - summary[sparse.MEAN]) / sparse.STEP) + 2
    is_on_grid = points <= sparse.GRID_POINTS
    grid, outcomes = np.zeros((2, points if is_on_grid else 1)), np.zeros((2, sparse.MAX_OUTCOMES))
    grid[0, 0], start = 1.0, 0
    while start < len(cells):
        start, tall, wide, rows = _next_stratum(cells, counts, start, x, y, table)
        if rows > max(tall, wide):
            sparse.add_table(table, tall, wide, summary, grid, outcomes)
    summary[IS_SPARSE], summary[GRID_P] = 1, sparse.tail_on_grid(summary, grid[0]) if is_on_grid else np.nan


@kernel(_nrt=False, no_cpython_wrapper=True)
def _add_statistics(
    table: Integers, row_totals: Integers, column_totals: Integers, rows: int, least: float, summary: Floats
) -> float:
    """Add one stratum to `summary`, and return its G."""
    g = row_inverses = column_inverses = 0.0
    for i in range(len(row_totals)):
        row_inverses, column_inverses = row_inverses + rows / row_totals[i], 0.0
        for j in range(len(column_totals)):
            column_inverses += rows / column_totals[j]
            count, expected = float(table[i * len(column_totals) + j]), float(row_totals[i]) * column_totals[j] / rows
            g += sparse.deviance(count, expected)
            summary[PEARSON] += (count - expected) ** 2 / expected
            if expected < least:
                summary[THINNESS] = np.inf
            elif expected < 5:
                summary[THINNESS] += 4  # Four fuller cells make up for it.
            else:
                summary[THINNESS] -= 1
    summary[G] += max(g, 0.0)
    summary[DF] += (len(row_totals) - 1) * (len(column_totals) - 1)
    summary[BIAS] += (row_inverses - 1) * (column_inverses - 1) / (6 * rows)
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
