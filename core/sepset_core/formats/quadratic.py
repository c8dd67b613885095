"""Quadratic objectives, as lists of terms `i j weight`, made into Ising models whose energy is the objective."""

import re

import numpy as np

from sepset_core.arrays import Floats, Integers
from sepset_core.formats.counted import Counted
from sepset_core.formats.scanner import NUMBER, malformed
from sepset_core.limits import MAX_EDGES, MAX_VARIABLES, check_size
from sepset_core.models import Model, build_model

LARGEST_LABEL = 2**53 - 1
_OFFSET = re.compile(rf"^[ \t]*[c#][ \t]*offset[ \t]*[:=][ \t]*({NUMBER})[ \t]*$", re.MULTILINE | re.IGNORECASE)


def stated_offset(text: str) -> float:
    """Return the constant that a comment such as `# offset = 2.5` adds to the objective."""
    found = _OFFSET.search(text)
    return float(found[1]) if found else 0.0


def read_terms(numbers: Counted, count: int, first: int, last: int) -> tuple[Integers, Floats]:
    """Return the two variables, numbered from `first` to `last`, and the weight of each of `count` terms."""
    check_size(count, MAX_EDGES + MAX_VARIABLES, "terms")
    start, rows = numbers.at, numbers.block(f"the {count:,} terms, each as 'i j weight',", 3 * count).reshape(-1, 3)
    ends, weights = rows[:, :2], rows[:, 2]
    for wrong, problem in (
        (
            ((ends < first) | (ends > last) | (ends != np.floor(ends))).any(axis=1),
            f"needs variables from {first} to {last:,}",
        ),
        (~np.isfinite(weights), "needs a finite weight"),
    ):
        if wrong.any():
            row = int(wrong.argmax())
            raise numbers.fault(f"the term '{' '.join(f'{n:.15g}' for n in rows[row])}' {problem}", start + 3 * row)
    return ends.astype(np.int64), weights


def as_ising(labels: Integers, ends: Integers, weights: Floats, offset: float, binary: bool = True) -> Model:
    """Return the model whose energy is `offset` + Σ weight · vᵢvⱼ, where a term with i = j is weight · vᵢ.

    If `binary`, v is 0 or 1 and the spin is 2v − 1; otherwise v is the spin. `labels` ascend, and name the spins.
    """
    if not len(labels):
        raise malformed(1, "there are no variables")
    check_size(len(labels), MAX_VARIABLES, "spins")
    spins, is_linear = labels.searchsorted(ends), ends[:, 0] == ends[:, 1]
    pairs, couplings = spins[~is_linear], weights[~is_linear]
    fields = np.bincount(spins[is_linear, 0], weights[is_linear], len(labels)).astype(np.float64)
    if binary:
        with np.errstate(over="ignore", invalid="ignore"):
            couplings, fields = couplings / 4, fields / 2
            offset += couplings.sum() + fields.sum()
            fields += np.bincount(pairs.ravel(), couplings.repeat(2), len(labels))
    names = list(map(str, labels.tolist()))
    firsts, seconds = ([names[spin] for spin in column] for column in pairs.T.tolist())
    return build_model(
        {
            "kind": "ising",
            "convention": "energy",
            "variables": names,
            "couplings": list(zip(firsts, seconds, couplings.tolist(), strict=True)),
            "fields": dict(zip(names, fields.tolist(), strict=True)),
            "offset": float(offset),
        }
    )
