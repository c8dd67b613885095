"""Minimal separators: one in linear time, or all of them with polynomial delay.

They are the minimal vertex cuts of the moral graph of the ancestors (Tian, Paz and Pearl 1998), which is walked
family by family and never built. All are listed by Takata's (2010) branching on the cut nearest to x.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Ragged, starts_of
from sepset_core.costs import Cost
from sepset_core.graphs import Graph
from sepset_core.graphs.adjacency import Adjacency
from sepset_core.independence.proofs import Proof
from sepset_core.independence.separation import VariableSet, checked_statement, numbers_of, prove
from sepset_core.kernels.compiler import kernel
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.statement import Statement

# A variable's role. It is OUTSIDE the ancestors, a PASSABLE one that may not be observed, or a CANDIDATE, unless it
# is in x (SOURCE), in y (TARGET) or REQUIRED. The search makes a candidate a SOURCE, or has it KEPT in the separator.
OUTSIDE, PASSABLE, CANDIDATE, KEPT, SOURCE, TARGET, REQUIRED = range(7)
# The places in `counters`.
_CLOCK, _WORK, _ANCESTORS, _TRAIL, _KEPT, _WIDTH, _FINISHED = range(7)

_FROM_X: Any = np.True_
_FROM_Y: Any = np.False_
_STEPS_PER_SLICE = 1_000_000
_PROBE_STEPS = 10_000_000
SECONDS_PER_SEARCH_STEP = 3e-9
_SECONDS_PER_SEPARATOR = 5e-6


class _State(NamedTuple):
    """All that a search knows, so that its kernel can stop and go on.

    `trail` has the candidates that have been decided, in order, and `cuts` the cut on trial and the last good one.
    `seen` and `opened` say which flood last reached a variable and its family, so that nothing needs clearing.
    """

    roles: Indices
    ancestors: Indices
    trail: Indices
    queue: Indices
    cuts: Indices
    seen: Integers
    opened: Integers
    counters: Integers


class SeparatorSearch:
    """Searches one graph for one pair of sets after another, each at the cost of its ancestors.

    `allowed` marks the variables that a separator may hold.
    """

    def __init__(self, adjacency: Adjacency, allowed: Flags) -> None:
        count = len(adjacency.rank)
        self._adjacency, self._allowed = adjacency, allowed
        roles, ancestors, trail, queue = np.zeros((4, count), np.int32)
        seen, opened = np.zeros((2, count), np.int64)
        cuts, counters = np.zeros((2, count), np.int32), np.zeros(7, np.int64)
        self._state = _State(roles, ancestors, trail, queue, cuts, seen, opened, counters)
        self._found = np.empty(count + (1 << 17), np.int32)
        self._sizes = np.empty(1 << 15, np.int32)

    @property
    def work(self) -> int:
        """How many steps have been taken in all."""
        return int(self._state.counters[_WORK])

    @property
    def finished(self) -> bool:
        """Whether every separator of the last question has been found."""
        return bool(self._state.counters[_FINISHED])

    def roles(self, x: Indices, y: Indices, required: Indices) -> Indices:
        """Start on a question, and return each variable's role in it."""
        for variables in (x, y, required):
            self._adjacency.check_numbers(variables)
        _begin(self._adjacency, self._state, self._allowed, x, y, required)
        return self._state.roles

    def candidates(self, x: Indices, y: Indices, required: Indices) -> Indices:
        """Return the allowed ancestors, among which every minimal separator lies. If any set separates, they do."""
        return np.flatnonzero(self.roles(x, y, required) == CANDIDATE).astype(np.int32)

    def nearest(self, x: Indices, y: Indices, required: Indices) -> Indices | None:
        """Return the minimal separator nearest to `x`, less the required and the selected; None if there is none."""
        self.roles(x, y, required)
        count, filled = _advance(self._adjacency, self._state, x, y, len(self._found), 1, self._found, self._sizes)
        return self._found[:filled].copy() if count else None

    def ancestral_sizes(self, x: Indices, others: Indices) -> Indices:
        """Return for each of `others` how many allowed ancestors it and `x` have; -1 if no set separates the two."""
        self._adjacency.check_numbers(x)
        self._adjacency.check_numbers(others)
        sizes = np.empty_like(others)
        _ancestral_sizes(self._adjacency, self._state, self._allowed, x, others, sizes)
        return sizes

    def slices(
        self, x: Indices, y: Indices, required: Indices, largest: int, steps: int = _STEPS_PER_SLICE
    ) -> Iterator[tuple[Indices, Indices]]:
        """Yield the sizes and the members of the minimal separators found in each `steps` of work, perhaps none."""
        self.roles(x, y, required)
        while not self.finished:
            count, filled = _advance(self._adjacency, self._state, x, y, largest, steps, self._found, self._sizes)
            yield self._sizes[:count].copy(), self._found[:filled].copy()


class SeparatorProblem:
    """What must be observed, beside `required` and among `allowed`, to d-separate `x` from `y`. Never a latent one.

    A separator is an ascending array of numbers, with the required and the selected variables among them.
    """

    def __init__(
        self,
        graph: Graph,
        x: VariableSet,
        y: VariableSet,
        required: VariableSet = (),
        allowed: VariableSet | None = None,
    ) -> None:
        self.graph = graph
        self.x, self.y, self.required = checked_statement(graph, x, y, required).sets
        adjacency, usable = graph.adjacency, ~graph.variables.latent
        if allowed is not None:
            usable &= np.bincount(numbers_of(graph, allowed), minlength=len(usable)) > 0
        self.search = SeparatorSearch(adjacency, usable)
        self._always = np.union1d(self.required, graph.selected)
        self._probed: list[tuple[Indices, Indices]] | None = None

    def completed(self, separator: Indices) -> Indices:
        """Add the required and the selected variables to what a search found."""
        return np.sort(np.concatenate([separator, self._always]))

    def minimal(self) -> Indices | None:
        """Return the minimal separator nearest to `x`, or None if no set separates the two."""
        found = self.search.nearest(self.x, self.y, self.required)
        return None if found is None else self.completed(found)

    def all_minimal(self, progress: Progress = UNWATCHED) -> Iterator[Indices]:
        """Yield each minimal separator once. There is no telling how many are left, so `progress` only ticks."""
        for sizes, members in self._probed or self.search.slices(self.x, self.y, self.required, len(self.graph)):
            yield from map(self.completed, Ragged(starts_of(sizes), members))
            progress.tick()

    def obstacle(self) -> Proof:
        """If there is no separator, prove that observing every ancestor that may be observed leaves a path open."""
        given = self.completed(self.search.candidates(self.x, self.y, self.required))
        return prove(self.graph, Statement(*map(self.graph.variables.named, (self.x, self.y, given))))

    def minimal_cost(self) -> Cost:
        return self.graph.adjacency_cost + Cost(4 * self.graph.adjacency.steps * SECONDS_PER_SEARCH_STEP)

    def all_minimal_cost(self, limit: int) -> Cost:
        """The cost of up to `limit` separators, from a short search.

        One that goes on is taken to reach the limit. One that ends is kept for `all_minimal`.
        """
        before, slices, count = self.search.work, [], 0
        for sizes, members in self.search.slices(self.x, self.y, self.required, len(self.graph)):
            slices.append((sizes, members))
            count += len(sizes)
            if count > limit or self.search.work - before >= _PROBE_STEPS:
                break
        seconds = (self.search.work - before) * SECONDS_PER_SEARCH_STEP + count * _SECONDS_PER_SEPARATOR
        if self.search.finished:
            self._probed = slices
        else:
            seconds *= limit / max(count, 1)
        return self.minimal_cost() + Cost(seconds)


@kernel(_nrt=False)
def _begin(adjacency: Adjacency, state: _State, allowed: Flags, x: Indices, y: Indices, required: Indices) -> None:
    """Forget the last question, and give a role to each ancestor of this one."""
    roles, ancestors, counters = state.roles, state.ancestors, state.counters
    for variable in ancestors[: counters[_ANCESTORS]]:
        roles[variable] = OUTSIDE
    head = tail = 0
    for members, role in ((x, SOURCE), (y, TARGET), (required, REQUIRED), (adjacency.selected, REQUIRED)):
        for variable in members:
            if roles[variable] == OUTSIDE:
                roles[variable], ancestors[tail] = role, variable
                tail += 1
    while head < tail:
        variable = ancestors[head]
        head += 1
        for parent in adjacency.parents[adjacency.parent_starts[variable] : adjacency.parent_starts[variable + 1]]:
            counters[_WORK] += 1
            if roles[parent] == OUTSIDE:
                roles[parent], ancestors[tail] = CANDIDATE if allowed[parent] else PASSABLE, parent
                tail += 1
    counters[_ANCESTORS] = tail
    counters[_TRAIL] = counters[_KEPT] = counters[_WIDTH] = counters[_FINISHED] = 0


@kernel(_nrt=False, no_cpython_wrapper=True)
def _flood(adjacency: Adjacency, state: _State, sources: Indices, from_x: bool, cut: Indices) -> int:
    """Spread through the moral graph, write the variables that stop the spread, and return their number.

    From x, every candidate stops it, and meeting y returns -1. From y, only what stopped the flood before does.
    """
    roles, seen, queue = state.roles, state.seen, state.queue
    now = state.counters[_CLOCK] = state.counters[_CLOCK] + 1
    head = tail = size = work = 0
    for variable in sources:
        seen[variable], queue[tail] = now, variable
        tail += 1
    if from_x:
        for variable in state.trail[: state.counters[_TRAIL]]:
            if roles[variable] == SOURCE:
                seen[variable], queue[tail] = now, variable
                tail += 1
    while head < tail and size >= 0:
        variable = queue[head]
        head += 1
        # Its neighbours in the moral graph are the members of its own family and of its children's. Each loop starts
        # one place early, which stands for the variable itself.
        first_child = adjacency.child_starts[variable]
        for at in range(first_child - 1, adjacency.child_starts[variable + 1]):
            child = variable if at < first_child else adjacency.children[at]
            work += 1
            if roles[child] == OUTSIDE or state.opened[child] == now:
                continue
            state.opened[child] = now
            first_parent = adjacency.parent_starts[child]
            for place in range(first_parent - 1, adjacency.parent_starts[child + 1]):
                member = child if place < first_parent else adjacency.parents[place]
                role, before = roles[member], seen[member]
                work += 1
                if before == now or role == REQUIRED or size < 0:
                    continue
                seen[member] = now
                stops = role != PASSABLE if from_x else before == now - 1
                if from_x and role == TARGET:
                    size = -1
                elif stops:
                    cut[size] = member
                    size += 1
                else:
                    queue[tail] = member
                    tail += 1
    state.counters[_WORK] += work
    return size


@kernel(_nrt=False)
def _ancestral_sizes(
    adjacency: Adjacency, state: _State, allowed: Flags, x: Indices, others: Indices, sizes: Indices
) -> None:
    for at in range(len(others)):
        _begin(adjacency, state, allowed, x, others[at : at + 1], others[:0])
        if _flood(adjacency, state, x, _FROM_X, state.cuts[0]) < 0:
            sizes[at] = -1
            continue
        sizes[at] = 0
        for variable in state.ancestors[: state.counters[_ANCESTORS]]:
            if state.roles[variable] == CANDIDATE:
                sizes[at] += 1


@kernel(_nrt=False)
def _advance(
    adjacency: Adjacency,
    state: _State,
    x: Indices,
    y: Indices,
    largest: int,
    steps: int,
    found: Indices,
    sizes: Indices,
) -> tuple[int, int]:
    """Go on with the search for about `steps`. Return how many separators it wrote, and how many members.

    The trail holds the choices so far: each variable is first tried on the side of x, and then kept in the separator.
    The cut nearest to that side is a new separator after a first try, and the one before it after a second.
    """
    roles, trail, counters = state.roles, state.trail, state.counters
    trial, cut = state.cuts[0], state.cuts[1]
    count = filled = 0
    stop = counters[_WORK] + steps
    while counters[_WORK] < stop and count < len(sizes) and filled + len(roles) <= len(found):
        depth = counters[_TRAIL]
        width = _flood(adjacency, state, x, _FROM_X, trial)
        kept = 0
        if width >= 0:
            width = _flood(adjacency, state, y, _FROM_Y, trial)
            for variable in trial[:width]:
                if roles[variable] == KEPT:
                    kept += 1
        if width >= 0 and kept == counters[_KEPT]:
            counters[_WIDTH] = width
            for at in range(width):
                cut[at] = found[filled + at] = trial[at]
            if width <= largest and (depth == 0 or roles[trail[depth - 1]] == SOURCE):
                sizes[count] = width
                count, filled = count + 1, filled + width
        elif depth:
            roles[trail[depth - 1]] = KEPT
            counters[_KEPT] += 1
        _choose(state, largest)
        if counters[_FINISHED]:
            break
    return count, filled


@kernel(_nrt=False, no_cpython_wrapper=True)
def _choose(state: _State, largest: int) -> None:
    """Try the cut's next free variable on the side of x, or else go back to the last choice that is still open."""
    roles, trail, counters = state.roles, state.trail, state.counters
    if counters[_KEPT] <= largest:
        for variable in state.cuts[1, : counters[_WIDTH]]:
            if roles[variable] == CANDIDATE:
                roles[variable], trail[counters[_TRAIL]] = SOURCE, variable
                counters[_TRAIL] += 1
                return
    while counters[_TRAIL]:
        variable = trail[counters[_TRAIL] - 1]
        if roles[variable] == SOURCE:
            roles[variable] = KEPT
            counters[_KEPT] += 1
            return
        roles[variable] = CANDIDATE
        counters[_TRAIL] -= 1
        counters[_KEPT] -= 1
    counters[_FINISHED] = 1
