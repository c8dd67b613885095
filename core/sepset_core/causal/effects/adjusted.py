"""An effect by adjustment.

The outcome is regressed on the exposure and the covariates, and the difference between its two predictions is averaged
over the rows. For a discrete exposure the residuals are added, each over its propensity. That is right if either the
regression or the propensities are, so it is *doubly robust*: augmented inverse-probability weighting.

Either way the estimate is a weighted sum of the outcomes. Its error comes from those weights and the residuals, and
from how the effect varies between rows: the influence function. It does not assume equal variances.
"""

import math
from collections.abc import Sequence

import numpy as np

from sepset_core.arrays import Floats, Integers
from sepset_core.causal.effects.designs import FIRST_PIECES, Designs
from sepset_core.causal.effects.exposures import SAMPLE_ROWS, Arms, Doses
from sepset_core.causal.effects.observations import Estimate, Observations
from sepset_core.costs import Cost
from sepset_core.datasets import Column
from sepset_core.errors import NoOverlap, listed
from sepset_core.progress import Progress
from sepset_core.statistics.regression import (
    Design,
    LeastSquares,
    least_squares,
    least_squares_cost,
    logit_cost,
)

_NEGLIGIBLE_LEVERAGE, _MAX_LEVERAGE = 1e-3, 0.99
_PASSES, _USUAL_FITS_TO_THE_SAMPLE = 4, 12
_SECONDS_PER_COVARIATE, _SECONDS_PER_ROW, _BYTES_PER_ROW = 2e-3, 2e-7, 130


def adjusted_effect(data: Observations, covariates: Sequence[Column], seed: int, progress: Progress) -> Estimate:
    """Estimate the effect, given a valid adjustment set. The seed matters only with more than `SAMPLE_ROWS` rows."""
    exposure = (Arms if data.discrete else Doses)(data, np.random.default_rng(seed))
    designs = Designs(exposure, covariates, progress.within(0, 0.3))
    among = f"given their {listed(column.name for column in covariates)}" if covariates else "going by the others"
    first_weights, overlap = exposure.weigh(designs.of_covariates, among, progress.within(0.3, 0.15))
    fit = least_squares(designs.of_outcome, data.outcome, exposure.fitted, data.weights, progress.within(0.45, 0.2))
    if fit.rows < 2 * fit.rank:
        raise NoOverlap(f"{fit.rows:,g} cases are too few for {fit.rank:,} predictors; adjust for less, or add rows.")
    total = data.cases(data.rows)
    # The contrast has the last of the outcome's predictors, after a constant of its own that is not wanted.
    contrast, target = designs.of_contrast, np.zeros(fit.design.width)
    width = contrast.width - 1
    target[-width:] = _weighted_sum(contrast, data.rows, data.weights_of(data.rows), progress.within(0.65, 0))[1:]
    effects = contrast.times(np.append(0, fit.coefficients[-width:]), data.rows, progress.within(0.65, 0))
    cases = data.weights_of(exposure.fitted)
    if first_weights.any():
        target -= _weighted_sum(fit.design, exposure.fitted, cases * first_weights, progress.within(0.65, 0.15))
    corrections, residuals, leverages = _row_figures(fit, target, exposure.fitted, progress.within(0.8, 0.2))
    weights, mean_effect = first_weights + corrections, data.mean(effects, data.rows)
    value = mean_effect + float(cases @ (first_weights * residuals)) / total
    influence = effects - mean_effect
    influence[np.searchsorted(data.rows, exposure.fitted)] += weights * residuals / np.sqrt(1 - leverages)
    error = math.sqrt(data.mean(influence**2, data.rows) / total)
    # Satterthwaite's: where a few rows carry the estimate, its error is itself uncertain.
    freedom = float((cases @ weights**2) ** 2 / (cases @ weights**4 or math.inf))
    scale = fit.response.scale
    return Estimate(scale * value, scale * error, exposure.with_sizes(overlap, weights), max(freedom, 1))


def adjusted_effect_cost(rows: int, covariates: Sequence[Column], discrete: bool) -> Cost:
    width = 10 + sum(2 * column.size or FIRST_PIECES + 1 for column in covariates)
    whole, sampled = least_squares_cost(rows, width), min(rows, SAMPLE_ROWS)
    choosing = _USUAL_FITS_TO_THE_SAMPLE * least_squares_cost(sampled, width).seconds
    if discrete:
        choosing += 2 * logit_cost(sampled, width, 2).seconds
    seconds = _PASSES * whole.seconds + choosing + (len(covariates) + 2) * _SECONDS_PER_COVARIATE
    return Cost(seconds + rows * _SECONDS_PER_ROW, whole.memory_bytes + rows * _BYTES_PER_ROW)


def _weighted_sum(design: Design, rows: Integers, weights: Floats, progress: Progress) -> Floats:
    total, done = np.zeros(design.width), 0
    for chosen, block in design.blocks(rows, progress):
        total += block @ weights[done : done + len(chosen)]
        done += len(chosen)
    return total


def _row_figures(
    fit: LeastSquares, target: Floats, rows: Integers, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """Return each row's weight, residual and leverage.

    The weights are the least under which the predictors sum to `target`. A residual is in standard deviations of the
    outcome, and its square is too small by the leverage (HC2).
    """
    inverse = np.zeros_like(fit.products)
    inverse[np.ix_(fit.kept, fit.kept)] = np.linalg.pinv(fit.products[np.ix_(fit.kept, fit.kept)], hermitian=True)
    both, blocks = np.stack([inverse @ target, fit.coefficients]), []
    for chosen, block in fit.design.blocks(rows, progress):
        weights, predicted = both @ block
        if fit.rank > _NEGLIGIBLE_LEVERAGE * fit.rows:
            leverages = np.minimum(np.einsum("ij,ij->j", inverse @ block, block), _MAX_LEVERAGE)
        else:
            leverages = np.zeros(len(chosen))
        blocks.append(np.stack([weights, fit.response.of(chosen) - predicted, leverages]))
    weights, residuals, leverages = np.concatenate(blocks, axis=1)
    return weights, residuals, leverages
