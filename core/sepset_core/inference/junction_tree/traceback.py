"""From the tables of a finished way up to whole assignments: the best one, or random ones."""

import math

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.inference.junction_tree.machine import Machine
from sepset_core.inference.junction_tree.program import Program
from sepset_core.inference.junction_tree.steps import MAXIMA, WEIGHTS
from sepset_core.kernels.compiler import kernel
from sepset_core.kernels.pointers import as_int


def trace(machine: Machine, uniforms: Floats) -> Indices:
    """Return the state of every variable, with a column for each column of `uniforms`, which has a row a variable.

    The machine's latest run must have been possible, and its query must have no targets and no joint table.
    """
    program, kept = machine.program, np.zeros(uniforms.shape, np.int32)
    assert machine.loaded_mode is not None
    _trace(program, machine.buffer, machine.loaded_mode, uniforms, np.empty((5, uniforms.shape[1]), np.int64), kept)
    states: Indices = program.states[program.state_starts[:-1, None] + kept]
    states[program.fixed] = machine.states[program.fixed, None]
    return states


@kernel(_nrt=False)
def _trace(program: Program, numbers: Floats, mode: int, uniforms: Floats, lists: Integers, kept: Indices) -> None:
    """At each step from the root down, choose the summed variables given those of the result.

    Columns are linked into lists by their entry of the result, so that those which share one share its row of weights.
    """
    count, row = kept.shape[1], program.spare_at
    heads, following = lists[3], lists[4]
    for number in range(len(program.steps) - 1, -1, -1):
        step = program.steps[number]
        if step.summed == 1:
            continue
        for side in range(3):
            node, stride = step.first if side == 0 else step.second if side == 1 else step.result, 1
            for column in range(count):
                lists[side, column], heads[column] = program.tables_at[node], -1
            for axis in range(program.axis_starts[node + 1] - 1, program.axis_starts[node] - 1, -1):
                variable = program.axes[axis]
                for column in range(count):
                    lists[side, column] += kept[variable, column] * stride
                stride *= program.sizes[variable]
        for column in range(count):
            bucket = lists[2, column] % count
            following[column], heads[bucket] = heads[bucket], column

        lanes, run = step.lanes, step.spread * (step.lanes if step.paired else 1)
        entry = best = -1
        for bucket in range(count):
            column = heads[bucket]
            while column >= 0:
                if lists[2, column] != entry:
                    entry, peak, mass = lists[2, column], -math.inf, 0.0
                    for term in range(step.summed):
                        one, other = numbers[lists[0, column] + term * lanes], numbers[lists[1, column] + term * run]
                        numbers[row + term] = one * other if mode == WEIGHTS else one + other
                        if numbers[row + term] > peak:
                            peak, best = numbers[row + term], term
                    for term in range(0 if mode == MAXIMA else step.summed):
                        mass += numbers[row + term] if mode == WEIGHTS else math.exp(numbers[row + term] - peak)
                        numbers[row + term] = mass
                chosen = best
                if mode != MAXIMA:
                    point = uniforms[program.axes[step.summed_axes_at], column] * numbers[row + step.summed - 1]
                    chosen, length = 0, as_int(step.summed)
                    while length > 1:
                        chosen += length // 2 * (numbers[row + chosen + length // 2 - 1] <= point)
                        length -= length // 2
                for axis in range(step.summed_axes_at + step.summed_axes - 1, step.summed_axes_at - 1, -1):
                    size = program.sizes[program.axes[axis]]
                    chosen, kept[program.axes[axis], column] = chosen // size, chosen % size
                column = following[column]
