"""What tests of independence find, as one record of numbers for each."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sepset_core.costs import Cost
from sepset_core.datasets.dataset import Column
from sepset_core.errors import shown

Findings = NDArray[Any]
"""An array of `RECORD`. Every field is a double, so the array can be stored as plain numbers."""

SECONDS_PER_LISTED_FINDING = 2.5e-6
BYTES_PER_LISTED_FINDING = 1_500

RECORD = np.dtype(
    [
        ("test", np.float64),  # A place in `choice.TESTS`.
        ("method", np.float64),  # A Method.
        ("reason", np.float64),  # Why there is no p-value: a Reason.
        ("column", np.float64),  # The column at fault, if the reason names one.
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


class Method(IntEnum):
    """How a p-value was found."""

    CHI_SQUARE = 0
    HYPERGEOMETRIC = 1
    T = 2
    F = 3
    PERMUTATION = 4


class Reason(IntEnum):
    """Why a statement could not be tested."""

    NONE = 0
    FEW_ROWS = 1
    CONSTANT = 2
    COLLINEAR = 3
    NO_FREEDOM = 4
    MANY_LEVELS = 5
    NOT_NUMBERS = 6
    NOT_DISCRETE = 7
    NO_POWER = 8
    MANY_PARAMETERS = 9


_EXPLANATIONS = {
    Reason.FEW_ROWS: "Only {rows:,} rows have a value in all of these columns, which is too few.",
    Reason.CONSTANT: "{column} is constant in the {rows:,} rows used.",
    Reason.COLLINEAR: "{column} is collinear with the other columns, so nothing of it is left to test.",
    Reason.NO_FREEDOM: "In no stratum of the given do both sides vary, so there is no degree of freedom.",
    Reason.MANY_LEVELS: "One side has too many levels for a contingency table.",
    Reason.NOT_NUMBERS: "{column} has more than two levels that are not numbers, so it has no correlation.",
    Reason.NOT_DISCRETE: "{column} is continuous, so it has no contingency table.",
    Reason.MANY_PARAMETERS: "The columns have too many levels for a regression.",
    Reason.NO_POWER: "With the {rows:,} rows used, no outcome could have reached the corrected level.",
}


def explained(finding: Any, columns: Sequence[Column]) -> str:
    """Say in a sentence why a finding has no p-value."""
    return explanation(finding["reason"], columns[int(finding["column"])], round(finding["rows"]))


def explanation(reason: Reason, column: Column, rows: int = 0) -> str:
    return _EXPLANATIONS[reason].format(column=shown(column.name), rows=rows)


def blank_findings(count: int) -> Findings:
    """Return findings for a test to fill in: testable, and with NaN for every figure."""
    findings = np.full(count * RECORD.itemsize // 8, np.nan).view(RECORD)
    for name in ("method", "reason", "column", "least_p"):
        findings[name] = 0
    return findings


def information_effect(information: Any) -> Any:
    """Return the correlation of two Gaussian variables that share this much information (Linfoot 1957)."""
    return np.sqrt(-np.expm1(-2 * np.maximum(information, 0)))


def listing_cost(findings: float) -> Cost:
    """Return the cost of writing findings out one by one, with their variables' names."""
    return Cost(SECONDS_PER_LISTED_FINDING * findings, int(BYTES_PER_LISTED_FINDING * findings))
