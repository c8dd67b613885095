"""Count small contingency tables by intersecting bitsets, of which each level of a column has one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Words, starts_of
from sepset_core.datasets.dataset import Column
from sepset_core.kernels.compiler import kernel
from sepset_core.kernels.simd import LANES, WORDS, aligned_words, broadcast, count_ones, load, store, sum_words

TILE_WORDS = 512
"""Bitsets are combined a piece at a time, so that the pieces stay in the processor's cache."""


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
