"""What the numbers in the tables say about a model's shape: states that cannot occur, and axes that change nothing."""

import numpy as np

from sepset_core.arrays import Flags, Floats, Indices, Integers, Ragged
from sepset_core.kernels.compiler import kernel
from sepset_core.models import Factors

# Stopping early only leaves some impossible states in, which costs time and changes no answer.
MAX_PASSES = 30


def drop_impossible_states(factors: Factors, needed: Flags, possible: Ragged[np.bool_], exempt: Flags) -> None:
    """Clear each state that some table gives no weight, whatever possible states its other variables take.

    This is generalized arc consistency. `exempt` variables keep their states, and every variable keeps its last one.
    """
    if factors.in_logs:
        return
    scopes, values = factors.scopes, factors.values
    sparse = np.flatnonzero(needed & (np.minimum.reduceat(values.items, values.starts[:-1]) == 0))
    supported, digits = np.zeros_like(possible.items), np.zeros(len(exempt), np.int64)
    changed = np.ones(len(exempt), np.bool_)
    for turn in range(MAX_PASSES):
        order = sparse[:: -1 if turn % 2 else 1].copy()
        stale, changed = changed, np.zeros_like(changed)
        tables = (scopes.starts, scopes.items, values.starts, values.items)
        _revise(order, *tables, possible.starts, possible.items, exempt, supported, digits, stale, changed)
        if not changed.any():
            return


def find_idle_axes(factors: Factors, needed: Flags, possible: Ragged[np.bool_]) -> Flags:
    """Flag each place in a scope along which the table is constant, as far as the possible states go."""
    scopes, values = factors.scopes, factors.values
    idle = np.zeros(len(scopes.items), np.bool_)
    _find_idle(needed, scopes.starts, scopes.items, values.starts, values.items, possible.starts, possible.items, idle)
    return idle


@kernel
def _revise(
    order: Integers,
    scope_starts: Integers,
    scopes: Indices,
    value_starts: Integers,
    values: Floats,
    first_states: Integers,
    possible: Flags,
    exempt: Flags,
    supported: Flags,
    digits: Integers,
    stale: Flags,
    changed: Flags,
) -> None:
    for turn in range(len(order)):
        factor = order[turn]
        begin, end = scope_starts[factor], scope_starts[factor + 1]
        due = False
        for at in range(begin, end):
            due |= stale[scopes[at]] or changed[scopes[at]]
            digits[scopes[at]] = first_states[scopes[at]]
        if not due:
            continue
        for entry in range(value_starts[factor], value_starts[factor + 1]):
            if values[entry] != 0:
                at = begin
                while at < end and possible[digits[scopes[at]]]:
                    at += 1
                if at == end:
                    for at in range(begin, end):
                        supported[digits[scopes[at]]] = True
            for at in range(end - 1, begin - 1, -1):
                digits[scopes[at]] += 1
                if digits[scopes[at]] < first_states[scopes[at] + 1]:
                    break
                digits[scopes[at]] = first_states[scopes[at]]
        for at in range(begin, end):
            variable, left = scopes[at], 0
            for state in range(first_states[variable], first_states[variable + 1]):
                left += possible[state]
            for state in range(first_states[variable], first_states[variable + 1]):
                if possible[state] and not supported[state] and left > 1 and not exempt[variable]:
                    possible[state], changed[variable] = False, True
                    left -= 1
                supported[state] = False


@kernel
def _find_idle(
    needed: Flags,
    scope_starts: Integers,
    scopes: Indices,
    value_starts: Integers,
    values: Floats,
    first_states: Integers,
    possible: Flags,
    idle: Flags,
) -> None:
    for factor in range(len(needed)):
        if not needed[factor]:
            continue
        begin, end, table = scope_starts[factor], scope_starts[factor + 1], value_starts[factor]
        stride = entries = value_starts[factor + 1] - table
        for axis in range(begin, end):
            first = first_states[scopes[axis]]
            size = first_states[scopes[axis] + 1] - first
            stride //= size
            reference = 0
            while not possible[first + reference]:
                reference += 1
            idle[axis] = True
            for entry in range(entries if size > 1 else 0):
                if values[table + entry] != values[table + entry + (reference - entry // stride % size) * stride]:
                    rest, counts = entry, True
                    for at in range(end - 1, begin - 1, -1):
                        other = first_states[scopes[at] + 1] - first_states[scopes[at]]
                        counts &= possible[first_states[scopes[at]] + rest % other]
                        rest //= other
                    if counts:
                        idle[axis] = False
                        break
