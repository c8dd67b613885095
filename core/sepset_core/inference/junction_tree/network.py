"""The part of a model that one question needs."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Ragged
from sepset_core.inference.junction_tree.zeros import drop_impossible_states, find_idle_axes
from sepset_core.kernels.compiler import kernel
from sepset_core.models import Factors, Model, require_tables

ONES = -1
"""The source of a leaf that holds only ones. Below it, `ONES - 1 - v` stands for the weights of variable `v`."""
VARYING = -1
"""In place of a state that differs from case to case."""


def no_variables() -> Indices:
    return np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class Query:
    """The shape of a question, which many cases can share.

    Each case gives a state for every variable of `observed`, and a weight for each state of those in `weighted`.
    `settled` is empty, or has for each observed variable the state that all cases give it, or `VARYING`.
    No variable of `joint` is observed. To `maximize` is to ask for the best assignment, and not for sums.
    """

    targets: Indices = field(default_factory=no_variables)
    joint: Indices = field(default_factory=no_variables)
    observed: Indices = field(default_factory=no_variables)
    weighted: Indices = field(default_factory=no_variables)
    settled: Indices = field(default_factory=no_variables)
    maximize: bool = False

    @cached_property
    def key(self) -> tuple[bytes | bool, ...]:
        lists = (self.targets, self.joint, self.observed, self.weighted, self.settled)
        return (*(each.tobytes() for each in lists), self.maximize)


@dataclass(frozen=True, eq=False)
class Network:
    """The leaves of a junction tree: at least two, and every variable that must be summed out is in two or more.

    Variable `v` keeps the first `sizes[v]` of `states[v]`, and is in no scope if that is one. `sources` says where each
    leaf's numbers come from: one of `factors`, `ONES`, or a variable's weights.
    """

    query: Query
    factors: Factors
    sizes: Integers
    states: Ragged[np.int32]
    scopes: Ragged[np.int32]
    sources: Indices


def build_network(model: Model, query: Query, needed: Flags, use_zeros: bool) -> Network:
    """With `use_zeros`, which reads every table, leave out impossible states and the axes that do nothing."""
    factors, full_sizes = model.factors, model.variables.sizes
    first_states = np.zeros(len(full_sizes) + 1, np.int64)
    full_sizes.cumsum(out=first_states[1:])
    possible = np.ones(first_states[-1], np.bool_)
    idle = np.zeros(len(factors.scopes.items), np.bool_)
    if use_zeros:
        for variable, state in zip(query.observed.tolist(), query.settled.tolist(), strict=False):
            if state != VARYING:
                possible[first_states[variable] : first_states[variable + 1]] = np.arange(full_sizes[variable]) == state
        exempt = np.zeros(len(full_sizes), np.bool_)
        exempt[query.observed] = exempt[query.joint] = True
        drop_impossible_states(factors, needed, Ragged(first_states, possible), exempt)
        idle = find_idle_axes(factors, needed, Ragged(first_states, possible))

    sizes, states = np.empty_like(full_sizes), np.zeros(len(possible), np.int32)
    present = needed if require_tables(model).conditional else np.ones(len(sizes), np.bool_)
    _keep_states(first_states, possible, present, query.observed, sizes, states)
    most_leaves = len(factors.scopes) + 3 * len(sizes) + 2
    starts, sources = np.zeros(most_leaves + 1, np.int64), np.empty(most_leaves, np.int32)
    members = np.empty(len(idle) + most_leaves, np.int32)
    scopes, uses = factors.scopes, np.zeros(len(sizes), np.int32)
    uses[query.joint] = 1
    count = _list_leaves(
        scopes.starts, scopes.items, needed, idle, sizes, query.weighted, uses, starts, members, sources
    )
    leaves = Ragged(starts[: count + 1].copy(), members[: starts[count]].copy())
    return Network(query, factors, sizes, Ragged(first_states, states), leaves, sources[:count].copy())


@kernel
def _keep_states(
    first_states: Integers, possible: Flags, present: Flags, observed: Indices, sizes: Integers, states: Indices
) -> None:
    for variable in range(len(sizes)):
        first, kept = first_states[variable], 0
        for state in range(first_states[variable + 1] - first):
            if possible[first + state]:
                states[first + kept] = state
                kept += 1
        sizes[variable] = kept if present[variable] else 1
    for at in range(len(observed)):
        sizes[observed[at]] = 1


@kernel
def _list_leaves(
    scope_starts: Integers,
    scopes: Indices,
    needed: Flags,
    idle: Flags,
    sizes: Integers,
    weighted: Indices,
    uses: Indices,
    starts: Integers,
    members: Indices,
    sources: Indices,
) -> int:
    count = filled = 0
    for factor in range(len(needed)):
        if needed[factor]:
            for at in range(scope_starts[factor], scope_starts[factor + 1]):
                if sizes[scopes[at]] > 1 and not idle[at]:
                    members[filled] = scopes[at]
                    uses[scopes[at]] += 1
                    filled += 1
            sources[count], starts[count + 1] = factor, filled
            count += 1
    for at in range(len(weighted)):
        if sizes[weighted[at]] > 1:
            members[filled] = weighted[at]
            uses[weighted[at]] += 1
            filled += 1
        sources[count], starts[count + 1] = ONES - 1 - weighted[at], filled
        count += 1
    for variable in range(len(sizes)):
        while sizes[variable] > 1 and uses[variable] < 2:
            members[filled] = variable
            uses[variable] += 1
            filled += 1
            sources[count], starts[count + 1] = ONES, filled
            count += 1
    while count < 2:
        sources[count], starts[count + 1] = ONES, filled
        count += 1
    return count
