"""The factors of a model, and its free parameters beside those of a full table."""

import decimal
import math
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sepset_core.factorization.formulas import Term
from sepset_core.graphs import Grid
from sepset_core.graphs.cliques import Scope, free_parameters, scopes_of
from sepset_core.models import BayesianNetwork, FactorGraph, IsingModel, Model

MAX_TERMS = 10_000
MAX_TERM_NAMES = 200_000
MAX_DIGITS = 2_000_000


class Factorization(NamedTuple):
    """`terms` are the first of the factors. `parameters` is None where states are missing or it is out of reach."""

    terms: list[Term]
    factor_count: int
    parameters: int | None


def factorization_of(model: Model, tick: Callable[[], None] = lambda: None) -> Factorization:
    if isinstance(model, IsingModel):
        scopes, count, bonds = _of_lattice(model, grid) if (grid := model.graph.grid) else _of_spins(model)
        return Factorization(_terms(model, scopes), count, bonds + len(model.variables))
    scopes, sizes = scopes_of(model, tick), model.variables.sizes.tolist()
    if 0 in sizes:
        parameters = None
    elif isinstance(model, BayesianNetwork):
        parameters = sum(
            (sizes[scope[-1]] - 1) * _product(list(map(sizes.__getitem__, scope[:-1]))) for scope in scopes
        )
    else:
        parameters = free_parameters(scopes, sizes, tick)
    return Factorization(_terms(model, scopes), len(scopes), parameters)


def joint_parameters(model: Model) -> tuple[str | None, float | None]:
    """Return the size of the full table less one as decimal text, if that is not too long, and the size's digits."""
    count = len(model.variables)
    powers = {2: count} if isinstance(model, IsingModel) else Counter(model.variables.sizes.tolist())
    if 0 in powers:
        return None, None
    digits = sum(power * math.log10(size) for size, power in powers.items())
    if digits > MAX_DIGITS:
        return None, digits
    # Unlike Python's integers, decimals of a million digits are written out in linear time.
    with decimal.localcontext(prec=int(digits) + 10, Emax=decimal.MAX_EMAX):
        return str(math.prod(decimal.Decimal(size) ** power for size, power in powers.items()) - 1), digits


def _product(sizes: list[int]) -> int:
    """Multiplying a million sizes one by one would take quadratic time."""
    return math.prod(sizes if len(sizes) < 100 else (size**power for size, power in Counter(sizes).items()))


def _terms(model: Model, scopes: list[Scope]) -> list[Term]:
    terms, names = [], 0
    for number, scope in enumerate(scopes[:MAX_TERMS]):
        if (names := names + len(scope)) > MAX_TERM_NAMES:
            break
        name = model.factor_names[model.scope_origins[number]] if isinstance(model, FactorGraph) else None
        terms.append(Term(model.variables.named(np.array(scope, np.int64)), name))
    return terms


def _of_spins(model: IsingModel) -> tuple[list[Scope], int, int]:
    """Return the first factors, the number of factors, and the number of bonds."""
    scopes = scopes_of(model)
    return scopes, len(scopes), len(model.distribution.bonds.pairs)


def _of_lattice(model: IsingModel, grid: Grid) -> tuple[list[Scope], int, int]:
    """The same, from the shape alone."""
    sites, sides = len(model.variables), [grid.shape[axis] for axis in grid.coupled]
    bonds = sum(sites // side * (side if grid.periodic and side > 2 else side - 1) for side in sides)
    if sites < MAX_TERMS or model.distribution.uniform_field is None:
        return _of_spins(model)
    first, second = grid.neighbors(np.arange(min(sites, MAX_TERMS)))
    scopes = sorted(set(zip(first[first < second].tolist(), second[first < second].tolist(), strict=True)))
    return list(scopes), bonds + sites * bool(model.distribution.uniform_field), bonds
