"""Contingency tables of discrete columns: by bitsets where they are small, and otherwise row by row."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Indices, Integers, Words, starts_of
from sepset_core.datasets.dataset import Column, complete_rows
from sepset_core.kernels.compiler import kernel
from sepset_core.kernels.simd import LANES, WORDS, aligned_words, broadcast, count_ones, load, store, sum_words

MAX_DENSE_CELLS = 1 << 22
SCAN_ROWS = 1 << 16
TILE_WORDS = 512
"""Bitsets are combined a piece at a time, so that the pieces stay in the processor's cache."""


def table_of(columns: Sequence[Column]) -> Integers:
    """Count the complete rows in each cell, with the last column's level varying fastest."""
    cells, complete = math.prod(column.size for column in columns), complete_rows(columns)
    counts = np.zeros(cells + 1, np.int64)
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
        _tally(keys, counts)
    return counts[:cells]


def most_dense_cells(rows: int) -> int:
    """Return the size of table past which sorting the rows beats a count for every cell."""
    return min(MAX_DENSE_CELLS, 1000 + 4 * rows)


def occupied_cells(
    given: Sequence[Column], x: Sequence[Column], y: Sequence[Column]
) -> tuple[Integers, Integers, int, int]:
    """Return the cells that hold rows, in ascending order, their counts, and the numbers of levels of x and of y.

    A cell's number is (stratum × levels of x + level of x) × levels of y + level of y.
    """
    columns = [*given, *x, *y]
    if math.prod(column.size for column in columns) <= most_dense_cells(len(x[0].values)):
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


class Bitsets(NamedTuple):
    """Rows `firsts[c]` to `firsts[c + 1]` of `bits` are column c's levels, with a bit set for each row that has one."""

    bits: Words
    firsts: Integers
    has_gaps: Flags


def level_bitsets(columns: Sequence[Column], used: Sequence[int]) -> Bitsets:
    sizes, has_gaps = np.zeros(len(columns), np.int64), np.zeros(len(columns), np.bool_)
    for place in used:
        sizes[place], has_gaps[place] = columns[place].size, columns[place].missing > 0
    rows = len(columns[0].values)
    bits = aligned_words(int(sizes.sum()), -(-rows // LANES) * WORDS)
    levels = ((columns[place].values, level) for place in used for level in range(columns[place].size))
    for row, (codes, level) in zip(bits.view(np.uint8), levels, strict=True):
        row[: (rows + 7) // 8] = np.packbits(codes == level)
    return Bitsets(bits, starts_of(sizes), has_gaps)


@kernel(_nrt=False)
def _append_digit(keys: NDArray[np.uint32], codes: NDArray[np.uint8], base: int) -> None:
    for row in range(len(keys)):
        keys[row] = keys[row] * np.uint32(base) + codes[row]


@kernel
def _tally(keys: NDArray[np.uint32], counts: Integers) -> None:
    for key in keys:
        counts[key] += 1


@kernel(_nrt=False, no_cpython_wrapper=True)
def count_by_bits(bitsets: Bitsets, scope: Indices, table: Integers, shared: Words, path: Integers) -> None:
    """Add to `table` the counts for `scope`, which is x, y and then the given, in the order of `occupied_cells`.

    Walks the tree of the given's levels and then x's. For each depth, `shared` keeps the rows that have the levels so
    far, and `path` the next level, the cell so far, and how many of the rows above have not been seen at any level.
    """
    bits, firsts, has_gaps = bitsets
    levels, cells, unseen = path[0], path[1], path[2]
    depths, y = len(scope) - 1, scope[1]
    width = firsts[y + 1] - firsts[y]
    for start in range(0, bits.shape[1], TILE_WORDS):
        vectors = min(TILE_WORDS, bits.shape[1] - start) // WORDS
        depth, levels[0], cells[0], unseen[0] = 0, 0, 0, 64 * TILE_WORDS
        while depth >= 0:
            column = scope[depth + 2 if depth < depths - 1 else 0]
            size, level = firsts[column + 1] - firsts[column], levels[depth]
            if level == size or not unseen[depth]:
                depth -= 1
                continue
            own, both = bits[firsts[column] + level][start:], shared[depth]
            above, ones = shared[depth - 1] if depth else own, broadcast(0)
            for vector in range(vectors):
                common = load(above, vector) & load(own, vector)
                store(both, vector, common)
                ones += count_ones(common)
            rows = sum_words(ones)
            levels[depth] += 1
            unseen[depth] -= rows
            cell = cells[depth] * size + level
            if depth < depths - 1:
                depth += 1
                levels[depth], cells[depth], unseen[depth] = 0, cell, rows
                continue
            for state in range(width):
                count = rows
                if rows and (has_gaps[y] or state < width - 1):
                    other, ones = bits[firsts[y] + state][start:], broadcast(0)
                    for vector in range(vectors):
                        ones += count_ones(load(both, vector) & load(other, vector))
                    count = sum_words(ones)
                table[cell * width + state] += count
                rows -= count
