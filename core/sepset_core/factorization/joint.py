"""A distribution given as one table: which statements hold in it, and whether it is a product of smaller tables.

A zero is never treated as a small number. Positive numbers are compared as ratios, to within `tolerance`.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr

from sepset_core.arrays import Flags, Floats, starts_of
from sepset_core.costs import Cost
from sepset_core.errors import InvalidRequest, shown
from sepset_core.graphs.cliques import Scope
from sepset_core.progress import Progress

TOLERANCE = 1e-9
_LEAST_SQUARES_ROUNDS = 3
_SECONDS_PER_LEAST_SQUARES_TERM = 4e-7

Cell = tuple[int, ...]
"""A place in the table: a state for each axis."""


class Discrepancy(NamedTuple):
    """The cell where a statement fails most, with p(x, y | given) and p(x | given) p(y | given) there."""

    cell: Cell
    joint: float
    product: float


class Product(NamedTuple):
    """Either the axes and values of tables whose product is the distribution, or a cell that no product fits."""

    factors: Sequence[tuple[Scope, Floats]] = ()
    obstacle: Cell | None = None


class JointTable:
    """A distribution with an axis for each of `names`. The `weights` are rescaled, so counts will do.

    `states` may name those along each axis, for a graph that lists none.

    >>> coins = JointTable(["a", "b"], np.array([[3, 1], [1, 3]]))
    >>> coins.discrepancy([0], [1], []).cell
    (0, 0)
    """

    def __init__(
        self, names: Sequence[str], weights: Floats, tolerance: float = TOLERANCE, states: Sequence[Sequence[str]] = ()
    ) -> None:
        self.names, self._tolerance, self.states = names, tolerance, dict(zip(names, states, strict=False))
        self._axes = {name: axis for axis, name in enumerate(names)}
        if repeated := [name for axis, name in enumerate(names) if self._axes[name] != axis]:
            raise InvalidRequest(f"{shown(repeated[0])} occurs twice in the variables of the table.")
        if weights.ndim != len(names):
            raise InvalidRequest(f"The table has {weights.ndim} axes for {len(names)} variables; give one for each.")
        if not np.isfinite(weights).all():
            raise InvalidRequest("The table must hold finite numbers only.")
        if weights.min() < 0 or not weights.any():
            raise InvalidRequest(f"The table holds {weights.min():g}; none may be negative, and one must be above 0.")
        self.table = weights / weights.max()  # The weights themselves could add up to infinity.
        self.table /= self.table.sum()
        self.positive = bool(self.table.all())

    def axes(self, names: Iterable[str]) -> list[int]:
        """Return the axes of those variables that the table has."""
        return [self._axes[name] for name in names if name in self._axes]

    def discrepancy(self, x: Collection[int], y: Collection[int], given: Collection[int]) -> Discrepancy | None:
        """Return where the axes `x` and `y` are furthest from independent given `given`; None if nowhere."""
        both = _marginal(self.table, {*x, *y, *given})
        first, second = both.sum(tuple(y), keepdims=True), both.sum(tuple(x), keepdims=True)
        with np.errstate(divide="ignore", invalid="ignore"):
            log_given = np.log(first.sum(tuple(x), keepdims=True))
            joint, product = np.log(both) - log_given, np.log(first) + np.log(second) - 2 * log_given
            # Zero against zero is NaN, which passes; zero against any positive number is infinite, which does not.
            failing = abs(joint - product) > self._tolerance
        if not failing.any():
            return None
        joint, product = np.exp(joint), np.exp(product)
        worst = _largest_cell(np.where(failing, abs(joint - product), -1))
        return Discrepancy(worst, float(joint[worst]), float(product[worst]))

    def conditionals(self, families: Sequence[Scope]) -> Product:
        """Return the distribution of each family's last axis given the others; uniform where those never occur."""
        factors = []
        for family in families:
            table = _in_order(_marginal(self.table, family), family)
            totals, uniform = table.sum(-1, keepdims=True), np.full(table.shape, 1 / table.shape[-1])
            factors.append((family, np.divide(table, totals, out=uniform, where=totals > 0)))
        return Product(factors)

    def product_over(self, scopes: Sequence[Scope], progress: Progress) -> Product:
        """Look for tables over `scopes` whose product is this one.

        There are some exactly if each zero is a zero of some scope's marginal, and the logarithm elsewhere is a sum
        over the scopes (Geiger, Meek and Sturmfels 2006).
        """
        fitted = scopes or [()]  # With no factor, there is still the normalising constant.
        supports = [_marginal(self.table, scope) > 0 for scope in fitted]
        unexplained = self.table == 0
        for support in supports:
            unexplained &= support
        if unexplained.any():
            return Product(obstacle=_largest_cell(unexplained))
        if self.positive:
            logs, misfit = self._canonical_potentials(fitted)
        else:
            logs, misfit = self._least_squares_potentials(supports, progress)
        if misfit.max() > self._tolerance:
            return Product(obstacle=_largest_cell(misfit))
        potentials = zip(scopes, logs, supports, strict=False)
        return Product([(scope, _in_order(np.exp(log) * support, scope)) for scope, log, support in potentials])

    def _canonical_potentials(self, scopes: Sequence[Scope]) -> tuple[list[Floats], Floats]:
        """Return the logarithms of Hammersley and Clifford's potentials, and how far they miss each cell.

        Each scope in turn takes what is left of the table's logarithm, with all other variables in their first state.
        """
        rest, logs = np.log(self.table), []
        for scope in scopes:
            logs.append(rest[tuple(slice(None if axis in scope else 1) for axis in range(rest.ndim))].copy())
            rest -= logs[-1]
        return logs, abs(rest)

    def _least_squares_potentials(self, supports: Sequence[Flags], progress: Progress) -> tuple[list[Floats], Floats]:
        """Return the logarithms of the potentials that best fit the positive cells, and how far they miss each cell.

        Each entry of a potential is an unknown, and each positive cell is an equation with a term for each potential.
        """
        positive, starts = self.table > 0, starts_of([support.size for support in supports])
        unknowns = [
            np.broadcast_to(np.arange(start, start + support.size).reshape(support.shape), positive.shape)[positive]
            for start, support in zip(starts[:-1], supports, strict=True)
        ]
        columns, target = np.stack(unknowns, axis=1).ravel(), np.log(self.table[positive])
        row_starts = np.arange(0, len(columns) + 1, len(supports))
        design = csr_array((np.ones(len(columns)), columns, row_starts), shape=(len(target), starts[-1]))
        solution, misfit = np.zeros(starts[-1]), np.zeros(positive.shape)
        for _ in range(_LEAST_SQUARES_ROUNDS):
            solution += lsqr(design, target - design @ solution, atol=1e-12, btol=1e-12, conlim=0)[0]
            progress.tick()
        misfit[positive] = abs(target - design @ solution)
        logs = zip(np.split(solution, starts[1:-1]), supports, strict=True)
        return [log.reshape(support.shape) for log, support in logs], misfit


def least_squares_cost(joint: JointTable, factors: int) -> Cost:
    """Return what `product_over` costs for a table with zeros."""
    terms = factors * int(np.count_nonzero(joint.table))
    return Cost(_SECONDS_PER_LEAST_SQUARES_TERM * terms, 40 * terms)


def _marginal(table: Floats, axes: Collection[int]) -> Floats:
    """Sum out all but `axes`, leaving the others with length 1."""
    # Summing one leading axis at a time keeps numpy's inner loops long.
    for axis in range(table.ndim):
        if axis not in axes:
            table = table.sum(axis, keepdims=True)
    return table


def _in_order(table: Floats, scope: Scope) -> Floats:
    """Drop the axes that are not in `scope`, and put the others in its order."""
    moved = np.moveaxis(table, scope, range(len(scope)))
    return np.ascontiguousarray(moved).reshape(moved.shape[: len(scope)])


def _largest_cell(values: Floats | Flags) -> Cell:
    return tuple(map(int, np.unravel_index(values.argmax(), values.shape)))
