"""Weighted sums of many covariates along which a response bends.

Such a bend is an interaction of every pair of them, each too slight for a test to find.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from sepset_core.arrays import Floats, Integers
from sepset_core.causal.effects.predictors import Variable
from sepset_core.datasets import Column
from sepset_core.statistics.regression import Design, Term, least_squares

_FEWEST_LINES, _PIECES = 3, 4
_JITTER = 1e-6


def bent_sums(
    lines: Sequence[Term], additive: Sequence[Term], response: Floats, sample: Integers, weights: Floats | None
) -> list[Floats]:
    """Return the coefficients of those sums of `lines` whose splines add much to a regression on `additive`.

    Two are tried: the direction in which the response rises, and that in which its residuals curve most, which is the
    principal Hessian direction.
    """
    if len(lines) < _FEWEST_LINES:
        return []
    design, cases = Design(lines), np.ones(len(sample)) if weights is None else weights[sample]
    values = np.concatenate([block[1:] for _, block in design.blocks(sample)], axis=1)
    fit, terms, found = least_squares(Design(additive), response, sample, weights), list(additive), []
    residuals = fit.response.of(sample) - fit.design.times(fit.coefficients, sample)
    spread = values * cases @ values.T + _JITTER * cases.sum() * np.eye(len(lines))
    curvatures, axes = eigh(values * (cases * residuals) @ values.T, spread)
    rising = np.linalg.solve(spread, values @ (cases * fit.response.of(sample)))
    for direction in (axes[:, abs(curvatures).argmax()], rising):
        sums = np.zeros(len(response))
        sums[sample] = direction @ values
        spline = Variable(Column("sum", sums), sample, sample).main_effect(_PIECES)
        bent = least_squares(Design([*terms, spline]), response, sample, weights)
        # By chance alone, the best of all directions gains about one nat for each line.
        if bent.log_likelihood - fit.log_likelihood > 1.5 * len(lines) + 10:
            fit, terms = bent, [*terms, spline]
            found.append(direction)
    return found
