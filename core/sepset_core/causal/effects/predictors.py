"""Predictors that assume no shape: splines and dummies, and those products of them that the data call for."""

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce

import numpy as np

from sepset_core.arrays import Floats, Integers
from sepset_core.datasets import Column
from sepset_core.progress import Progress
from sepset_core.statistics.regression import Design, Dummies, Linear, Product, Spline, Term

CASES_PER_PREDICTOR = 10
MAX_INTERACTIONS = 60
"""For each of the two regressions."""
SCREENING_ROUNDS = 5

_MAX_STRATA = 64
_MAX_ATOMS = 150
_INTERACTIONS_PER_ROUND = 20
# Squares and cubes are of values within so many standard deviations, lest a few rows decide their coefficients.
_CLIP = 2.5

Interaction = tuple[int, ...]
"""The ascending places of the atoms that are multiplied."""


class Atom(Term):
    """One centred predictor of one variable, from which interactions are made. It is `curved` if it is a power."""

    width = 1

    def __init__(
        self, owner: int, values: Callable[[Integers], Floats], sample: Integers, curved: bool = False
    ) -> None:
        self.owner, self.curved, self._values = owner, curved, values
        own = values(sample)
        self._center, self._scale = float(own.mean()), float(own.std()) or 1.0

    def fill(self, rows: Integers, out: Floats) -> None:
        out[0] = (self._values(rows) - self._center) / self._scale


class Variable:
    """A column as a regression sees it. Knots and scales are taken from a `sample` of its `rows`."""

    def __init__(self, column: Column, rows: Integers, sample: Integers) -> None:
        self.column, self._rows, self._sample = column, rows, sample
        if column.levels is None:
            # Knots go at quantiles of the distinct values, or a value that most rows share would take them all.
            own = column.values[rows]
            candidates = np.concatenate([sample, rows[[own.argmin(), own.argmax()]]])
            self._distinct = candidates[np.unique(column.values[candidates], return_index=True)[1]]

    def main_effect(self, pieces: int) -> Term:
        if self.column.levels is not None:
            return Dummies(self.column, self._rows)
        last = len(self._distinct) - 1
        pieces = max(1, min(pieces, last))
        # Even quantiles would leave each long tail to one piece, whose misfit is a bias. Chebyshev's crowd the ends.
        quantiles = (1 - np.cos(np.linspace(0, np.pi, pieces + 1))) / 2
        knots = np.unique(np.round(quantiles * last).astype(np.int64)) if pieces < last else np.arange(last + 1)
        return Spline(self.column.values, self._distinct[knots], max(1, len(knots) - 1))

    def atoms(self, owner: int) -> list[Atom]:
        values, sample = self.column.values, self._sample
        if self.column.levels is not None:
            counts = np.bincount(values[sample])
            levels = np.argsort(-counts, kind="stable")[1 : min(np.count_nonzero(counts), _MAX_STRATA)]
            return [Atom(owner, partial(_indicator, values, level), sample) for level in levels.tolist()]
        line = Linear(values, sample)
        powers = range(2, min(4, len(self._distinct)))
        return [Atom(owner, line.of, sample), *(Atom(owner, partial(_power, line, n), sample, True) for n in powers)]


def with_strata(columns: Sequence[Column], cases: float) -> list[Column]:
    """Join the discrete columns into one if their combinations are few, so that no interaction of theirs is missed."""
    discrete = [column for column in columns if column.levels is not None]
    count = math.prod(column.size for column in discrete)
    if len(discrete) < 2 or count > min(_MAX_STRATA, cases / CASES_PER_PREDICTOR):
        return list(columns)
    codes = reduce(lambda codes, column: codes * column.size + column.values, discrete, np.zeros(1, np.int64))
    return [Column("strata", codes, ("",) * count), *(column for column in columns if column.levels is None)]


def atoms_of(variables: Sequence[Variable]) -> list[Atom]:
    """Return the variables' atoms in turn. If there are too many, the powers are the first to go."""
    atoms = [atom for owner, variable in enumerate(variables) for atom in variable.atoms(owner)]
    kept = set(sorted(atoms, key=lambda atom: atom.curved and atom.owner > 0)[:_MAX_ATOMS])
    return [atom for atom in atoms if atom in kept]


def product_of(atoms: Sequence[Atom], interaction: Interaction) -> Term:
    factors: list[Term] = [atoms[place] for place in interaction]
    return reduce(Product, factors)


def screened(
    atoms: Sequence[Atom],
    places: Sequence[int],
    residuals: Callable[[list[Interaction]], Floats],
    sample: Integers,
    weights: Floats,
    most: int,
    progress: Progress,
) -> list[Interaction]:
    """Return up to `most` products of the atoms at `places` that a regression on `sample` lacks.

    `residuals` fits the regression with some interactions added. In each round, every product of an atom with an atom
    or an earlier choice gets a score test, and the best for each set of variables is taken if it beats Bonferroni's
    bound. So interactions of three or more grow from those of two.
    """
    chosen: list[Interaction] = []
    if most < 1 or len({atoms[place].owner for place in places}) < 2:
        return chosen
    for done in range(SCREENING_ROUNDS):
        progress.report(done / SCREENING_ROUNDS)
        lefts = [*((place,) for place in places), *chosen]
        scores = _scores([product_of(atoms, left) for left in lefts], len(places), residuals(chosen), sample, weights)
        found: dict[frozenset[int], Interaction] = {}
        passing = np.argwhere(scores > 2 * math.log(scores.size) + 4)
        for left, right in passing[np.argsort(-scores[tuple(passing.T)], kind="stable")].tolist():
            interaction = tuple(sorted([*lefts[left], places[right]]))
            owners = frozenset(atoms[place].owner for place in interaction)
            if len(owners) == len(interaction) and interaction not in chosen:
                found.setdefault(owners, interaction)
        chosen += list(found.values())[: min(_INTERACTIONS_PER_ROUND, most - len(chosen))]
        if not found or len(chosen) == most:
            break
    return chosen


def _scores(terms: Sequence[Term], rights: int, residuals: Floats, sample: Integers, weights: Floats) -> Floats:
    """Return the chi-square of each of `terms` times each of the first `rights`. It allows for unequal variances."""
    sums, variances = np.zeros((2, len(terms), rights))
    done = 0
    for rows, block in Design(terms).blocks(sample):
        own, values = slice(done, done + len(rows)), block[1:]
        sums += values * (weights[own] * residuals[own]) @ values[:rights].T
        values *= values
        variances += values * (weights[own] * residuals[own] ** 2) @ values[:rights].T
        done += len(rows)
    return np.divide(sums**2, variances, out=np.zeros_like(sums), where=variances > 0)


def _indicator(codes: Integers, level: int, rows: Integers) -> Floats:
    return np.asarray(codes[rows] == level, np.float64)


def _power(line: Linear, exponent: int, rows: Integers) -> Floats:
    """Hermite's polynomial, which has little in common with the lower powers."""
    values = np.clip(line.of(rows), -_CLIP, _CLIP)
    return values * values - 1 if exponent == 2 else values * (values * values - 3)
