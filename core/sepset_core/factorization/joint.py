"""A distribution given as one table: which statements hold in it, and whether it is a product of smaller tables.

A zero is never treated as a small number. Positive numbers are compared as ratios, to within `tolerance`.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr

from sepset_core.arrays import Flags, Floats, starts_of
from sepset_core.graphs.cliques import Scope

_REFINEMENTS = 3


class Discrepancy(NamedTuple):
    """Where a statement fails most: the state on each axis, p(x, y | given), and p(x | given) p(y | given)."""

    states: tuple[int, ...]
    joint: float
    product: float


class Fit(NamedTuple):
    """Either a table for each scope, whose product is the distribution, or an assignment at which there is none."""

    potentials: list[Floats] | None
    states: tuple[int, ...] = ()


class Joint:
    def __init__(self, weights: Floats, tolerance: float) -> None:
        """`weights` has an axis for each variable. They are finite, not negative and not all zero."""
        self.table, self._tolerance = weights / weights.sum(), tolerance
        self.positive = bool(self.table.all())

    def discrepancy(self, x: Collection[int], y: Collection[int], given: Collection[int]) -> Discrepancy | None:
        """Return None if the axes `x` are independent of `y` given `given`."""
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
        worst = _place(np.where(failing, abs(joint - product), -1))
        return Discrepancy(worst, float(joint[worst]), float(product[worst]))

    def conditionals(self, families: Sequence[Scope]) -> list[Floats]:
        """Return the distribution of each family's last variable given the others; uniform where those never occur."""
        tables = [_in_order(_marginal(self.table, family), family) for family in families]
        totals = [table.sum(-1, keepdims=True) for table in tables]
        return [
            np.divide(table, total, out=np.full(table.shape, 1 / table.shape[-1]), where=total > 0)
            for table, total in zip(tables, totals, strict=True)
        ]

    def factorized(self, scopes: Sequence[Scope], tick: Callable[[], None]) -> Fit:
        """Look for a product over `scopes`.

        There is one exactly if each zero is a zero of some scope's marginal, and the logarithm elsewhere is a sum
        over the scopes (Geiger, Meek and Sturmfels 2006).
        """
        scopes = scopes or [()]
        allowed = [_marginal(self.table, scope) > 0 for scope in scopes]
        unexplained = self.table == 0
        for possible in allowed:
            unexplained &= possible
        if unexplained.any():
            return Fit(None, _place(unexplained))
        logs, misfit = self._canonical(scopes) if self.positive else self._least_squares(allowed, tick)
        if misfit.max() > self._tolerance:
            return Fit(None, _place(misfit))
        potentials = zip(logs, allowed, scopes, strict=True)
        return Fit([_in_order(np.exp(log) * possible, scope) for log, possible, scope in potentials])

    def _canonical(self, scopes: Sequence[Scope]) -> tuple[list[Floats], Floats]:
        """Hammersley and Clifford's potentials: each scope takes what is left with all else in its first state."""
        rest, logs = np.log(self.table), []
        for scope in scopes:
            logs.append(rest[tuple(slice(None if axis in scope else 1) for axis in range(rest.ndim))].copy())
            rest -= logs[-1]
        return logs, abs(rest)

    def _least_squares(self, allowed: Sequence[Flags], tick: Callable[[], None]) -> tuple[list[Floats], Floats]:
        support, starts = self.table > 0, starts_of([possible.size for possible in allowed])
        cells = [
            np.broadcast_to(np.arange(start, start + possible.size).reshape(possible.shape), support.shape)[support]
            for start, possible in zip(starts, allowed, strict=False)
        ]
        columns, target = np.stack(cells, axis=1).ravel(), np.log(self.table[support])
        rows = np.arange(0, len(columns) + 1, len(cells))
        design = csr_array((np.ones(len(columns)), columns, rows), shape=(len(target), starts[-1]))
        solution, misfit = np.zeros(starts[-1]), np.zeros(support.shape)
        for _ in range(_REFINEMENTS):
            solution += lsqr(design, target - design @ solution, atol=1e-12, btol=1e-12, conlim=0)[0]
            tick()
        misfit[support] = abs(target - design @ solution)
        parts = zip(np.split(solution, starts[1:-1]), allowed, strict=True)
        return [part.reshape(possible.shape) for part, possible in parts], misfit


def _marginal(table: Floats, axes: Collection[int]) -> Floats:
    # Summing one leading axis at a time keeps numpy's inner loops long.
    for axis in range(table.ndim):
        table = table if axis in axes else table.sum(axis, keepdims=True)
    return table


def _in_order(table: Floats, scope: Scope) -> Floats:
    """Drop the axes that are not in `scope`, and put the others in its order."""
    moved = np.moveaxis(table, scope, range(len(scope)))
    return np.ascontiguousarray(moved).reshape(moved.shape[: len(scope)])


def _place(values: Floats | Flags) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(values.argmax(), values.shape)))
