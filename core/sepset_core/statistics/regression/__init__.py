"""Least squares and multinomial logit, for tests of independence, fitted models and causal effects alike.

A `Design` turns columns into predictors: dummies for a discrete column, and a line or a spline for a continuous one.
It is read a block of rows at a time, so a fit holds no matrix as long as the data. Every function takes the `rows` to
use, as ascending numbers, and none of them may have a gap. `weights` is None, or says for each row of the dataset how
many rows it stands for.

>>> import numpy as np
>>> from sepset_core.datasets import Column
>>> x, rows = Column("x", np.linspace(-2, 2, 101)), np.arange(101)
>>> line = fit_line(Column("y", 1 + 2 * x.values), [x], rows)
>>> round(line.intercept, 6), line.slopes.round(6).tolist(), line.variance
(1.0, [2.0], 0.0)
>>> curve = least_squares(Design.additive([x], rows, pieces=8), np.sin(x.values), rows)
>>> bool(abs(curve.predict(rows) - np.sin(x.values)).max() < 0.02)
True
"""

from sepset_core.statistics.regression.design import Design, Dummies, Linear, Product, Spline, Term
from sepset_core.statistics.regression.linear import LeastSquares, Line, fit_line, least_squares, least_squares_cost
from sepset_core.statistics.regression.logistic import Logit, logit, logit_cost

__all__ = [
    "Design",
    "Dummies",
    "LeastSquares",
    "Line",
    "Linear",
    "Logit",
    "Product",
    "Spline",
    "Term",
    "fit_line",
    "least_squares",
    "least_squares_cost",
    "logit",
    "logit_cost",
]
