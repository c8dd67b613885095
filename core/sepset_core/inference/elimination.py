"""Variable elimination for rows that each observe other variables, and most of them.

A junction tree that such rows share must leave every variable free that any of them lacks. But one row's observed
variables cut the model into small components of unobserved ones, which are independent of each other. So each
component is summed out on its own, in an order that is chosen on the spot, with no plan (Koller and Friedman 2009,
*Probabilistic Graphical Models*, ch. 9). A row takes one pass over the factors' scopes, and time exponential in the
width of its components.
"""

import math
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, grouped
from sepset_core.costs import Cost
from sepset_core.inference._elimination import MAX_MEMBERS, MEMBER, TABLE, TALLY, TINY, Layout, Workspace, solve_rows
from sepset_core.kernels.compiler import nonallocating
from sepset_core.models import Factors, Model, require_dag, require_tables
from sepset_core.progress import UNWATCHED, Progress

_SECONDS_PER_STEP = 1e-9
_SECONDS_PER_AXIS, _BYTES_PER_AXIS = 1e-7, 60
_ROOM = 1 << 21


class Eliminated(NamedTuple):
    """For each row: ln of its total weight, each target's posterior in turn, and the modelled seconds that it took.

    The log weight is -inf if the row is impossible, and NaN if it was declined. Its posteriors then mean nothing.
    """

    log_weights: Floats
    probabilities: Floats
    seconds: Floats


class Elimination:
    """Gives the posteriors of `targets`, which no row may observe. One thread at a time may call it."""

    def __init__(self, model: Model, targets: Indices) -> None:
        scopes, sizes, conditional = model.factors.scopes, model.variables.sizes, require_tables(model).conditional
        values, self._log_scale = (model.factors.values.items, 0.0) if conditional else _at_most_one(model.factors)
        order = require_dag(model).order[::-1] if conditional else np.arange(len(scopes))
        by_variable = grouped(scopes.items, scopes.owners, len(sizes))
        strides, wanted = np.empty(len(scopes.items), np.int64), np.full(len(sizes), not conditional)
        _list_strides(scopes.starts, sizes[scopes.items], strides)
        wanted[targets] = True
        self._layout = Layout(
            scope_starts=scopes.starts,
            scopes=scopes.items,
            strides=strides,
            value_starts=model.factors.values.starts,
            values=values,
            factor_starts=by_variable.starts,
            factors=by_variable.items,
            sizes=sizes,
            order=order.astype(np.int32),
            conditional=conditional,
            wanted=wanted,
            targets=targets,
        )
        self._work = Workspace(
            needed=np.empty(len(sizes), np.bool_),
            origins=np.empty(len(scopes), np.int64),
            places=np.empty(len(sizes), np.int64),
            found=np.zeros(len(sizes), np.int64),
            taken=np.zeros(len(scopes), np.int64),
            members=np.zeros(MAX_MEMBERS, MEMBER),
            tables=np.zeros(len(scopes) + 1, TABLE),
            tally=np.zeros(1, TALLY),
            numbers=np.empty(_ROOM),
            offsets=np.empty(_ROOM, np.int64),
        )

    @property
    def cost(self) -> Cost:
        """What it takes before the first row."""
        axes = len(self._layout.scopes)
        return Cost(_SECONDS_PER_AXIS * axes, _BYTES_PER_AXIS * axes + 16 * _ROOM + self._layout.values.nbytes)

    def run(self, states: Indices, row_seconds: float, progress: Progress = UNWATCHED) -> Eliminated:
        """Answer each row of `states`, which has a state for every variable, or a negative number for a gap.

        A row is declined if it would take more than `row_seconds`, if it has a component of more than 63 variables, or
        if its numbers leave the range of doubles.
        """
        layout, count, done = self._layout, len(states), 0
        assert states.shape[1] == len(layout.sizes) and (states.max(axis=0, initial=-1) < layout.sizes).all()
        assert (states[:, layout.targets] < 0).all()
        self._work.tally["budget"], self._work.tally["room"] = row_seconds / _SECONDS_PER_STEP, _ROOM
        states = np.ascontiguousarray(states, np.int32)
        log_weights, steps = np.empty(count), np.empty(count)
        answers = np.empty((count, layout.sizes[layout.targets].sum()))
        while done < count:
            done += solve_rows(layout, self._work, states[done:], log_weights[done:], answers[done:], steps[done:])
            progress.report(done / count)
        return Eliminated(log_weights + self._log_scale, answers, steps * _SECONDS_PER_STEP)


def _at_most_one(factors: Factors) -> tuple[Floats, float]:
    """Return the factors' entries, each over the largest of its table, and ln of the product of those."""
    if not len(factors.scopes):
        return factors.values.items, 0.0
    with np.errstate(divide="ignore"):
        logs = factors.values.items if factors.in_logs else np.log(factors.values.items)
    peaks = np.nan_to_num(np.maximum.reduceat(logs, factors.values.starts[:-1]), neginf=0.0)
    logs = logs - np.repeat(peaks, factors.values.lengths)
    # An entry held at this floor is no zero, and has its row declined.
    return np.where(logs > -np.inf, np.exp(np.maximum(logs, math.log(TINY) - 40)), 0.0), float(peaks.sum())


@nonallocating
def _list_strides(scope_starts: Integers, sizes: Integers, strides: Integers) -> None:
    for factor in range(len(scope_starts) - 1):
        stride = 1
        for axis in range(scope_starts[factor + 1] - 1, scope_starts[factor] - 1, -1):
            strides[axis] = stride
            stride *= sizes[axis]
