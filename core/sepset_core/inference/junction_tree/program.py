"""A tree as a flat list of instructions over one buffer.

A step multiplies its larger table, `first`, by `second`, and sums out the variables that its `result`, the sepset,
lacks. Each table is stored in the order in which its step reads it:

    first   [outer, summed, lanes]
    second  [the outer variables that it has, summed, spread, and the lanes if they are paired]

`spread` are the variables that only `second` has. `lanes` are the innermost variables of the result that only `first`
has or, if those are too few, that both have (they are then `paired`). So every read is contiguous, and only the result
is scattered, through small tables of offsets.
"""

from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers
from sepset_core.inference.junction_tree._steps import piece_room, step_seconds
from sepset_core.inference.junction_tree.flat import FlatFactors, flat_factors
from sepset_core.inference.junction_tree.network import ONES, Network
from sepset_core.inference.junction_tree.tree import JunctionTree
from sepset_core.kernels.compiler import inlined, kernel, nonallocating, subroutine
from sepset_core.kernels.pointers import as_int
from sepset_core.kernels.simd import WIDTH

LOAD, FIT, COLLECT, FINISH, DISTRIBUTE, GATHER = range(6)
"""Copy a leaf in; bring a step's tables into range; do a piece of the step in the collect pass; total the root; do a
piece in the distribute pass; add up those pieces."""

MAX_PIECES = 8
_PIECE_SECONDS = 200e-6
_INNER_OFFSETS = 256

STEP = np.dtype(
    [
        ("seconds", np.float64),
        *[(name, np.int64) for name in ("first_at", "second_at", "result_at", "offsets_at", "summed_axes_at")],
        *[(name, np.int32) for name in ("first", "second", "result", "second_entries")],
        *[(name, np.int32) for name in ("high", "low", "summed", "spread", "lanes", "pieces", "pieces_down")],
        *[(name, np.int8) for name in ("high_axes", "low_axes", "summed_axes", "lane_axes")],
        *[(name, np.bool_) for name in ("paired", "has_target", "first_wanted", "second_wanted")],
    ],
    align=True,
)
"""`outer` is split into `high` and `low` to keep its offsets few. A table is wanted if a target is summed below it."""


class Program(NamedTuple):
    """`instructions` are rows of (kind, leaf or step, piece); those before `restart` are the same in every run.

    A run fixes the state of each variable of `fixed`, and reads the weights of variable `v` from `weights_at[v]`.
    It writes the marginal of target `v` from `answers_at[v]` on, and the joint table from `joint_at`.
    """

    instructions: Indices
    steps: Any
    offsets: Indices
    tables_at: Integers
    entries: Integers
    axis_starts: Integers
    axes: Indices
    sources: Indices
    sizes: Integers
    state_starts: Integers
    states: Indices
    fixed: Indices
    targets: Indices
    weights_at: Integers
    answers_at: Integers
    factors: FlatFactors
    in_logs: bool
    restart: int
    weights_length: int
    joint_at: int
    answer_length: int
    spare_at: int
    buffer_length: int
    seconds: float


def compile_tree(network: Network, tree: JunctionTree, wanted_leaves: int = 0) -> Program:
    """Lay out the tables of `tree`, and list the instructions of both passes. Linear in the size of its scopes.

    The distribute pass also goes down to the first `wanted_leaves` leaves, for `Machine.differentiate`.
    """
    query, factors, state_starts = network.query, flat_factors(network.factors), network.states.starts
    sizes, fixed = network.sizes.copy(), np.concatenate([query.observed, tree.sliced])
    sizes[tree.sliced] = 1
    weights_at, answers_at = np.empty_like(sizes), np.empty_like(sizes)
    weights_length = _place(query.weighted, state_starts, weights_at)
    joint_at = _place(query.targets, state_starts, answers_at)

    starts, axes, nodes = tree.scopes.starts, tree.scopes.items.copy(), len(tree.scopes)
    axes[starts[-2] :] = query.joint[sizes[query.joint] > 1]
    steps = np.zeros(len(tree.children), STEP)
    tables_at, entries = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    marks = np.zeros((2, len(sizes)), np.int64)
    _schedule(tree.children, starts, tree.scopes.items, sizes, np.empty(nodes, np.int32), steps, entries)
    _arrange(steps, starts, tree.scopes.items, sizes, marks[0], axes)
    wanted = np.arange(nodes) < wanted_leaves
    spare_at, spare, offset_count, most = _allot(steps, axes, entries, answers_at, wanted, tables_at)
    offsets = np.empty(offset_count, np.int32)
    _tabulate(steps, starts, axes, sizes, marks, offsets)

    varies = np.zeros(len(sizes), np.bool_)
    varies[fixed] = True
    instructions = np.zeros((most, 3), np.int32)
    restart, count = _emit(steps, network.sources, factors, varies, instructions)
    return Program(
        instructions=instructions[:count],
        steps=steps,
        offsets=offsets,
        tables_at=tables_at,
        entries=entries,
        axis_starts=starts,
        axes=axes,
        sources=network.sources,
        sizes=sizes,
        state_starts=state_starts,
        states=network.states.items,
        fixed=fixed,
        targets=query.targets,
        weights_at=weights_at,
        answers_at=answers_at,
        factors=factors,
        in_logs=network.factors.in_logs,
        restart=restart,
        weights_length=weights_length,
        joint_at=joint_at,
        answer_length=joint_at + (int(entries[-1]) if len(query.joint) else 0),
        spare_at=spare_at,
        buffer_length=spare_at + spare + WIDTH,
        seconds=tree.seconds / tree.slices,
    )


@kernel
def _place(variables: Indices, state_starts: Integers, places: Integers) -> int:
    """Give each of `variables` room for a number a state, and every other variable the place -1."""
    for variable in range(len(places)):
        places[variable] = -1
    filled = 0
    for at in range(len(variables)):
        places[variables[at]] = filled
        filled += state_starts[variables[at] + 1] - state_starts[variables[at]]
    return filled


@kernel
def _schedule(
    children: Indices, starts: Integers, scopes: Indices, sizes: Integers, stack: Indices, steps: Any, entries: Integers
) -> None:
    """Give each step its tables, in the depth-first order in which the collect pass runs them."""
    leaves = len(children) + 1
    for node in range(len(entries)):
        entries[node] = 1
        for at in range(starts[node], starts[node + 1]):
            entries[node] *= sizes[scopes[at]]
    stack[0], depth = len(entries) - 1, 1
    for number in range(len(steps) - 1, -1, -1):
        depth -= 1
        step, result = steps[number], stack[depth]
        first, second = children[result - leaves, 0], children[result - leaves, 1]
        if entries[second] > entries[first]:
            first, second = second, first
        step.first, step.second, step.result, step.second_entries = first, second, result, entries[second]
        for child in (second, first):
            if child >= leaves:
                stack[depth] = child
                depth += 1


# The marks of a variable in a step: which of the two tables have it, and then its group of axes.
_FIRST, _SECOND, _BOTH = 1, 2, 3
_OUTER, _SUMMED, _SPREAD, _LANE = 4, 8, 16, 32


@nonallocating
def _arrange(steps: Any, starts: Integers, scopes: Indices, sizes: Integers, marks: Integers, axes: Indices) -> None:
    """Order the `axes` of each step's two tables. It goes from the root down, since they follow those of the result."""
    for number in range(len(steps) - 1, -1, -1):
        step = steps[number]
        first = scopes[starts[step.first] : starts[step.first + 1]]
        second = scopes[starts[step.second] : starts[step.second + 1]]
        sepset = axes[starts[step.result] : starts[step.result + 1]]
        for variable in first:
            marks[variable] = _FIRST
        for variable in second:
            marks[variable] |= _SECOND

        step.paired = _pairs_lanes(sepset, sizes, marks)
        _group_kept_axes(step, sepset, sizes, marks)
        _group_summed_axes(step, second, sizes, marks)
        step.summed_axes_at = starts[step.first] + step.high_axes + step.low_axes
        for node, table in ((step.first, _FIRST), (step.second, _SECOND)):
            at = _copy_marked(sepset, marks, table | _OUTER, axes, starts[node])
            at = _copy_marked(second, marks, table | _SUMMED, axes, at)
            at = _copy_marked(sepset, marks, table | _SPREAD, axes, at)
            _copy_marked(sepset, marks, table | _LANE, axes, at)

        for variable in first:
            marks[variable] = 0
        for variable in second:
            marks[variable] = 0


@inlined
def _pairs_lanes(sepset: Indices, sizes: Integers, marks: Integers) -> bool:
    """Whether the variables that only `first` has would leave a vector half empty, and the shared ones do better."""
    own = shared = 1
    for variable in sepset:
        if marks[variable] == _FIRST:
            own *= sizes[variable]
        elif marks[variable] == _BOTH:
            shared *= sizes[variable]
    return own < min(shared, WIDTH // 2)


@inlined
def _group_kept_axes(step: Any, sepset: Indices, sizes: Integers, marks: Integers) -> None:
    """From the innermost axis of the result outwards, make each a lane, spread, or low or high among the outer."""
    step.high = step.low = step.spread = step.lanes = 1
    for variable in sepset[::-1]:
        size = sizes[variable]
        if marks[variable] == (_BOTH if step.paired else _FIRST) and step.lanes < 2 * WIDTH:
            marks[variable] |= _LANE
            step.lanes *= size
            step.lane_axes += 1
        elif marks[variable] == _SECOND:
            marks[variable] |= _SPREAD
            step.spread *= size
        elif step.low * size <= _INNER_OFFSETS and not step.high_axes:
            marks[variable] |= _OUTER
            step.low *= size
            step.low_axes += 1
        else:
            marks[variable] |= _OUTER
            step.high *= size
            step.high_axes += 1


@inlined
def _group_summed_axes(step: Any, second: Indices, sizes: Integers, marks: Integers) -> None:
    """The variables that are in no group yet are summed out."""
    step.summed = 1
    for variable in second:
        if marks[variable] == _BOTH:
            marks[variable] |= _SUMMED
            step.summed *= sizes[variable]
            step.summed_axes += 1


@inlined
def _copy_marked(variables: Indices, marks: Integers, wanted: int, axes: Indices, at: int) -> int:
    """Copy the variables that have all the `wanted` marks to `axes` from `at` on, and return where they end."""
    for variable in variables:
        if marks[variable] & wanted == wanted:
            axes[at] = variable
            at += 1
    return at


@kernel
def _allot(
    steps: Any, axes: Indices, entries: Integers, answers_at: Integers, wanted: Flags, tables_at: Integers
) -> tuple[int, int, int, int]:
    """Place the tables, and cut long steps into pieces that threads can share.

    Returns the entries of the tables and of the spare room, the number of offsets, and a bound on the instructions.
    """
    filled, spare, offset_count, instructions = 0, MAX_PIECES * WIDTH, 0, len(steps) + 2
    for node in range(len(entries)):
        tables_at[node] = filled if entries[node] < 1024 else (filled + 7) // 8 * 8
        filled = tables_at[node] + entries[node]
    for number in range(len(steps)):
        step = steps[number]
        first, second = entries[step.first], entries[step.second]
        step.first_at, step.second_at = tables_at[step.first], tables_at[step.second]
        step.result_at, step.offsets_at = tables_at[step.result], offset_count
        offset_count += 2 * step.high + 2 * step.low + step.spread + step.lanes
        for at in range(step.summed_axes_at, step.summed_axes_at + step.summed_axes):
            step.has_target |= answers_at[axes[at]] >= 0
        step.first_wanted, step.second_wanted = wanted[step.first], wanted[step.second]
        wanted[step.result] = step.has_target or step.first_wanted or step.second_wanted

        clique = float(first) * step.spread
        step.seconds = step_seconds(float(first), float(second), float(entries[step.result]), clique)
        pieces = int(min(step.seconds / _PIECE_SECONDS, step.high * step.low, MAX_PIECES))
        step.pieces = max(1, pieces // 2 * 2)
        if wanted[step.result]:
            step.pieces_down = max(1, min(step.pieces, first // second) // 2 * 2)
        spare = max(spare, step.pieces_down * piece_room(step) + step.summed)
        instructions += 2 + step.pieces + step.pieces_down
    return (filled + 7) // 8 * 8, spare, offset_count, instructions


@subroutine
def _enumerate(
    axes: Indices, begin: int, count: int, sizes: Integers, strides: Integers, offsets: Indices, at: int
) -> int:
    """Write the offset of each combination of some axes' states from `at` on, and return where they end."""
    offsets[at], length = 0, 1
    for axis in range(begin + count - 1, begin - 1, -1):
        stride = strides[axes[axis]]
        for entry in range(length, length * sizes[axes[axis]]):
            offsets[at + entry] = offsets[at + entry - length] + stride
        length *= sizes[axes[axis]]
    return at + length


@kernel
def _tabulate(
    steps: Any, starts: Integers, axes: Indices, sizes: Integers, strides: Integers, offsets: Indices
) -> None:
    """List each step's offsets: high and low in the result and in `second`, then spread and lanes in the result."""
    for number in range(len(steps)):
        step = steps[number]
        outer = starts[step.first]
        for axis in range(outer, starts[step.first + 1]):
            strides[1, axes[axis]] = 0
        at = step.offsets_at
        for side in range(2):
            node, stride = step.second if side else step.result, 1
            for axis in range(starts[node + 1] - 1, starts[node] - 1, -1):
                strides[side, axes[axis]] = stride
                stride *= sizes[axes[axis]]
            at = _enumerate(axes, outer, as_int(step.high_axes), sizes, strides[side], offsets, at)
            at = _enumerate(axes, outer + step.high_axes, as_int(step.low_axes), sizes, strides[side], offsets, at)
        first_axes, result_axes = starts[step.first + 1] - outer, starts[step.result + 1] - starts[step.result]
        spread_axes = result_axes - (first_axes - step.summed_axes)
        spread_end = starts[step.second + 1] - (step.lane_axes if step.paired else 0)
        at = _enumerate(axes, spread_end - spread_axes, spread_axes, sizes, strides[0], offsets, at)
        _enumerate(
            axes, starts[step.first + 1] - step.lane_axes, as_int(step.lane_axes), sizes, strides[0], offsets, at
        )


@kernel
def _emit(steps: Any, sources: Indices, factors: FlatFactors, varies: Flags, instructions: Indices) -> tuple[int, int]:
    """List the instructions. Returns how many load a leaf that is the same in every run, and how many there are."""
    restart = 0
    for leaf in range(len(sources)):
        source = sources[leaf]
        changes = source < ONES
        if source >= 0:
            for at in range(factors.scope_starts[source], factors.scope_starts[source + 1]):
                changes |= varies[factors.scopes[at]]
        if changes:
            _put(instructions, len(sources) - 1 - (leaf - restart), LOAD, leaf, 0)
        else:
            restart = _put(instructions, restart, LOAD, leaf, 0)
    count = len(sources)
    for number in range(len(steps)):
        count = _put(instructions, count, FIT, number, 0)
        for piece in range(steps[number].pieces):
            count = _put(instructions, count, COLLECT, number, piece)
    count = _put(instructions, count, FINISH, len(steps) - 1, 0)
    for number in range(len(steps) - 1, -1, -1):
        for piece in range(steps[number].pieces_down):
            count = _put(instructions, count, DISTRIBUTE, number, piece)
        if steps[number].has_target or steps[number].second_wanted:
            count = _put(instructions, count, GATHER, number, 0)
    return restart, count


@kernel(inline="always")
def _put(instructions: Indices, at: int, kind: int, subject: int, piece: int) -> int:
    instructions[at, 0], instructions[at, 1], instructions[at, 2] = kind, subject, piece
    return at + 1
