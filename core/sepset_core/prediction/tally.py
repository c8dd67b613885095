"""What is remembered of the rows that have been predicted, in a size that does not grow with them."""

from typing import TypedDict

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers
from sepset_core.inference.rows import check_too_large_rows
from sepset_core.prediction.scores import Counts, added_counts

MAX_NAMED_FAILURES = 100


class Tally(TypedDict):
    """Holds only numbers and arrays, so that a job can store it.

    `rows`, `impossible` and `unknown` count rows as they are stored, and `too_large` has all rows that are.
    `failed` has the first rows of those three kinds.
    `cases` is the weight of the rows that were answered, and `log_evidence` their weighted sum.
    """

    rows: int
    impossible: int
    unknown: int
    too_large: Integers
    failed: Integers
    cases: float
    log_evidence: float
    counts: dict[str, Counts]


def tally_of(rows: Integers, weights: Floats, written: Flags, log_evidence: Floats, counts: dict[str, Counts]) -> Tally:
    """Tally one block. A row that is not `written` is one whose cases are shared with another fold, which counts it."""
    answered, own = np.isfinite(log_evidence), log_evidence[written]
    return Tally(
        rows=len(own),
        impossible=int(np.isneginf(own).sum()),
        unknown=int(np.isnan(own).sum()),
        too_large=rows[written & np.isposinf(log_evidence)],
        failed=rows[written & ~answered][:MAX_NAMED_FAILURES],
        cases=float(weights[answered].sum()),
        log_evidence=float((weights[answered] * log_evidence[answered]).sum()),
        counts=counts,
    )


def added_tallies(first: Tally, second: Tally) -> Tally:
    """Raises `TooLarge` if too many rows are."""
    too_large = np.union1d(first["too_large"], second["too_large"])
    check_too_large_rows(len(too_large))
    return Tally(
        rows=first["rows"] + second["rows"],
        impossible=first["impossible"] + second["impossible"],
        unknown=first["unknown"] + second["unknown"],
        too_large=too_large,
        failed=np.union1d(first["failed"], second["failed"])[:MAX_NAMED_FAILURES],
        cases=first["cases"] + second["cases"],
        log_evidence=first["log_evidence"] + second["log_evidence"],
        counts={target: added_counts(own, second["counts"][target]) for target, own in first["counts"].items()},
    )
