"""Beasley's problems in x'Qx, with a symmetric Q: `n m`, and then `i j q` for each of m entries, counting from 1.

Biq Mac's files hold one problem, to be minimised. OR-Library's begin with a count of problems, to be maximised.
"""

import re

import numpy as np

from sepset_core.arrays import Floats, Integers, pair_keys
from sepset_core.formats.counted import Counted
from sepset_core.formats.quadratic import LARGEST_LABEL, as_ising, read_terms, stated_offset
from sepset_core.limits import MAX_VARIABLES, check_size
from sepset_core.models import Model

_COUNT_OF_PROBLEMS = re.compile(r"\s*+\d++[ \t]*+\n")


def read(text: str) -> Model:
    listed = re.sub("[#%].*", "", text)
    numbers, is_library = Counted(listed, 1), bool(_COUNT_OF_PROBLEMS.match(listed))
    problems = numbers.whole("the number of problems", 1, LARGEST_LABEL) if is_library else 1
    size, ends, weights = _read_problem(numbers)
    if problems == 1:
        numbers.finish("the entries that the file announces")
    sign = -1 if is_library else 1
    model = as_ising(np.arange(1, size + 1), ends, sign * weights, sign * stated_offset(text))
    if is_library:
        model.warnings += ("OR-Library's problems are to be maximised, so the energy is minus the objective.",)
    if problems > 1:
        model.warnings += (f"Only the first of {problems:,} problems is read. Upload another in a file of its own.",)
    return model


def _read_problem(numbers: Counted) -> tuple[int, Integers, Floats]:
    size = numbers.whole("the number of variables", 1, LARGEST_LABEL)
    check_size(size, MAX_VARIABLES, "spins")
    ends, weights = read_terms(numbers, numbers.whole("the number of entries", 0, LARGEST_LABEL), 1, size)
    # An entry stands for its mirror image too, unless that is listed, as the diagonal's always is.
    is_mirrored = np.isin(pair_keys(*ends.T), pair_keys(*ends.T[::-1]))
    with np.errstate(over="ignore"):
        return size, ends, np.where(is_mirrored, weights, 2 * weights)
