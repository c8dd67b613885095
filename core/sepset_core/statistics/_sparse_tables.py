"""The p-value of G where cells are too thin for the chi-square distribution.

The G of an r × c table is the sum of the Gs of (r − 1)(c − 1) two-by-two tables, each of which is hypergeometric given
its margins. Well-filled ones are chi-square with one degree of freedom. The distributions of the others are enumerated,
and convolved on a grid; where G is beyond the grid, their cumulants are added instead. With two levels on each side
and no well-filled stratum, that is the exact conditional test.
"""

import math

import numpy as np

from sepset_core.arrays import Floats, Integers
from sepset_core.kernels.compiler import kernel

WELL_FILLED = 25.0
"""From this expected count on, chi-square holds even far out in the tail."""
STEP = 0.25
GRID_POINTS = 512
MAX_OUTCOMES = 96
NEGLIGIBLE = 1e-14
SMALLEST_ON_GRID = 1e-10

# The places in a tally of two-by-two tables.
MEAN, VARIANCE, THIRD_CUMULANT, LOG_LEAST_P, FILLED_DF, FILLED_G, FILLED_EXCESS, THIN_STEPS = range(8)
TALLY_SIZE = 8


@kernel(_nrt=False, no_cpython_wrapper=True)
def deviance(count: float, expected: float) -> float:
    return 2 * count * math.log(count / expected) if count > 0 else 0.0


@kernel(_nrt=False, no_cpython_wrapper=True)
def _g_of(corner: float, row: float, column: float, total: float) -> float:
    expected = row * column / total
    rest = total - row - column
    g = deviance(corner, expected) + deviance(row - corner, row - expected)
    return max(g + deviance(column - corner, column - expected) + deviance(rest + corner, rest + expected), 0.0)


@kernel(_nrt=False, no_cpython_wrapper=True)
def add_table(counts: Integers, height: int, width: int, tally: Floats, grid: Floats, outcomes: Floats) -> None:
    """Add one stratum's two-by-two tables to `tally`, and convolve `grid` with the thin ones.

    `counts` is flat, with the rarest levels last, and is overwritten by its running sums. `grid[0]` holds the
    distribution of the thin tables' G so far, in steps, and `grid[1]` is spare, as is `outcomes`.
    """
    for i in range(height):
        running = 0
        for j in range(width):
            corner = counts[i * width + j]
            running += corner
            total = running + (counts[(i - 1) * width + j] if i else 0)
            counts[i * width + j] = total
            if not i or not j:
                continue
            row, column = running, total - counts[i * width + j - 1]
            # Turn the table so that the corner is the cell with the least expected count.
            if 2 * row > total:
                row, corner = total - row, column - corner
            if 2 * column > total:
                column, corner = total - column, row - corner
            if row and column:
                _add_two_by_two(float(corner), float(row), float(column), float(total), tally, grid, outcomes)


@kernel(_nrt=False, no_cpython_wrapper=True)
def _add_two_by_two(
    corner: float, row: float, column: float, total: float, tally: Floats, grid: Floats, outcomes: Floats
) -> None:
    observed = _g_of(corner, row, column, total)
    if row * column >= WELL_FILLED * total:
        # Williams's (1976) estimate of how far the mean of G is above 1.
        scale = 1 + (total / row + total / (total - row) - 1) * (total / column + total / (total - column) - 1) / (
            6 * total
        )
        tally[FILLED_DF] += 1
        tally[FILLED_G] += observed / scale
        tally[FILLED_EXCESS] += observed - observed / scale
        tally[LOG_LEAST_P] = -np.inf
        return
    weights, values = outcomes[0], outcomes[1]
    count, weight, whole = 0, 1.0, 0.0
    while weight > NEGLIGIBLE * whole and count < MAX_OUTCOMES:
        weights[count], values[count] = weight, _g_of(float(count), row, column, total)
        whole += weight
        weight *= (row - count) * (column - count) / ((count + 1) * (total - row - column + count + 1))
        count += 1
    first = second = third = 0.0
    for outcome in range(count):
        weights[outcome] /= whole
        first += weights[outcome] * values[outcome]
        second += weights[outcome] * values[outcome] ** 2
        third += weights[outcome] * values[outcome] ** 3
    tally[MEAN] += first
    tally[VARIANCE] += second - first**2
    tally[THIRD_CUMULANT] += third - 3 * first * second + 2 * first**3
    lead = values[0] - values[count - 1]
    extreme = (weights[0] if lead > -1e-9 else 0.0) + (weights[count - 1] if lead < 1e-9 else 0.0)
    tally[LOG_LEAST_P] += math.log(extreme)
    tally[THIN_STEPS] += int(observed / STEP + 1e-6)
    old, new = grid[0], grid[1]
    for point in range(len(new)):
        new[point] = 0.0
    for outcome in range(count):
        shifted, weight = new[int(values[outcome] / STEP + 1e-6) :], weights[outcome]
        for point in range(len(shifted)):
            shifted[point] += weight * old[point]
    for point in range(len(new)):
        old[point] = new[point]


@kernel(_nrt=False, no_cpython_wrapper=True)
def tail_on_grid(tally: Floats, distribution: Floats) -> float:
    """Return the chance that the thin tables' steps and the filled tables' chi-square reach what was observed."""
    df, below = int(tally[FILLED_DF]), 0.0
    for point in range(len(distribution)):
        half = (tally[FILLED_G] + (tally[THIN_STEPS] - point) * STEP) / 2
        if half <= 0 or not distribution[point]:
            continue
        # The chi-square distribution function, by its recurrence from 0 or 1 degrees of freedom.
        chance, term = 1.0, math.exp(-half)
        if df % 2:
            chance, term = math.erf(math.sqrt(half)), 2 * term * math.sqrt(half / math.pi)
        for reached in range(df % 2, df, 2):
            chance -= term
            term *= half * (2 / (reached + 2))
        below += distribution[point] * chance
    return min(1 - below, 1.0)
