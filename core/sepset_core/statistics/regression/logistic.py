"""Multinomial logit, by Newton's method."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Floats, Integers
from sepset_core.costs import Cost
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.statistics.regression.design import Design, check_parameters
from sepset_core.statistics.regression.linear import least_squares_cost
from sepset_core.statistics.regression.normal_equations import NormalEquations

_MOST_PASSES, _USUAL_PASSES, _USUAL_PASSES_FROM_A_PILOT = 60, 6, 3
_SECONDS_PER_PROBABILITY = 3e-8
# Newton's method squares its error, so a step that gains less than this many nats is the last one needed.
_LAST_GAIN = 1e-4
_PILOT_ROWS = 40_000


@dataclass(frozen=True, eq=False)
class Logit:
    """The log odds of each of the classes `seen` against the first of them, as a column of `coefficients`.

    `rank` counts the predictors that add something to the earlier ones.
    """

    design: Design
    classes: int
    seen: Integers
    coefficients: Floats
    log_likelihood: float
    rank: int
    converged: bool

    @property
    def parameters(self) -> int:
        return self.rank * (len(self.seen) - 1)

    def predict(self, rows: Integers, progress: Progress = UNWATCHED) -> Floats:
        """Return the probability of each class, in any rows that have all the predictors."""
        probabilities = np.zeros((len(rows), self.classes))
        odds = self.design.times(self.coefficients, rows, progress)
        probabilities[:, self.seen] = np.exp(_log_probabilities(odds.T)).T
        return probabilities


def logit(
    design: Design,
    response: NDArray[Any],
    classes: int,
    rows: Integers,
    weights: Floats | None = None,
    ridge: float = 0.0,
    progress: Progress = UNWATCHED,
) -> Logit:
    """Regress `response`, which has a class below `classes` for each row of the dataset, on a design.

    `ridge` is the precision of a Gaussian prior on every coefficient but the constant's. Without one, classes that the
    predictors separate get probabilities near 0 and 1, and the likelihood still converges. There must be a row.
    """
    counts = np.bincount(response[rows], None if weights is None else weights[rows], classes)
    seen = np.argsort(-counts, kind="stable")[: max(1, np.count_nonzero(counts))]
    check_parameters(design.width * (len(seen) - 1))
    coefficients = np.zeros((design.width, len(seen) - 1))
    if len(seen) == 1:
        return Logit(design, classes, seen, coefficients, 0.0, 1, converged=True)
    coefficients[0] = np.log(counts[seen[1:]] / counts[seen[0]])
    places = np.zeros(classes, np.intp)
    places[seen] = np.arange(len(seen))
    likelihood = _Likelihood(design, places[response[rows]], rows, None if weights is None else weights[rows], ridge)
    if len(rows) > 4 * _PILOT_ROWS:
        coefficients = _maximize(likelihood.pilot(), coefficients, progress.within(0, 0))[0]
    return Logit(design, classes, seen, *_maximize(likelihood, coefficients, progress))


def logit_cost(rows: float, width: float, classes: float) -> Cost:
    """Return the usual cost of a fit to a design of this width."""
    passes = _USUAL_PASSES_FROM_A_PILOT + 1 if rows > 4 * _PILOT_ROWS else _USUAL_PASSES
    products, solving = least_squares_cost(rows, width), least_squares_cost(0, width * (classes - 1))
    each = products.seconds * classes * (classes - 1) / 2 + solving.seconds + _SECONDS_PER_PROBABILITY * rows * classes
    return Cost(passes * each, products.memory_bytes + solving.memory_bytes)


class _Expansion(NamedTuple):
    """The log likelihood at some coefficients, the prior's penalty there, and the derivatives of their difference."""

    log_likelihood: float
    penalty: float
    gradient: Floats
    information: Floats


@dataclass(frozen=True, eq=False)
class _Likelihood:
    """`outcomes` and `weights` have an entry for each of `rows`."""

    design: Design
    outcomes: NDArray[np.intp]
    rows: Integers
    weights: Floats | None
    ridge: float

    def pilot(self) -> "_Likelihood":
        """Return that of a sample, whose maximum is a cheap start. A prior keeps rare levels from running away."""
        chosen = np.sort(np.random.default_rng(0).choice(len(self.rows), _PILOT_ROWS, replace=False))
        weights = None if self.weights is None else self.weights[chosen] / self.weights.mean()
        return _Likelihood(self.design, self.outcomes[chosen], self.rows[chosen], weights, max(self.ridge, 0.1))

    def expand(self, coefficients: Floats, progress: Progress) -> _Expansion:
        width, others = coefficients.shape
        total, gradient, information = 0.0, np.zeros((others, width)), np.zeros((others, width, others, width))
        done = 0
        for chosen, block in self.design.blocks(self.rows, progress):
            own = slice(done, done := done + len(chosen))
            outcomes, weights = self.outcomes[own], 1.0 if self.weights is None else self.weights[own]
            logs = _log_probabilities(coefficients.T @ block)
            total += float((weights * logs[outcomes, np.arange(len(chosen))]).sum())
            chances = np.exp(logs[1:])
            gradient += (weights * ((outcomes == np.arange(1, others + 1)[:, None]) - chances)) @ block.T
            for one, other in combinations_with_replacement(range(others), 2):
                if one == other:
                    scaled = block * np.sqrt(weights * chances[one] * (1 - chances[one]))
                    information[one, :, one] += scaled @ scaled.T
                else:
                    scaled = block * np.sqrt(weights * chances[one] * chances[other])
                    information[one, :, other] -= scaled @ scaled.T
                    information[other, :, one] = information[one, :, other]
        precisions = np.tile(np.where(np.arange(width) > 0, self.ridge, 0.0), others)
        flat = coefficients.T.ravel()
        curvature = information.reshape(len(flat), len(flat)) + np.diag(precisions)
        return _Expansion(total, float(precisions @ flat**2) / 2, gradient.ravel() - precisions * flat, curvature)


def _maximize(likelihood: _Likelihood, start: Floats, progress: Progress) -> tuple[Floats, float, int, bool]:
    """Return the coefficients, their log likelihood, the design's rank, and whether the search converged."""
    best, step, height, log_likelihood, rank = start, np.zeros_like(start), -math.inf, -math.inf, 0
    for done in range(_MOST_PASSES):
        here = likelihood.expand(best + step, progress.within(1 - 0.7**done, 0.3 * 0.7**done))
        if not here.log_likelihood - here.penalty >= height:
            step /= 4
            continue
        best, height, log_likelihood = best + step, here.log_likelihood - here.penalty, here.log_likelihood
        equations = NormalEquations(here.information, here.gradient)
        # Separated rows lose their weight as the search goes on, so the rank is that of the first pass.
        rank = rank or int(equations.kept[: len(start)].sum())
        step, gain = equations.solution.reshape(start.shape[::-1]).T, float(equations.gains.sum()) / 2
        if gain < _LAST_GAIN:
            # A long step that gains so little is along a ridge, where the expansion is not to be trusted.
            return (best + step if abs(step).max() < 1 else best), log_likelihood + gain, rank, True
    return best, log_likelihood, rank, False


def _log_probabilities(odds: Floats) -> Floats:
    """From a row of log odds for each class but the first, return a row of log probabilities for every class."""
    logs = np.vstack([np.zeros(odds.shape[1]), odds])
    logs -= logs.max(axis=0)
    logs -= np.log(np.exp(logs).sum(axis=0))
    return logs
