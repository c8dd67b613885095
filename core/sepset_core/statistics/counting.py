"""Count the contingency table of discrete columns, in a pass over their rows."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Floats, Integers
from sepset_core.datasets.dataset import Column, complete_rows
from sepset_core.kernels.compiler import kernel

Counts = NDArray[Any]
"""Integers, or floats where the rows have weights."""

MAX_DENSE_CELLS = 1 << 22
SCAN_ROWS = 1 << 16

SECONDS_PER_PASS = 5e-5
SECONDS_PER_ROW_TALLIED, SECONDS_PER_VALUE_TALLIED = 6e-10, 1e-10
SECONDS_PER_ROW_SORTED, SECONDS_PER_VALUE_SORTED = 2e-8, 2e-9
BYTES_PER_ROW_SCANNED, BYTES_PER_ROW_SORTED = 12, 28


def table_of(columns: Sequence[Column], weights: Floats | None = None) -> Counts:
    """Count the complete rows in each cell, or sum their weights, with the last column's level varying fastest."""
    cells, complete = math.prod(column.size for column in columns), complete_rows(columns)
    counts: Counts = np.zeros(cells + 1, np.int64 if weights is None else np.float64)
    for start in range(0, len(columns[0].values), SCAN_ROWS):
        rows = slice(start, start + SCAN_ROWS)
        keys = columns[0].values[rows].astype(np.uint32)
        for column in columns[1:]:
            if column.values.itemsize == 1:
                _append_digit(keys, column.values[rows], column.size)
            else:
                keys = keys * column.size + column.values[rows]
        if complete is not None:
            np.putmask(keys, ~complete[rows], cells)
        if weights is None:
            _tally(keys, counts)
        else:
            np.add.at(counts, keys, weights[rows])
    return counts[:cells]


def most_dense_cells(rows: int) -> int:
    """Return the size of table past which sorting the rows beats a count for every cell."""
    return min(MAX_DENSE_CELLS, 1000 + 4 * rows)


def pass_seconds(rows: int, columns: Integers, by_sorting: Flags) -> Floats:
    """Return how long `occupied_cells` takes for each of some tables, given how many columns they have."""
    sorting = SECONDS_PER_ROW_SORTED + SECONDS_PER_VALUE_SORTED * columns
    tallying = SECONDS_PER_ROW_TALLIED + SECONDS_PER_VALUE_TALLIED * columns
    seconds: Floats = SECONDS_PER_PASS + rows * np.where(by_sorting, sorting, tallying)
    return seconds


def occupied_cells(
    given: Sequence[Column], x: Sequence[Column], y: Sequence[Column], weights: Floats | None = None
) -> tuple[Integers, Counts, int, int]:
    """Return the cells that hold rows, in ascending order, their counts, and the numbers of levels of x and of y.

    A cell's number is (stratum × levels of x + level of x) × levels of y + level of y.
    """
    columns = [*given, *x, *y]
    if math.prod(column.size for column in columns) <= most_dense_cells(len(x[0].values)):
        table = table_of(columns, weights)
        cells = np.flatnonzero(table)
        return cells, table[cells], math.prod(each.size for each in x), math.prod(each.size for each in y)
    complete = complete_rows(columns)
    rows = slice(None) if complete is None else complete
    (x_codes, height), (y_codes, width) = (_joint_codes(side, rows, 2**10) for side in (x, y))
    keys = x_codes * width + y_codes
    if given and height * width < 2**32:
        keys += _joint_codes(given, rows, 2**30)[0] * (height * width)
    if weights is None:
        return *np.unique(keys, return_counts=True), height, width
    cells, places = np.unique(keys, return_inverse=True)
    return cells, np.bincount(places, weights[rows]), height, width


def _joint_codes(columns: Sequence[Column], rows: Any, most: int) -> tuple[Integers, int]:
    """Number the combinations of levels; if there could be more than `most`, only those that occur."""
    codes, count = columns[0].values[rows].astype(np.int64), columns[0].size
    for place, column in enumerate(columns[1:], 2):
        codes *= column.size
        codes += column.values[rows]
        count *= column.size
        if count > (most if place == len(columns) else 2**46):
            distinct, codes = np.unique(codes, return_inverse=True)
            count = len(distinct)
    return codes, count


@kernel(_nrt=False)
def _append_digit(keys: NDArray[np.uint32], codes: NDArray[np.uint8], base: int) -> None:
    for row in range(len(keys)):
        keys[row] = keys[row] * np.uint32(base) + codes[row]


@kernel
def _tally(keys: NDArray[np.uint32], counts: Integers) -> None:
    for key in keys:
        counts[key] += 1
