"""What the numbers in the tables say about a model's shape: states that cannot occur, and axes that change nothing."""

from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Floats, Indices, Integers, Ragged
from sepset_core.inference.junction_tree.flat import FlatFactors, flat_factors
from sepset_core.kernels.compiler import inlined, kernel, nonallocating
from sepset_core.models import Factors

# Stopping early only leaves some impossible states in, which costs time and changes no answer.
_MAX_PASSES = 30


class _Domains(NamedTuple):
    """The states of all variables in one row: those of variable `v` start at `first_states[v]`.

    `supported` is all false between revisions, and `exempt` is for each variable.
    """

    first_states: Integers
    possible: Flags
    supported: Flags
    exempt: Flags


def drop_impossible_states(factors: Factors, needed: Flags, possible: Ragged[np.bool_], exempt: Flags) -> None:
    """Clear each state that some table gives no weight, whatever possible states its other variables take.

    This is generalized arc consistency. `exempt` variables keep their states, and every variable keeps its last one.
    """
    if factors.in_logs:
        return
    values = factors.values
    sparse = np.flatnonzero(needed & (np.minimum.reduceat(values.items, values.starts[:-1]) == 0))
    domains = _Domains(possible.starts, possible.items, np.zeros_like(possible.items), exempt)
    changed, cursors = np.ones(len(exempt), np.bool_), np.zeros(len(exempt), np.int64)
    for _ in range(_MAX_PASSES):
        stale, changed = changed, np.zeros_like(changed)
        _revise(sparse, flat_factors(factors), domains, cursors, stale, changed)
        sparse = sparse[::-1].copy()
        if not changed.any():
            return


def find_idle_axes(factors: Factors, needed: Flags, possible: Ragged[np.bool_]) -> Flags:
    """Flag each place in a scope along which the table is constant, as far as the possible states go."""
    idle = np.zeros(len(factors.scopes.items), np.bool_)
    _find_idle(needed, flat_factors(factors), possible.starts, possible.items, idle)
    return idle


@nonallocating
def _revise(
    order: Integers, factors: FlatFactors, domains: _Domains, cursors: Integers, stale: Flags, changed: Flags
) -> None:
    """Revise each factor of `order` that has a variable which lost a state in the pass before, or in this one."""
    for factor in order:
        scope, table = _scope_and_table(factors, factor)
        due = False
        for variable in scope:
            due |= stale[variable] or changed[variable]
        if due:
            _find_support(scope, table, domains, cursors)
            for variable in scope:
                changed[variable] |= _drop_unsupported(variable, domains)


@kernel(inline="always")  # A subroutine cannot return a view.
def _scope_and_table(factors: FlatFactors, factor: int) -> tuple[Indices, Floats]:
    scope_starts, scopes, value_starts, values = factors
    return (
        scopes[scope_starts[factor] : scope_starts[factor + 1]],
        values[value_starts[factor] : value_starts[factor + 1]],
    )


@inlined
def _find_support(scope: Indices, table: Floats, domains: _Domains, cursors: Integers) -> None:
    """Flag the states of each nonzero entry whose states are all possible. `cursors` has the entry's, axis by axis."""
    first_states, possible, supported, _ = domains
    for axis in range(len(scope)):
        cursors[axis] = first_states[scope[axis]]
    for value in table:
        if value != 0 and _all_possible(cursors[: len(scope)], possible):
            for axis in range(len(scope)):
                supported[cursors[axis]] = True
        for axis in range(len(scope) - 1, -1, -1):
            cursors[axis] += 1
            if cursors[axis] < first_states[scope[axis] + 1]:
                break
            cursors[axis] = first_states[scope[axis]]


@inlined
def _all_possible(states: Integers, possible: Flags) -> bool:
    at = 0
    while at < len(states) and possible[states[at]]:
        at += 1
    return at == len(states)


@inlined
def _drop_unsupported(variable: int, domains: _Domains) -> bool:
    """Drop a variable's states that have no support, but for its last one. Returns whether it lost any."""
    first_states, possible, supported, exempt = domains
    left, dropped = 0, False
    for state in range(first_states[variable], first_states[variable + 1]):
        left += possible[state]
    for state in range(first_states[variable], first_states[variable + 1]):
        if possible[state] and not supported[state] and left > 1 and not exempt[variable]:
            possible[state], dropped = False, True
            left -= 1
        supported[state] = False
    return dropped


@nonallocating
def _find_idle(needed: Flags, factors: FlatFactors, first_states: Integers, possible: Flags, idle: Flags) -> None:
    for factor in range(len(needed)):
        if not needed[factor]:
            continue
        scope, table = _scope_and_table(factors, factor)
        stride = len(table)
        for axis in range(len(scope)):
            first = first_states[scope[axis]]
            size = first_states[scope[axis] + 1] - first
            stride //= size
            place = factors.scope_starts[factor] + axis
            idle[place] = True
            if size == 1:
                continue
            reference = 0
            while not possible[first + reference]:
                reference += 1
            for entry in range(len(table)):
                differs = table[entry] != table[entry + (reference - entry // stride % size) * stride]
                if differs and _is_possible(entry, scope, first_states, possible):
                    idle[place] = False
                    break


@inlined
def _is_possible(entry: int, scope: Indices, first_states: Integers, possible: Flags) -> bool:
    for variable in scope[::-1]:
        size = first_states[variable + 1] - first_states[variable]
        if not possible[first_states[variable] + entry % size]:
            return False
        entry //= size
    return True
