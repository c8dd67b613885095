"""A test of conditional independence for any columns: nearest neighbours on ranks, with local permutations.

As in Runge (2018), x is shuffled only among rows that are near in the given, which keeps its dependence on them.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations_with_replacement, islice

import numpy as np
from scipy.special import ndtri

from sepset_core.arrays import Floats, Integers
from sepset_core.datasets.dataset import Column, complete_rows
from sepset_core.progress import Progress
from sepset_core.statistics.findings import Findings, Method, Reason, blank_findings, information_effect
from sepset_core.statistics.independence_test import IndependenceTest
from sepset_core.statistics.neighbor_search import APART, NeighborSearch, Points

MIN_ROWS = 20
BLOCK_ROWS = 7
BATCH = 20
DISTANCES_BETWEEN_REPORTS = 2e9
ENOUGH_EXCEEDING = 20
"""Shuffling stops once this many shuffles have reached the observed value (Besag and Clifford 1991)."""
ROWS_PER_TERM = 10
MAX_TERMS = 100

SECONDS_PER_SEARCH_PREPARED = 5e-3
SECONDS_PER_ROW_SEARCHED, SECONDS_PER_DISTANCE = 2e-7, 1.5e-10


class NearestNeighborsTest(IndependenceTest):
    """A shuffle costs about rows^1.7, and few are needed unless the columns are dependent."""

    name = "nearest-neighbors"
    measure = "mutual-information"

    @cached_property
    def seconds(self) -> Floats:
        cases = self.rows if self.weights is None else float(self.weights.sum())
        rows, most = min(cases, self.settings.max_rows), self.settings.permutations
        # Between the shuffles that independent columns need, and all of them.
        shuffles = 10 + max(np.sqrt(most * min(most, 5.0 * ENOUGH_EXCEEDING)), most / 4)
        given = np.minimum(self.statements.lengths[:, 2], 6)
        per_row = SECONDS_PER_ROW_SEARCHED + SECONDS_PER_DISTANCE * rows * (1 + given / 2)
        seconds: Floats = SECONDS_PER_SEARCH_PREPARED + shuffles * rows * per_row
        return seconds

    def run(self, progress: Progress, threads: int) -> Findings:
        places = range(len(self.statements))
        found = progress.through(places, lambda place, step: self._run_one(place, step, threads).view(np.float64))
        return np.concatenate(found).view(blank_findings(0).dtype)

    def _run_one(self, statement: int, progress: Progress, threads: int) -> Findings:
        columns, settings, sets = self.columns, self.settings, self.statements[statement]
        findings, random = blank_findings(1), np.random.default_rng(settings.seed)
        rows = _sampled_rows([columns[place] for place in chain(*sets)], self.weights, settings.max_rows, random)
        findings["rows"], findings["method"] = len(rows), Method.PERMUTATION
        if len(rows) < MIN_ROWS:
            findings["reason"] = Reason.FEW_ROWS
            return findings
        # Continuous values are the ones to shuffle, since what the given explain of them can be taken out first.
        x, y = sorted(sets[:2], key=lambda side: (any(columns[place].levels for place in side), sorted(side)))
        neighbors = min(settings.neighbors or max(round(math.sqrt(len(rows)) / 2), 3), len(rows) - 1)
        given = _Given([columns[place] for place in sorted(sets[2])], rows, neighbors)
        points = []
        for place in (*x, *y):
            points.append(given.coordinate(columns[place], rows))
            if not given.leaves_variation(points[-1]):
                is_constant = not np.ptp(columns[place].values[rows])
                findings["reason"], findings["column"] = Reason.CONSTANT if is_constant else Reason.COLLINEAR, place
                return findings
        search = NeighborSearch(np.array(points[: len(x)]), np.array(points[len(x) :]), given.points, neighbors)
        observed = search.observed()
        shuffles = _local_permutations(given.points, settings.permutations, random)
        at_once = max(threads, min(BATCH, int(DISTANCES_BETWEEN_REPORTS / len(rows) ** 2)))
        estimates = _estimates(search, shuffles, settings.permutations, at_once, threads, progress)
        findings["p_value"], shuffled = _sequential_p(observed, estimates)
        findings["least_p"] = 1 / (settings.permutations + 1)
        findings["statistic"], findings["measure"] = observed, max(observed, 0)
        findings["effect"] = information_effect(observed - np.mean(shuffled))
        if np.ptp([observed, *shuffled]) < 1e-12 and len(shuffled) >= ENOUGH_EXCEEDING:
            findings["reason"] = Reason.NO_FREEDOM
        return findings


def _sampled_rows(
    columns: Sequence[Column], weights: Floats | None, most: int, random: np.random.Generator
) -> Integers:
    """Draw at most so many of the complete cases, and return the row of each, in order."""
    complete = complete_rows(columns)
    if weights is not None:
        ends = np.cumsum(weights if complete is None else weights * complete).round()
        return np.searchsorted(ends, _sample(int(ends[-1]), most, random), side="right")
    if complete is None:
        return _sample(len(columns[0].values), most, random)
    rows = np.flatnonzero(complete)
    return rows[_sample(len(rows), most, random)]


def _sample(count: int, most: int, random: np.random.Generator) -> Integers:
    return np.sort(random.choice(count, min(count, most), replace=False))


def _estimates(
    search: NeighborSearch, shuffles: Iterator[Integers], count: int, at_once: int, threads: int, progress: Progress
) -> Iterator[float]:
    """Yield the estimate from each shuffle. A checkpoint holds those so far, whose shuffles are drawn and skipped."""
    saved = progress.checkpoint()
    found: list[float] = [] if saved is None else saved.tolist()
    yield from found
    remaining = islice(shuffles, len(found), None)
    while batch := list(islice(remaining, at_once)):
        progress.report(len(found) / count, lambda: np.array(found))
        found.extend(search.shuffled(np.array(batch), threads).tolist())
        yield from found[-len(batch) :]


def _local_permutations(given: Points, count: int, random: np.random.Generator) -> Iterator[Integers]:
    """Yield permutations that move each row only within its block."""
    blocks = _blocks(given)
    by_block = np.argsort(blocks, kind="stable")
    for done in range(0, count, BATCH):
        shuffles = np.empty((min(BATCH, count - done), len(blocks)), np.int64)
        shuffles[:, by_block] = np.argsort(blocks + random.random(shuffles.shape))
        yield from shuffles


def _sequential_p(observed: float, estimates: Iterable[float]) -> tuple[float, list[float]]:
    """Return the p-value of a permutation test that stops early, and the estimates from shuffles that it used."""
    used, exceeding = [], 0
    for estimate in estimates:
        used.append(estimate)
        if estimate >= observed - 1e-12:
            exceeding += 1
        if exceeding == ENOUGH_EXCEEDING:
            return exceeding / len(used), used
    return (exceeding + 1) / (len(used) + 1), used


class _Given:
    """The given columns as points, and as a basis on which to regress the others within each stratum."""

    def __init__(self, columns: Sequence[Column], rows: Integers, neighbors: int) -> None:
        self._neighbors = neighbors
        continuous = [column.values[rows] for column in columns if column.levels is None]
        discrete = [column.values[rows] for column in columns if column.levels is not None]
        strata = np.unique(discrete, axis=1, return_inverse=True)[1] if discrete else np.zeros(len(rows), np.int64)
        ranks = [_ranks(values) for values in continuous]
        self.points = np.array([*ranks, *([strata * APART] if discrete else [])], np.float32).reshape(-1, len(rows))
        self._strata = np.split(np.argsort(strata, kind="stable"), np.cumsum(np.bincount(strata))[:-1])
        linear, scores = [_standardized(values) for values in continuous], [_scores(rank) for rank in ranks]
        products = (a * b for terms in (scores, linear) for a, b in combinations_with_replacement(terms, 2))
        smooth = ((rank / len(rows) - 0.5) ** power for power in (1, 2, 3, 4, 5) for rank in ranks)
        self._basis = np.array(list(islice(chain([np.ones(len(rows))], linear, scores, products, smooth), MAX_TERMS))).T

    def coordinate(self, column: Column, rows: Integers) -> Points:
        """Return a column's ranks, or those of its residuals if they depend less on the given.

        That changes no conditional information, but shuffles among near rows are then fair even if few rows are near.
        """
        values = column.values[rows]
        if column.levels is not None:
            return values.astype(np.float32) * APART
        ranks = _ranks(values)
        if not len(self.points):
            return ranks
        forms = [ranks, self._residuals(_standardized(values)), self._residuals(_scores(ranks))]
        return min(forms, key=self._dependence)

    def _residuals(self, values: Floats) -> Points:
        for stratum in self._strata:
            if (terms := len(stratum) // ROWS_PER_TERM) > 1:
                basis = self._basis[stratum, :terms]
                values[stratum] -= basis @ np.linalg.lstsq(basis, values[stratum])[0]
            else:
                values[stratum] -= values[stratum].mean()
        return _ranks(values.round(10))

    def _dependence(self, coordinate: Points) -> float:
        if not self.leaves_variation(coordinate):
            return -np.inf
        return NeighborSearch(coordinate[None], self.points, self.points[:0], self._neighbors).observed()

    def leaves_variation(self, coordinate: Points) -> bool:
        return any(np.ptp(coordinate[stratum]) for stratum in self._strata)


def _standardized(values: Floats) -> Floats:
    values = values / 2 - values[0] / 2
    values /= abs(values).max() or 1
    standardized: Floats = (values - values.mean()) / (values.std() or 1)
    return standardized


def _scores(ranks: Points) -> Floats:
    """Return the Gaussian values that have these ranks."""
    scores: Floats = ndtri((ranks.astype(np.float64) + 0.5) / len(ranks))
    return scores


def _ranks(values: Floats) -> Points:
    _, groups, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Points = (np.cumsum(counts) - (counts + 1) / 2).astype(np.float32)[groups]
    return ranks


def _blocks(given: Points) -> Integers:
    """Number small groups of rows that are near in the given, by halving along the widest coordinate."""
    blocks, waiting = np.zeros(given.shape[1], np.int64), [np.arange(given.shape[1])]
    if not len(given):
        return blocks
    for number, rows in enumerate(waiting):
        points = given[:, rows]
        spreads = np.ptp(points, axis=1)
        is_one_stratum = spreads.max() <= APART - 1
        if not spreads.any() or (is_one_stratum and len(rows) <= BLOCK_ROWS):
            blocks[rows] = number
            continue
        widest = points[spreads.argmax()]
        middle = np.partition(widest, len(rows) // 2)[len(rows) // 2]
        is_low = widest < middle if middle > widest.min() else widest <= middle
        waiting += [rows[is_low], rows[~is_low]]
    return blocks
