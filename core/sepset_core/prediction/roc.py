"""The ROC curve of one state and the area under it, from any number of rows in bounded memory.

Rows with equal odds are counted together. When there are too many different odds, their last binary digits are dropped,
and rows that then agree count as tied. How many are dropped depends on all the rows, and not on their order.
"""

from typing import NamedTuple, TypedDict

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers

CURVE_POINTS = 100
# Odds that differ only past nine decimal digits differ by rounding.
_NOISY_BITS = 20


class Ranking(TypedDict):
    """The weight of the rows that are in the state and that are not, for each of the ascending `odds`.

    Those are a double's bits, without the last `dropped` ones.
    """

    odds: Integers
    dropped: int
    positives: Floats
    negatives: Floats


class Roc(NamedTuple):
    """The rates if a row is called positive when its probability is at least each of the descending `thresholds`."""

    area: float
    thresholds: Floats
    false_positive_rates: Floats
    true_positive_rates: Floats


def ranking_of(probabilities: Floats, is_positive: Flags, weights: Floats, most: int) -> Ranking:
    """Rank some rows, with at most `most` different odds."""
    with np.errstate(divide="ignore"):
        bits = (probabilities / (1 - probabilities)).view(np.int64)
    odds = (bits + (1 << _NOISY_BITS - 1)) >> _NOISY_BITS
    return _counted(odds, _NOISY_BITS, weights * is_positive, weights * ~is_positive, most)


def merged_rankings(first: Ranking, second: Ranking, most: int) -> Ranking:
    dropped = max(first["dropped"], second["dropped"])
    odds = np.concatenate([each["odds"] >> dropped - each["dropped"] for each in (first, second)])
    positives = np.concatenate([first["positives"], second["positives"]])
    return _counted(odds, dropped, positives, np.concatenate([first["negatives"], second["negatives"]]), most)


def roc_of(ranking: Ranking) -> Roc | None:
    """Return the curve, thinned to about `CURVE_POINTS`, with its whole area; None if either kind of row is lacking.

    >>> roc_of(ranking_of(np.array([0.1, 0.4, 0.35, 0.8]), np.array([0, 0, 1, 1], bool), np.ones(4), 100)).area
    0.75
    """
    true, false = (
        np.cumulative_sum(each[::-1], include_initial=True) for each in (ranking["positives"], ranking["negatives"])
    )
    if not true[-1] or not false[-1]:
        return None
    true, false = true / true[-1], false / false[-1]
    odds = (ranking["odds"][::-1] << ranking["dropped"]).view(np.float64)
    with np.errstate(divide="ignore", over="ignore"):
        thresholds = 1 / (1 + 1 / odds)
    # Keep the points on both sides of each mark along the curve, so that a long step keeps its corners.
    after = np.searchsorted(true + false, np.linspace(0, 2, CURVE_POINTS // 2 + 1)[1:])
    kept = np.arange(1, len(true)) if len(odds) <= CURVE_POINTS else np.setdiff1d(np.union1d(after - 1, after), [0])
    return Roc(float(np.trapezoid(true, false)), thresholds[kept - 1], false[kept], true[kept])


def _counted(odds: Integers, dropped: int, positives: Floats, negatives: Floats, most: int) -> Ranking:
    order = np.argsort(odds)
    odds = odds[order]
    while len(starts := np.flatnonzero(np.diff(odds, prepend=-1))) > most:
        odds >>= 1
        dropped += 1
    positives, negatives = (np.add.reduceat(each[order], starts) for each in (positives, negatives))
    return Ranking(odds=odds[starts], dropped=dropped, positives=positives, negatives=negatives)
