"""An effect by adjustment.

The outcome is regressed on the exposure and the covariates, and the difference between its two predictions is averaged
over the rows. For a discrete exposure the residuals are added, each over its propensity. That is right if either the
regression or the propensities are, so it is *doubly robust* (Robins, Rotnitzky and Zhao 1994).

Either way the estimate is a weighted sum of the outcomes. Its error comes from those weights and the residuals, and
from how the effect varies between rows: the influence function. It does not assume equal variances.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sepset_core.arrays import Floats, Integers
from sepset_core.causal.effects.exposures import SAMPLE_ROWS, Arms, Doses, Exposure, standard_residuals
from sepset_core.causal.effects.observations import Estimate, Observations
from sepset_core.causal.effects.predictors import (
    CASES_PER_PREDICTOR,
    MAX_INTERACTIONS,
    Interaction,
    Variable,
    atoms_of,
    product_of,
    screened,
    with_strata,
)
from sepset_core.costs import Cost
from sepset_core.datasets import Column
from sepset_core.errors import NoOverlap, listed
from sepset_core.progress import Progress
from sepset_core.statistics.regression import (
    Design,
    LeastSquares,
    Product,
    Term,
    least_squares,
    least_squares_cost,
    logit_cost,
)

_FIRST_PIECES, _MAX_PIECES, _MAX_SPLINE_PREDICTORS = 4, 32, 160
_NEGLIGIBLE_LEVERAGE, _MAX_LEVERAGE = 1e-3, 0.99
_PASSES, _USUAL_FITS_TO_THE_SAMPLE = 4, 6
_SECONDS_PER_COVARIATE, _SECONDS_PER_ROW, _BYTES_PER_ROW = 2e-3, 2e-7, 130


def adjusted_effect(data: Observations, covariates: Sequence[Column], seed: int, progress: Progress) -> Estimate:
    """Estimate the effect, given a valid adjustment set. The seed matters only with more than `SAMPLE_ROWS` rows."""
    exposure = (Arms if data.discrete else Doses)(data, np.random.default_rng(seed))
    predictors = _Predictors(exposure, covariates, progress.within(0, 0.3))
    among = f"given their {listed(column.name for column in covariates)}" if covariates else "going by the others"
    first_weights, overlap = exposure.weigh(predictors.of_covariates, among, progress.within(0.3, 0.15))
    fit = least_squares(predictors.of_outcome, data.outcome, exposure.fitted, data.weights, progress.within(0.45, 0.2))
    if fit.rows < 2 * fit.rank:
        raise NoOverlap(f"{fit.rows:,g} cases are too few for {fit.rank:,} predictors; adjust for less, or add rows.")
    total = data.cases(data.rows)
    # The contrast has the last of the outcome's predictors, after a constant of its own that is not wanted.
    contrast, target = predictors.of_contrast, np.zeros(fit.design.width)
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
    width = 10 + sum(2 * column.size or _FIRST_PIECES + 1 for column in covariates)
    whole, sampled = least_squares_cost(rows, width), min(rows, SAMPLE_ROWS)
    choosing = _USUAL_FITS_TO_THE_SAMPLE * least_squares_cost(sampled, width).seconds
    if discrete:
        choosing += 2 * logit_cost(sampled, width, 2).seconds
    seconds = _PASSES * whole.seconds + choosing + (len(covariates) + 2) * _SECONDS_PER_COVARIATE
    return Cost(seconds + rows * _SECONDS_PER_ROW, whole.memory_bytes + rows * _BYTES_PER_ROW)


class _Difference(Term):
    """In every row, a term of the dose at the treated value less that at the control."""

    def __init__(self, term: Term, dose: Column) -> None:
        both = np.empty((term.width, 2))
        term.fill(np.arange(len(dose.values) - 2, len(dose.values)), both)
        self.width, self._values = term.width, both[:, :1] - both[:, 1:]

    def fill(self, rows: Integers, out: Floats) -> None:
        out[:] = self._values


class _Predictors:
    """The designs of the two regressions. An interaction of covariates that either one needs goes into both."""

    def __init__(self, exposure: Exposure, covariates: Sequence[Column], progress: Progress) -> None:
        data = exposure.data
        self._exposure, self._room = exposure, int(exposure.cases / CASES_PER_PREDICTOR)
        columns = [exposure.dose, *with_strata(covariates, exposure.cases)]
        dose, *self._covariates = (Variable(column, data.rows, exposure.sample) for column in columns)
        self._atoms = atoms_of([dose, *self._covariates])
        self._dose = dose.main_effect(min(round(1.5 * data.cases(data.rows) ** 0.2), self._room))
        places = range(len(self._atoms))
        others = [place for place in places if self._atoms[place].owner]
        # The effect may vary along every covariate, if there is room for that.
        straight: list[Interaction] = [(0, place) for place in others if not self._atoms[place].curved]
        self._interactions = straight if len(straight) <= self._room else []
        most = min(MAX_INTERACTIONS, self._room // 2)
        for half, (among, residuals, sample) in enumerate(
            [
                (others, self._exposure_residuals, exposure.sample),
                (places, self._outcome_residuals, exposure.fitted_sample),
            ]
        ):
            step = progress.within(half / 2, 0.5)
            self._interactions += screened(self._atoms, among, residuals, sample, data.weights_of(sample), most, step)

    @property
    def of_covariates(self) -> Design:
        return Design(self._covariate_terms([]))

    @property
    def of_outcome(self) -> Design:
        return self._outcome_design([])

    @property
    def of_contrast(self) -> Design:
        dose = self._exposure.dose
        modified = (Product(_Difference(term, dose), modifier) for term, modifier in self._modifiers([]))
        return Design([_Difference(self._dose, dose), *modified])

    def _exposure_residuals(self, more: list[Interaction]) -> Floats:
        return self._exposure.residuals(Design(self._covariate_terms(more)))

    def _outcome_residuals(self, more: list[Interaction]) -> Floats:
        data = self._exposure.data
        return standard_residuals(self._outcome_design(more), data.outcome, self._exposure.fitted_sample, data.weights)

    def _outcome_design(self, more: list[Interaction]) -> Design:
        return Design([*self._covariate_terms(more), self._dose, *(Product(*pair) for pair in self._modifiers(more))])

    def _covariate_terms(self, more: list[Interaction]) -> list[Term]:
        interactions = (each for each in self._interactions + more if self._atoms[each[0]].owner)
        return [*self._main_effects, *(product_of(self._atoms, each) for each in interactions)]

    def _modifiers(self, more: list[Interaction]) -> list[tuple[Term, Term]]:
        """Return each interaction with the dose, as its atom of the dose and the rest."""
        interactions = (each for each in self._interactions + more if not self._atoms[each[0]].owner)
        return [(self._atoms[first], product_of(self._atoms, tuple(rest))) for first, *rest in interactions]

    @cached_property
    def _main_effects(self) -> list[Term]:
        """The splines' pieces are doubled for as long as there is room, and the outcome's AIC falls."""
        data, sample = self._exposure.data, self._exposure.fitted_sample
        splines = sum(each.column.levels is None for each in self._covariates)
        most = min(_MAX_PIECES, min(self._room, _MAX_SPLINE_PREDICTORS) // splines) if splines else 1
        pieces, best, lowest = min(_FIRST_PIECES, most), list[Term](), math.inf
        while True:
            terms = [each.main_effect(pieces) for each in self._covariates]
            fit = least_squares(Design([*terms, self._dose]), data.outcome, sample, data.weights)
            if fit.rank - fit.log_likelihood >= lowest:
                return best
            best, lowest, pieces = terms, fit.rank - fit.log_likelihood, 2 * max(pieces, 1)
            if pieces > most:
                return best


def _weighted_sum(design: Design, rows: Integers, weights: Floats, progress: Progress) -> Floats:
    total, done = np.zeros(design.width), 0
    for chosen, block in design.blocks(rows, progress):
        total += block @ weights[done : done + len(chosen)]
        done += len(chosen)
    return total


def _row_figures(
    fit: LeastSquares, target: Floats, rows: Integers, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """Return three numbers for each row: the least weights under which the predictors sum to `target`, the residual
    in standard deviations of the outcome, and the leverage, by which that residual is too small (HC2)."""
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
