"""From the tables of a finished collect pass to whole assignments: the best one, or random ones."""

import math
from typing import Any

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.inference.junction_tree._steps import MAXIMA, WEIGHTS
from sepset_core.inference.junction_tree.program import Program
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.pointers import Pointer, as_int, pointer


@nonallocating
def trace_back(program: Program, buffer: Floats, mode: int, uniforms: Floats, room: Integers, kept: Indices) -> None:
    """At each step from the root down, choose the summed variables given the sepset, for each column of `kept`.

    Columns are linked into lists by their entry of the sepset, so that those which share one share its row of weights.
    """
    in_first, in_second, in_sepset, heads, following = room[0], room[1], room[2], room[3], room[4]
    numbers, row, count = pointer(buffer), pointer(buffer[program.spare_at :]), kept.shape[1]
    for number in range(len(program.steps) - 1, -1, -1):
        step = program.steps[number]
        if step.summed == 1:
            continue
        _find_entries(program, step.first, kept, in_first)
        _find_entries(program, step.second, kept, in_second)
        _find_entries(program, step.result, kept, in_sepset)
        for bucket in range(count):
            heads[bucket] = -1
        for column in range(count):
            bucket = in_sepset[column] % count
            following[column], heads[bucket] = heads[bucket], column

        entry = chosen = -1
        for bucket in range(count):
            column = heads[bucket]
            while column >= 0:
                if in_sepset[column] != entry:
                    entry = in_sepset[column]
                    chosen = _weigh_terms(step, numbers, in_first[column], in_second[column], mode, row)
                if mode != MAXIMA:
                    chosen = _draw(row, as_int(step.summed), uniforms[program.axes[step.summed_axes_at], column])
                rest = chosen
                for axis in range(step.summed_axes_at + step.summed_axes - 1, step.summed_axes_at - 1, -1):
                    size = program.sizes[program.axes[axis]]
                    rest, kept[program.axes[axis], column] = rest // size, rest % size
                column = following[column]


@inlined
def _find_entries(program: Program, node: int, kept: Indices, places: Integers) -> None:
    """Find each column's entry in a node's table. Variables that are not chosen yet are at their first state."""
    stride = 1
    for column in range(len(places)):
        places[column] = program.tables_at[node]
    for axis in range(program.axis_starts[node + 1] - 1, program.axis_starts[node] - 1, -1):
        variable = program.axes[axis]
        for column in range(len(places)):
            places[column] += kept[variable, column] * stride
        stride *= program.sizes[variable]


@inlined
def _weigh_terms(step: Any, numbers: Pointer, first: int, second: int, mode: int, row: Pointer) -> int:
    """Return the best of the terms of one entry of the sepset. For a draw, leave their running total in `row`."""
    stride, peak, best = step.spread * (step.lanes if step.paired else 1), -math.inf, 0
    for term in range(step.summed):
        one, other = numbers[first + term * step.lanes], numbers[second + term * stride]
        row[term] = one * other if mode == WEIGHTS else one + other
        if row[term] > peak:
            peak, best = row[term], term
    if mode != MAXIMA:
        mass = 0.0
        for term in range(step.summed):
            mass += row[term] if mode == WEIGHTS else math.exp(row[term] - peak)
            row[term] = mass
    return best


@inlined
def _draw(totals: Pointer, length: int, uniform: float) -> int:
    """Search running totals by halves. There is no branch, since it could not be predicted."""
    point, chosen = uniform * totals[length - 1], 0
    while length > 1:
        chosen += length // 2 * (totals[chosen + length // 2 - 1] <= point)
        length -= length // 2
    return chosen
