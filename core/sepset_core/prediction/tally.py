"""What is remembered of the rows that have been predicted, in a size that does not grow with them."""

from typing import TypedDict

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers
from sepset_core.prediction.scores import Counts, added_counts

MAX_NAMED_FAILURES = 100


class Tally(TypedDict):
    """Holds only numbers and arrays, so that a job can store it.

    `rows`, `impossible` and `unknown` count rows as they are stored, and `failed` has the first of the latter two.
    `cases` is the weight of the rows that were answered, and `log_evidence` their weighted sum.
    """

    rows: int
    impossible: int
    unknown: int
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
        failed=rows[written & ~answered][:MAX_NAMED_FAILURES],
        cases=float(weights[answered].sum()),
        log_evidence=float((weights[answered] * log_evidence[answered]).sum()),
        counts=counts,
    )


def added_tallies(first: Tally, second: Tally) -> Tally:
    return Tally(
        rows=first["rows"] + second["rows"],
        impossible=first["impossible"] + second["impossible"],
        unknown=first["unknown"] + second["unknown"],
        failed=np.union1d(first["failed"], second["failed"])[:MAX_NAMED_FAILURES],
        cases=first["cases"] + second["cases"],
        log_evidence=first["log_evidence"] + second["log_evidence"],
        counts={target: added_counts(own, second["counts"][target]) for target, own in first["counts"].items()},
    )
