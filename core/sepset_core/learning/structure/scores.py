"""The penalised likelihood of families in one sample, behind a cache."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers, starts_of
from sepset_core.costs import Cost
from sepset_core.datasets import Column
from sepset_core.learning.rows import SECONDS_PER_MERGED_ROW, SECONDS_PER_MERGED_VALUE, codes_of
from sepset_core.learning.structure import _discrete, _gaussian
from sepset_core.learning.structure._families import HALTED, LIMIT, USED, Cache, Scorer, empty_cache, family_of
from sepset_core.learning.structure.knowledge import Knowledge
from sepset_core.progress import Progress

_MOST_FAMILIES, _MOVES_PER_FAMILY = 1 << 18, 64
_SECONDS_BETWEEN_REPORTS = 0.1


class Scores:
    """ln L less `penalty` × ½ ln n for each parameter, in columns that have no gaps."""

    def __init__(
        self, columns: Sequence[Column], weights: Floats, knowledge: Knowledge, penalty: float, progress: Progress
    ) -> None:
        self.knowledge, self.sizes = knowledge, np.array([column.size for column in columns])
        self.price = penalty * math.log(max(weights.sum(), 1)) / 2
        codes = codes_of(columns, len(weights))
        counts = _discrete.counts_of(codes, self.sizes, weights)
        self.moments = _gaussian.moments_of(columns, codes, weights)
        self.candidates = knowledge.allowed
        """For each variable, those that may become its parents."""
        if len(counts.bits):
            self.candidates = _short_lists(counts, knowledge.allowed, self.price, progress)
        # A regression on all the rows that there are would fit them exactly.
        supported = _gaussian.MAX_PARENTS if self.sizes.all() else min(_gaussian.MAX_PARENTS, (len(weights) - 1) // 2)
        self.max_parents = min(knowledge.max_parents, supported)
        starts, candidates = starts_of(self.candidates.sum(axis=1)), self.candidates.nonzero()[1].astype(np.int32)
        rules = knowledge.required, self.max_parents, self.price
        self._scorer = Scorer(counts, self.moments, starts, candidates, *rules)
        families = _cached_families(len(columns))
        self._cache = empty_cache(len(columns), families, families * _MOVES_PER_FAMILY)
        seconds = family_seconds(self.sizes, len(weights), bool(len(counts.x_log_x)))
        self._batch = math.ceil(_SECONDS_BETWEEN_REPORTS / seconds)

    def of(self, child: int, parents: Flags, progress: Progress) -> float:
        """Return the score of one family, which is -inf if the data cannot support it."""
        family = self.run(lambda scorer, cache: family_of(scorer, cache, child, parents), progress.tick)
        return float(self._cache.scores[family])

    def total(self, families: Integers) -> float:
        """Return the score of the families that the latest run found."""
        return float(self._cache.scores[families].sum())

    def run(self, work: Callable[[Scorer, Cache], int | None], report: Callable[[], None]) -> int:
        """Call `work` until it ends without the cache having halted. It must be able to go on from where it stopped."""
        emptied = 0
        while True:
            cache = self._cache
            cache.status[LIMIT], cache.status[HALTED] = min(cache.status[USED] + self._batch, len(cache.keys)), 0
            result = work(self._scorer, cache)
            if not cache.status[HALTED]:
                return result or 0
            if cache.status[USED] < cache.status[LIMIT] or cache.status[USED] == len(cache.keys):
                # Work that fills the cache again and again may never get through one step in it.
                emptied += 1
                growth = 2 if emptied % 64 == 0 else 1
                self._cache = empty_cache(len(self.sizes), growth * len(cache.keys), growth * len(cache.moves))
            report()


def family_seconds(sizes: Integers, rows: int, whole_weights: bool) -> float:
    """Return roughly what it takes to score a family that is not in the cache."""
    discrete = np.count_nonzero(sizes) / len(sizes)
    counting = _discrete.family_seconds(sizes, rows, whole_weights)
    return float(discrete * counting + (1 - discrete) * _gaussian.family_seconds(sizes, rows))


def scores_cost(sizes: Integers, rows: int, whole_weights: bool) -> Cost:
    """Return the cost of making `Scores`, and the memory that it comes to hold."""
    count, discrete = len(sizes), int(np.count_nonzero(sizes))
    continuous, seconds = count - discrete, rows * (SECONDS_PER_MERGED_ROW + 3 * SECONDS_PER_MERGED_VALUE * count)
    seconds += continuous * (5e-5 + rows * (1e-8 + 3e-11 * continuous) + 1e-10 * continuous**2)
    if _discrete.is_wide(sizes, rows):
        seconds += discrete**2 / _discrete.SHORT_LIST / 8 * _discrete.family_seconds(sizes, rows, whole_weights)
    cache = _cached_families(count) * (8 * _MOVES_PER_FAMILY + 40 + count // 4)
    return Cost(seconds, cache + rows * (80 + 4 * count + 8 * continuous) + 12 * count**2 + 24 * continuous**2)


def _cached_families(variables: int) -> int:
    return min(_MOST_FAMILIES, 1 << (16 * variables**2).bit_length())


def _short_lists(counts: _discrete.Counts, allowed: Flags, price: float, progress: Progress) -> Flags:
    """Leave each discrete variable the candidates that would gain it most as its only parent."""
    discrete, length = np.flatnonzero(counts.sizes).astype(np.int32), _discrete.SHORT_LIST
    gains = np.full(allowed.shape, -np.inf)
    for first in range(0, len(discrete), length):
        for child in discrete[: first + length].tolist():
            _discrete.score_discrete(counts, child, discrete[:0], discrete[first : first + length], price, gains[child])
            progress.tick()
    gains = np.where(allowed, np.maximum(gains, gains.T), -np.inf)[discrete]
    kept = allowed.copy()
    kept[discrete[:, None], np.argsort(-gains, axis=1, kind="stable")[:, length:]] = False
    return kept
