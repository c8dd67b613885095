"""Contingency tables of discrete columns: by bitsets where they are small, and otherwise row by row."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from sepset_core.arrays import Indices, Integers, Words
from sepset_core.compiler import kernel
from sepset_core.statistics.dataset import Column, complete_rows

MAX_DENSE_CELLS = 1 << 22
SCAN_ROWS = 1 << 16
TILE_WORDS = 2048
"""Bitsets are combined a piece at a time, so that the pieces stay in the processor's cache."""


def table_of(columns: Sequence[Column]) -> Integers:
    """Count the complete rows in each cell, with the last column's level varying fastest."""
    cells, complete = math.prod(column.size for column in columns), complete_rows(columns)
    counts = np.zeros(cells + 1, np.int64)
    for start in range(0, len(columns[0].values), SCAN_ROWS):
        rows = slice(start, start + SCAN_ROWS)
        keys = columns[0].values[rows].astype(np.uint32)
        for column in columns[1:]:
            keys *= column.size
            keys += column.values[rows]
        if complete is not None:
            np.putmask(keys, ~complete[rows], cells)
        _tally(keys, counts)
    return counts[:cells]


def occupied_cells(
    given: Sequence[Column], x: Sequence[Column], y: Sequence[Column]
) -> tuple[Integers, Integers, int, int]:
    """Return the cells that hold rows, in ascending order, their counts, and the numbers of levels of x and of y.

    A cell's number is (stratum × levels of x + level of x) × levels of y + level of y.
    """
    columns = [*given, *x, *y]
    if math.prod(column.size for column in columns) <= min(MAX_DENSE_CELLS, 1000 + 4 * len(x[0].values)):
        table = table_of(columns)
        cells = np.flatnonzero(table)
        return cells, table[cells], math.prod(each.size for each in x), math.prod(each.size for each in y)
    complete = complete_rows(columns)
    rows = slice(None) if complete is None else complete
    (x_codes, height), (y_codes, width) = (_joint_codes(side, rows, 2**10) for side in (x, y))
    keys = x_codes * width + y_codes
    if given and height * width < 2**32:
        keys += _joint_codes(given, rows, 2**30)[0] * (height * width)
    return *np.unique(keys, return_counts=True), height, width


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


def level_bitsets(columns: Sequence[Column]) -> Words:
    """Return a row of bits for each level of each column in turn, set where the data has that level."""
    rows = len(columns[0].values)
    bits = np.zeros((sum(column.size for column in columns), (rows + 63) // 64), np.uint64)
    levels = ((column.values, level) for column in columns for level in range(column.size))
    for row, (codes, level) in zip(bits.view(np.uint8), levels, strict=True):
        row[: (rows + 7) // 8] = np.packbits(codes == level)
    return bits


@kernel
def _tally(keys: NDArray[np.uint32], counts: Integers) -> None:
    for key in keys:
        counts[key] += 1


@intrinsic  # type: ignore[untyped-decorator]
def _bit_count(_: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


@kernel
def count_by_bits(bits: Words, firsts: Integers, scope: Indices, table: Integers, shared: Words) -> None:
    """Add to `table` the counts for `scope`, which is x, y and then the given, in the order of `occupied_cells`.

    Column c's levels are rows firsts[c] to firsts[c + 1] of `bits`. `shared` has a row of TILE_WORDS for each member
    of the scope, in which the rows that agree on the first few members are kept for all the cells below them.
    """
    depths, y = len(scope) - 1, scope[1]
    width = firsts[y + 1] - firsts[y]
    levels, cells = np.zeros(depths, np.int64), np.zeros(depths + 1, np.int64)
    for start in range(0, bits.shape[1], TILE_WORDS):
        words = min(TILE_WORDS, bits.shape[1] - start)
        depth, levels[0] = 0, 0
        while depth >= 0:
            column = scope[depth + 2 if depth < depths - 1 else 0]
            size, level = firsts[column + 1] - firsts[column], levels[depth]
            if level == size:
                depth -= 1
                continue
            levels[depth] += 1
            own, both = bits[firsts[column] + level, start:], shared[depth]
            above = shared[depth - 1] if depth else own
            any_row = np.uint64(0)
            for word in range(words):
                both[word] = above[word] & own[word]
                any_row |= both[word]
            if not any_row:
                continue
            cells[depth + 1] = cells[depth] * size + level
            if depth < depths - 1:
                depth += 1
                levels[depth] = 0
                continue
            for state in range(width):
                other, count = bits[firsts[y] + state, start:], np.uint64(0)
                for word in range(words):
                    count += _bit_count(both[word] & other[word])
                table[cells[depths] * width + state] += np.int64(count)
