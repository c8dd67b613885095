"""What tests of independence find, as one record of numbers for each."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Findings = NDArray[Any]
Progress = Callable[[float], None]

RECORD = np.dtype(
    [
        ("test", np.float64),  # A place in TESTS.
        ("method", np.float64),  # A Method.
        ("obstacle", np.float64),  # An Obstacle. Unless it is NONE, there is no p-value.
        ("culprit", np.float64),  # The column that is the obstacle, where one is.
        ("rows", np.float64),
        ("statistic", np.float64),
        ("df", np.float64),
        ("p_value", np.float64),
        ("least_p", np.float64),  # The smallest p-value that the test could have given on these rows.
        ("measure", np.float64),  # The correlation, or the mutual information.
        ("low", np.float64),
        ("high", np.float64),
        ("effect", np.float64),  # From 0 to 1, on the scale of a correlation.
    ]
)


TESTS = ("g", "chi-square", "correlation", "nearest-neighbors")
G, CHI_SQUARE, CORRELATION, NEAREST_NEIGHBORS = range(4)


class Method(IntEnum):
    """How a p-value was found."""

    CHI_SQUARE = 0
    HYPERGEOMETRIC = 1
    T = 2
    F = 3
    PERMUTATION = 4


class Obstacle(IntEnum):
    NONE = 0
    FEW_ROWS = 1
    CONSTANT = 2
    COLLINEAR = 3
    NO_FREEDOM = 4
    MANY_LEVELS = 5
    NOT_NUMBERS = 6
    NOT_DISCRETE = 7
    NO_POWER = 8


REASONS = {
    Obstacle.FEW_ROWS: "Only {rows:,} rows have a value in all of these columns, which is too few.",
    Obstacle.CONSTANT: "{column} is constant in the {rows:,} rows used.",
    Obstacle.COLLINEAR: "{column} is collinear with the other columns, so nothing of it is left to test.",
    Obstacle.NO_FREEDOM: "In no stratum of the given do both sides vary, so there is no degree of freedom.",
    Obstacle.MANY_LEVELS: "One side has too many levels for a contingency table.",
    Obstacle.NOT_NUMBERS: "{column} has more than two levels that are not numbers, so it has no correlation.",
    Obstacle.NOT_DISCRETE: "{column} is continuous, so it has no contingency table.",
    Obstacle.NO_POWER: "With the {rows:,} rows used, no outcome could have reached the corrected level.",
}


def blank(count: int) -> Findings:
    findings = np.full(count * RECORD.itemsize // 8, np.nan).view(RECORD)
    for name in ("method", "obstacle", "culprit", "least_p"):
        findings[name] = 0
    return findings


def information_effect(information: Any) -> Any:
    """Return the correlation of two Gaussian variables that share this much information (Linfoot 1957)."""
    return np.sqrt(-np.expm1(-2 * np.maximum(information, 0)))


def share_of(report: Progress, before: float, size: float, whole: float) -> Progress:
    """Return what reports the progress of one step of this size, as progress of the whole."""
    return lambda done: report((before + done * size) / whole)
