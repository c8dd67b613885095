"""The score of a continuous variable's family, and the gain of adding or dropping each parent.

With continuous parents alone, sweeping them out of the correlation matrix leaves every candidate's partial correlation
at once, and no row is read. With a discrete parent there is a regression for each combination of those parents' states,
from a pass over the rows. Scores are in standard units, which shifts every graph's total alike.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.datasets import Column
from sepset_core.kernels.compiler import inlined, subroutine
from sepset_core.kernels.pointers import Pointer, as_int, pointer
from sepset_core.kernels.simd import WIDTH, aligned_words, broadcast, load_doubles, plus, store_doubles, times
from sepset_core.learning.rows import LEAST_VARIANCE, standardized

MAX_PARENTS = 100

_REDUNDANT = 1e-9
"""A parent with less than this share of its variance left is a combination of the others."""
_GRAM_ENTRIES, _BLOCK_VALUES = 1 << 21, 1 << 20


class Moments(NamedTuple):
    """Variable `v` is at `places[v]` in `correlations` and in `values`, if its size is 0. Zeros pad `correlations`.

    The rows are kept only if some variables are discrete. Their weights count each case `repeats` times. The rest
    is room to work in.
    """

    correlations: Floats
    cases: float
    repeats: int
    sizes: Integers
    places: Integers
    values: Floats
    codes: NDArray[np.uint8]
    weights: Floats
    factor: Floats
    grams: Floats
    groups: Integers
    members: Integers


def family_seconds(sizes: Integers, rows: float) -> float:
    """Return roughly what it takes to score one family and its neighbours."""
    continuous = int(np.count_nonzero(sizes == 0))
    return 1e-6 + 1.5e-8 * continuous + (rows * len(sizes) * 8e-9 if continuous < len(sizes) else 0)


def moments_of(columns: Sequence[Column], codes: NDArray[np.uint8], weights: Floats, repeats: int) -> Moments:
    """The columns have no gaps, and `codes` are those of the discrete ones."""
    sizes, cases = np.array([column.size for column in columns]), float(weights.sum())
    values = standardized([column for column in columns if column.levels is None], weights).values
    count = len(values)
    stride = (count + MAX_PARENTS + WIDTH) // WIDTH * WIDTH
    products = aligned_words(count, stride).view(np.float64)
    step = _BLOCK_VALUES // (count + 1)
    for first in range(0, len(weights), step):
        block = values[:, first : first + step] * np.sqrt(weights[first : first + step] / cases)
        products[:, :count] += block @ block.T
    mixed = 0 < count < len(sizes)
    return Moments(
        correlations=products,
        cases=cases,
        repeats=repeats,
        sizes=sizes,
        places=np.cumsum(sizes == 0) - 1,
        values=values if mixed else np.empty((0, 0)),
        codes=codes if mixed else np.empty((0, 0), np.uint8),
        weights=weights.copy(),
        factor=aligned_words(MAX_PARENTS + 3, stride).view(np.float64),
        grams=np.empty(_GRAM_ENTRIES if mixed else 0),
        groups=np.empty(len(weights) if mixed else 0, np.int64),
        members=np.empty(MAX_PARENTS + 4, np.int64),
    )


def pivoted_order(correlations: Floats) -> Integers:
    """Return a first order: one of the most correlated pair, and then always the one that those before explain best."""
    count = len(correlations)
    factor, left, order = np.zeros((count, count)), np.ones(count), np.empty(count, np.int64)
    pivot = int(abs(correlations - np.eye(count)).max(axis=1).argmax())
    for step in range(count):
        row = correlations[pivot] - factor[:step, pivot] @ factor[:step]
        if row[pivot] > _REDUNDANT:
            factor[step] = row / math.sqrt(row[pivot])
        left -= factor[step] ** 2
        order[step], left[pivot] = pivot, np.inf
        pivot = int(left.argmin())
    return order


@subroutine
def score_continuous(
    moments: Moments, child: int, parents: Indices, candidates: Indices, price: float, gains: Floats
) -> float:
    """Return ln L less `price` for each parameter, and set the `gains` of the parents and of hopeful candidates."""
    linear = True
    for parent in parents:
        linear &= moments.sizes[parent] == 0
    if linear:
        score = _score_by_sweeping(moments, child, parents, candidates, price, gains)
    else:
        score = _score_by_rows(moments, child, parents, as_int(-1), price)
    if len(moments.values) and score > -math.inf:
        for at in range(len(parents) + len(candidates)):
            changed = as_int(parents[at] if at < len(parents) else candidates[at - len(parents)])
            if moments.sizes[changed] or not linear:
                gains[changed] = _score_by_rows(moments, child, parents, changed, price) - score
    return score


@inlined
def _score_by_sweeping(
    moments: Moments, child: int, parents: Indices, candidates: Indices, price: float, gains: Floats
) -> float:
    """Row `i` of `factor` is the Cholesky factor's for parent `i`, carried on through every other variable.

    Past the variables it is carried through an identity matrix, which gives each parent's slope and its spread.
    """
    count, stride = moments.correlations.shape
    correlations, factor, places = pointer(moments.correlations), pointer(moments.factor), pointer(moments.places)
    variances, covariances = pointer(moments.factor[-1]), pointer(moments.factor[-2])
    own, width, half = places[child], count + len(parents), moments.cases / 2
    for at in range(0, width, WIDTH):
        store_doubles(variances, at, WIDTH, broadcast(1.0))
        store_doubles(covariances, at, WIDTH, load_doubles(correlations, own * stride + at))
    for step in range(len(parents)):
        pivot = places[parents[step]]
        scale = 1 / math.sqrt(max(variances[pivot], _REDUNDANT))
        share = covariances[pivot] * scale
        for at in range(0, width, WIDTH):
            row = load_doubles(correlations, pivot * stride + at)
            for before in range(0, step * stride, stride):
                row = plus(row, times(broadcast(-factor[before + pivot]), load_doubles(factor, before + at)))
            row = times(row, broadcast(scale))
            store_doubles(factor, step * stride + at, WIDTH, row)
            explained, shared = times(row, times(row, broadcast(-1.0))), times(row, broadcast(-share))
            store_doubles(variances, at, WIDTH, plus(load_doubles(variances, at), explained))
            store_doubles(covariances, at, WIDTH, plus(load_doubles(covariances, at), shared))
        factor[step * stride + count + step] = scale
        variances[count + step], covariances[count + step] = -scale * scale, -share * scale

    variance = max(variances[own], LEAST_VARIANCE)
    worth_its_price = -variance * math.expm1(-price / half)
    for candidate in candidates:
        other = places[candidate]
        square = covariances[other] * covariances[other]
        if square > worth_its_price * variances[other] and variances[other] > _REDUNDANT:
            gains[candidate] = -half * math.log(max(variance - square / variances[other], LEAST_VARIANCE) / variance)
            gains[candidate] -= price
    for step in range(len(parents)):
        without = max(variances[own] - covariances[count + step] ** 2 / variances[count + step], LEAST_VARIANCE)
        gains[parents[step]] = price - half * math.log(without / variance)
    return float(-half * math.log(variance) - price * (len(parents) + 2))


@subroutine
def _score_by_rows(moments: Moments, child: int, parents: Indices, changed: int, price: float) -> float:
    """Score the family with the parent `changed` added or dropped. It is -inf if a regression has too few rows.

    Each group of rows has a square in `grams`: below the diagonal the products of 1, the continuous parents and the
    child, and in its upper corner the number of rows.
    """
    groups, members, rows = pointer(moments.groups), pointer(moments.members), len(moments.groups)
    for row in range(rows):
        groups[row] = 0
    side, group_count, is_added = 1, 1, changed >= 0
    for at in range(len(parents) + 1):
        parent = as_int(parents[at]) if at < len(parents) else changed
        if parent == changed and (at < len(parents) or not is_added):
            is_added = False
        elif not moments.sizes[parent]:
            members[side], side = moments.places[parent], side + 1
        else:
            codes, size = pointer(moments.codes[parent]), moments.sizes[parent]
            group_count = min(group_count * size, _GRAM_ENTRIES)
            for row in range(rows):
                groups[row] = groups[row] * size + codes[row]
    members[side], side = moments.places[child], side + 1
    if group_count * side * side > _GRAM_ENTRIES:
        return -math.inf
    grams, values, weights = pointer(moments.grams), pointer(moments.values), pointer(moments.weights)
    for at in range(group_count * side * side):
        grams[at] = 0.0
    for row in range(rows):
        gram = groups[row] * side * side
        grams[gram] += weights[row]
        grams[gram + side - 1] += 1
        for one in range(1, side):
            weighted = weights[row] * values[members[one] * rows + row]
            grams[gram + one * side] += weighted
            for other in range(1, one + 1):
                grams[gram + one * side + other] += weighted * values[members[other] * rows + row]
    score = -price * group_count * side
    for gram in range(0, group_count * side * side, side * side):
        if min(grams[gram + side - 1], grams[gram] / moments.repeats) > side:
            score -= grams[gram] / 2 * math.log(_residual_variance(grams, gram, side))
        elif grams[gram + side - 1]:
            return -math.inf
    return score


@inlined
def _residual_variance(grams: Pointer, gram: int, side: int) -> float:
    """Eliminate all but the last variable from the lower triangle of a square, in place."""
    cases = grams[gram]
    for pivot in range(side - 1):
        if grams[gram + pivot * side + pivot] > _REDUNDANT * cases:
            for one in range(pivot + 1, side):
                share = grams[gram + one * side + pivot] / grams[gram + pivot * side + pivot]
                for other in range(pivot + 1, one + 1):
                    grams[gram + one * side + other] -= share * grams[gram + other * side + pivot]
    return float(max(grams[gram + side * side - 1] / cases, LEAST_VARIANCE))
