"""Whether a graph implies statements of independence: d-separation if it is directed, separation if not.

The model's selected variables are among the given of every statement.
"""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Ragged, starts_of
from sepset_core.errors import InvalidRequest, shown
from sepset_core.independence.bayes_ball import Ball, decide
from sepset_core.models import Model
from sepset_core.statement import Statement

Progress = Callable[[float], None]

_STEPS_BETWEEN_REPORTS = 20_000_000
_PROBES, _PROBE_STEPS = 48, 500_000


def are_independent(model: Model, statements: Sequence[Statement]) -> Flags:
    """Return for each statement whether the graph implies it. Each costs only the part of the graph it visits.

    Raises `UnknownVariable`, or `InvalidRequest` for a selected variable in `x` or `y`.
    """
    return verdicts(model, numbered(model, statements))


def numbered(model: Model, statements: Sequence[Statement]) -> Ragged[np.int32]:
    """Return the variables' numbers, in three rows for each statement."""
    selected = model.graph.adjacency.selected
    sides = list(chain.from_iterable(statements))
    lengths = np.fromiter(map(len, sides), np.int64, len(sides))
    rows = Ragged(starts_of(lengths), model.variables.indices(list(chain.from_iterable(sides))))
    if selected.size:
        check_unselected(model, rows.items[rows.owners % 3 < 2])
    return rows


def check_unselected(model: Model, variables: Indices) -> None:
    for variable in np.unique(variables).tolist() if model.variables.notes else ():
        if "selected" in model.variables.notes.get(variable, ()):
            name = shown(model.variables.names[variable])
            raise InvalidRequest(f"{name} is selected, so it is always given; it can stand only among the given.")


def verdicts(model: Model, rows: Ragged[np.int32], progress: Progress = lambda _: None) -> Flags:
    """Decide statements that are already `numbered`."""
    adjacency = model.graph.adjacency
    ball, found, done = Ball.on(adjacency), np.empty(len(rows) // 3, np.bool_), 0
    while done < len(found):
        done, _ = decide(adjacency, ball, rows.items, rows.starts, found, done, _STEPS_BETWEEN_REPORTS)
        progress(done / len(found))
    return found


def expected_steps(model: Model, rows: Ragged[np.int32]) -> float:
    """Return roughly how many edges deciding the statements would look at, by trying a few of them."""
    adjacency, count = model.graph.adjacency, len(rows) // 3
    if count * adjacency.steps <= _PROBE_STEPS:
        return count * adjacency.steps / 4
    chosen = evenly_spread(count, _PROBES)
    sample = rows.take((3 * chosen[:, None] + np.arange(3)).ravel())
    tried, steps = decide(
        adjacency, Ball.on(adjacency), sample.items, sample.starts, np.empty(len(chosen), bool), 0, _PROBE_STEPS
    )
    return steps * count / tried


def evenly_spread(count: int, most: int) -> Integers:
    """Return a sample of numbers below `count`, in steps of the golden ratio, so that every start of it is even too."""
    return (np.arange(1, min(count, most) + 1) * 0.6180339887 % 1 * count).astype(np.int64)
