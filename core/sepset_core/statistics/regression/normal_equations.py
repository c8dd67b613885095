"""Solving symmetric equations in which some unknowns may be redundant."""

import math

import numpy as np
from scipy.linalg import solve_triangular

from sepset_core.arrays import Floats
from sepset_core.kernels.compiler import kernel

_REDUNDANT = 1e-11
"""A predictor with less than this share of its square left is a combination of the earlier ones."""


class NormalEquations:
    """`matrix` x = `right`, by a Cholesky factor that passes over each unknown which adds nothing to the earlier ones.

    Those are 0 in the `solution`, and not `kept`. `gains` says how much each adds to x · `right`, given the earlier
    ones: in least squares, its sequential sum of squares.
    """

    def __init__(self, matrix: Floats, right: Floats) -> None:
        factor = np.zeros(matrix.shape)
        _factor(np.ascontiguousarray(matrix), factor)
        self.kept = factor.diagonal() > 0
        self._factor = factor = factor[self.kept][:, self.kept]
        self.solution, self.gains = np.zeros(len(right)), np.zeros(len(right))
        if len(factor):
            halfway = solve_triangular(factor, right[self.kept], lower=True, check_finite=False)
            self.solution[self.kept] = solve_triangular(factor, halfway, lower=True, trans="T", check_finite=False)
            self.gains[self.kept] = halfway**2

    def directions(self, first: int) -> Floats:
        """Return a column for each kept unknown from `first` on, orthonormal under the matrix to all earlier ones."""
        chosen = np.eye(len(self._factor))[:, self.kept[:first].sum() :]
        directions = np.zeros((len(self.kept), chosen.shape[1]))
        directions[self.kept] = solve_triangular(self._factor, chosen, lower=True, trans="T", check_finite=False)
        return directions


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _factor(matrix: Floats, factor: Floats) -> None:
    for i in range(len(matrix)):
        for j in range(i + 1):
            rest = matrix[i, j]
            for k in range(j):
                rest -= factor[i, k] * factor[j, k]
            if j < i and factor[j, j] > 0:
                factor[i, j] = rest / factor[j, j]
            elif j == i and rest > _REDUNDANT * matrix[i, i]:
                factor[i, i] = math.sqrt(rest)
