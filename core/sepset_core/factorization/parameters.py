"""Counting the free parameters of distributions. `sizes` has each variable's count of states; 0 if continuous."""

import decimal
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sepset_core.graphs.cliques import Scope
from sepset_core.progress import Progress

MAX_DIGITS = 2_000_000
_SPARE_COUNTING_STEPS = 5_000_000


class JointSize(NamedTuple):
    """The size of the one table over all variables, in which a cell has a Gaussian over any continuous ones."""

    digits: float
    """The logarithm of how many numbers it holds, to base 10."""
    parameters: str | None
    """One less than that number, as decimal text; None past `MAX_DIGITS`."""


def joint_size(variables_by_size: Mapping[int, int]) -> JointSize:
    """Measure the joint table, given how many variables have each number of states.

    >>> joint_size({2: 3, 5: 1}).parameters
    '39'
    >>> joint_size({2: 1, 0: 2}).parameters  # A probability, and twice two means, two variances and a covariance.
    '11'
    """
    variables_by_size = Counter(variables_by_size)
    if continuous := variables_by_size.pop(0, 0):
        variables_by_size[1 + continuous * (continuous + 3) // 2] += 1
    digits = sum(count * math.log10(size) for size, count in variables_by_size.items())
    if digits > MAX_DIGITS:
        return JointSize(digits, None)
    # Unlike Python's integers, decimals of a million digits are written out in linear time.
    with decimal.localcontext(prec=int(digits) + 10, Emax=decimal.MAX_EMAX):
        cells = math.prod(decimal.Decimal(size) ** count for size, count in variables_by_size.items())
        return JointSize(digits, str(cells - 1))


def conditional_parameters(families: Sequence[Scope], sizes: Sequence[int]) -> int:
    """Return the free numbers in a conditional table for each family: all but one in every row.

    A continuous variable's row has an intercept, a variance, and a coefficient for each continuous parent.
    """
    total = 0
    for family in families:
        discrete = [sizes[parent] for parent in family[:-1] if sizes[parent]]
        in_a_row = sizes[family[-1]] - 1 if sizes[family[-1]] else len(family) - len(discrete) + 1
        total += in_a_row * _product(discrete)
    return total


def log_linear_parameters(scopes: Sequence[Scope], sizes: Sequence[int], progress: Progress) -> int | None:
    """Return the dimension of the distributions that are a product over `scopes`; None if they are too tangled.

    Each non-empty set of variables within some scope is an interaction. It adds the product of its variables' sizes
    less one, once, however many scopes hold it (Lauritzen 1996, section 4.3).

    A scope has exponentially many subsets, so they are counted without being listed. Variables that all scopes share
    multiply the count by their sizes. The other sets are grouped by their first variable, and each group is the same
    problem again, on what follows that variable in the scopes that hold it. Work that is far beyond linear is given up.
    """
    total = -1  # The empty set is counted below, and is the normalising constant.
    steps_left = _SPARE_COUNTING_STEPS + 20 * sum(map(len, scopes))
    waiting = [(1, {tuple(sorted(scope)) for scope in scopes} or {()})]
    while waiting:
        weight, group = waiting.pop()
        shared = set(next(iter(group))).intersection(*group)
        weight *= math.prod(sizes[variable] for variable in shared)
        total += weight
        tails_after: defaultdict[int, set[Scope]] = defaultdict(set)
        for scope in group:
            rest = tuple(variable for variable in scope if variable not in shared) if shared else scope
            steps_left -= len(scope) + len(rest) ** 2 // 16
            for place, variable in enumerate(rest, 1):
                tails_after[variable].add(rest[place:])
        for variable, tails in tails_after.items():
            tails.discard(())
            if len(tails) > 1:
                waiting.append((weight * (sizes[variable] - 1), tails))
            else:
                total += weight * (sizes[variable] - 1) * math.prod(map(sizes.__getitem__, next(iter(tails), ())))
        if steps_left < 0:
            return None
        progress.tick()
    return total


def _product(sizes: list[int]) -> int:
    if len(sizes) < 100:
        return math.prod(sizes)
    # Multiplying a million sizes one by one would take quadratic time.
    return math.prod(size**count for size, count in Counter(sizes).items())
