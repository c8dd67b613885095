"""A model's tables as kernels take them."""

from typing import NamedTuple

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.models import Factors


class FlatFactors(NamedTuple):
    """The arrays of `Factors`: a row of `scopes` and a row of `values` for each factor."""

    scope_starts: Integers
    scopes: Indices
    value_starts: Integers
    values: Floats


def flat_factors(factors: Factors) -> FlatFactors:
    return FlatFactors(factors.scopes.starts, factors.scopes.items, factors.values.starts, factors.values.items)
