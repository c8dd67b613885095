"""Least squares."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers
from sepset_core.costs import Cost
from sepset_core.datasets.dataset import Column
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.statistics.regression.design import BLOCK_VALUES, Design, Linear
from sepset_core.statistics.regression.normal_equations import NormalEquations

_SECONDS_PER_FIT, _SECONDS_PER_VALUE, _SECONDS_PER_PRODUCT, _SECONDS_PER_FACTORING_STEP = 2e-4, 4e-9, 3e-11, 5e-11
_BYTES_PER_ROW = 32
# Below this share of the response's variance, subtracting what is explained leaves too few digits.
_NEARLY_EXACT = 1e-6
_ROUNDING = 16 * np.finfo(np.float64).eps


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """A fit to `rows` rows, or to that much weight. Predictors that add nothing to the earlier ones are not `kept`.

    `explained` has the share of the response's variance that each predictor adds to the earlier ones, and
    `unexplained` is the rest: exactly 0 if rounding could account for it. The `coefficients` predict `response`.
    """

    design: Design
    response: Linear
    equations: NormalEquations
    explained: Floats
    unexplained: float
    deviation: float
    """The root of the mean squared residual, in the response's own units."""
    rows: float
    products: Floats
    """The weighted sums of the predictors' products, from which the coefficients' errors follow."""

    @property
    def coefficients(self) -> Floats:
        return self.equations.solution

    @property
    def kept(self) -> Flags:
        return self.equations.kept

    @property
    def rank(self) -> int:
        return int(self.kept.sum())

    @property
    def variance(self) -> float:
        """The variance of the noise, by maximum likelihood."""
        return self.deviation * self.deviation

    @property
    def log_likelihood(self) -> float:
        """With Gaussian noise. It is infinite for an exact fit."""
        if not self.deviation:
            return math.inf if self.rows else 0.0
        return -self.rows * (math.log(self.deviation) + (math.log(2 * math.pi) + 1) / 2)

    def predict(self, rows: Integers, progress: Progress = UNWATCHED) -> Floats:
        """Return the expected response in any rows that have all the predictors."""
        return self.response.center + self.response.scale * self.design.times(self.coefficients, rows, progress)

    def leverages(self, rows: Integers, first: int = 0, progress: Progress = UNWATCHED) -> Floats:
        """Return what the predictors from `first` on add to the leverage of one case in each of `rows`."""
        directions = self.equations.directions(first).T
        return np.concatenate(
            [((directions @ block) ** 2).sum(axis=0) for _, block in self.design.blocks(rows, progress)]
        )


def least_squares(
    design: Design, response: Floats, rows: Integers, weights: Floats | None = None, progress: Progress = UNWATCHED
) -> LeastSquares:
    """Regress `response`, which has a number for each row of the dataset, on a design.

    It takes one pass over the rows, and a second if the fit is nearly exact.
    """
    standard = Linear(response, rows)
    products, right, squares = np.zeros((design.width, design.width)), np.zeros(design.width), 0.0
    for chosen, block in design.blocks(rows, progress):
        values = standard.of(chosen)
        if weights is not None:
            roots = np.sqrt(weights[chosen])
            block *= roots
            values *= roots
        products += block @ block.T
        right += block @ values
        squares += float(values @ values)
    equations, total = NormalEquations(products, right), float(products[0, 0])
    explained, residual = equations.gains.copy(), squares - float(equations.gains.sum())
    explained[0] = 0
    if residual < _NEARLY_EXACT * squares:
        errors = standard.of(rows) - design.times(equations.solution, rows, progress.within(1, 0))
        residual = float(np.average(errors**2, weights=None if weights is None else weights[rows])) * total
        noise = _ROUNDING * (abs(standard.center) / standard.scale + math.sqrt(len(rows)) * design.width)
        if residual < total * noise**2:
            residual = 0.0
    variation = residual + float(explained.sum()) or 1.0
    deviation = standard.scale * math.sqrt(residual / total) if total else 0.0
    return LeastSquares(
        design,
        standard,
        equations,
        explained / variation,
        residual / variation,
        deviation,
        total,
        products,
    )


class Line(NamedTuple):
    """A linear Gaussian distribution, in its columns' own units, with the weight of the rows that it was fitted to."""

    intercept: float
    slopes: Floats
    variance: float
    log_likelihood: float
    rows: float


def fit_line(response: Column, predictors: Sequence[Column], rows: Integers, weights: Floats | None = None) -> Line:
    """Fit a continuous column as a linear function of others, by maximum likelihood.

    A predictor that adds nothing to the earlier ones gets the slope 0. With no rows, every figure is 0.
    """
    terms = [Linear(column.values, rows) for column in predictors]
    fit = least_squares(Design(terms), response.values, rows, weights)
    slopes = fit.response.scale * fit.coefficients[1:] / [term.scale for term in terms]
    at_centers = fit.response.center + fit.response.scale * fit.coefficients[0]
    intercept = float(at_centers - slopes @ [term.center for term in terms])
    return Line(intercept, slopes, fit.variance, fit.log_likelihood, fit.rows)


def least_squares_cost(rows: float, width: float) -> Cost:
    """Return the cost of a fit to a design of this width."""
    per_row = (width + 2) * (_SECONDS_PER_VALUE + _SECONDS_PER_PRODUCT * width)
    seconds = _SECONDS_PER_FIT + rows * per_row + _SECONDS_PER_FACTORING_STEP * width**3
    return Cost(seconds, int(_BYTES_PER_ROW * (rows + width**2 + min(rows * width, BLOCK_VALUES))))
