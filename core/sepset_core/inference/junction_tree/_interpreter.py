"""The one kernel that runs a program, and the scaling that keeps its numbers in range.

Each table carries bounds on the binary exponents of its nonzero entries, and a product's bounds follow from its
factors'. Only when they near the limits of a double are the tables measured, and rescaled by a power of two. If even
then a product could underflow, the run stops, to be repeated in logarithms. So no weight is ever lost in the collect
pass, and a total of zero means that the evidence is impossible.
"""

import math
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.inference.junction_tree._steps import LOGS, MAXIMA, WEIGHTS, collect, distribute, gather, piece_room
from sepset_core.inference.junction_tree.network import ONES
from sepset_core.inference.junction_tree.program import COLLECT, DISTRIBUTE, FIT, GATHER, LOAD, Program
from sepset_core.kernels.compiler import inlined, nonallocating, subroutine
from sepset_core.kernels.pointers import Pointer, as_int, pointer
from sepset_core.kernels.simd import WIDTH

OUT_OF_RANGE = math.inf
"""The log weight of a run that must be repeated with `LOGS`."""

SCALE = np.dtype([(name, np.float64) for name in ("lowest", "highest", "log_factor", "applied")])
"""A table stands for its entries times exp(`log_factor`). `applied` is the rescaling since it was computed."""

_LOWEST, _HIGHEST = -1000.0, 800.0
_LN_2 = math.log(2)


@nonallocating
def interpret(
    program: Program,
    buffer: Floats,
    scales: Any,
    states: Indices,
    strides: Integers,
    mode: int,
    begin: int,
    end: int,
    fixed: Indices,
    weights: Floats,
    log_weights: Floats,
    answers: Floats,
) -> None:
    """Run instructions `begin` to `end` for each row of the last four arrays, whose outputs start as zeros."""
    numbers, offsets = pointer(buffer), pointer(program.offsets)
    instructions, steps = program.instructions, program.steps
    for row in range(len(log_weights)):
        for at in range(len(program.fixed)):
            states[program.fixed[at]] = fixed[row, at]
        for at in range(begin, end):
            kind, subject, piece = instructions[at, 0], instructions[at, 1], as_int(instructions[at, 2])
            if kind == LOAD:
                _load(program, subject, numbers, scales[subject], states, strides, pointer(weights[row]), mode)
                continue
            step = steps[subject]
            first, second, result = scales[step.first], scales[step.second], scales[step.result]
            if kind == FIT:
                if not _fit(program, step, numbers, scales, mode):
                    log_weights[row] = OUT_OF_RANGE
                    break
            elif kind == COLLECT:
                collect(step, offsets, numbers, program.spare_at + piece * WIDTH, piece, mode)
            elif kind == DISTRIBUTE:
                spare = program.spare_at + piece * piece_room(step)
                distribute(step, offsets, numbers, spare, piece, mode, first.applied)
            elif kind == GATHER:
                posterior = gather(step, numbers, program.spare_at, mode, second.applied)
                if step.has_target:
                    _write_marginals(program, step, numbers, posterior, pointer(answers[row]))
            else:
                log_weights[row] = result.log_factor + _finish(program, numbers, states, pointer(answers[row]), mode)
                if log_weights[row] == -math.inf:
                    break
        begin = max(begin, program.restart)


@inlined
def _fit(program: Program, step: Any, numbers: Pointer, scales: Any, mode: int) -> bool:
    """Rescale a step's tables if need be, and bound its result. Returns false if a product could still underflow."""
    first, second, result = scales[step.first], scales[step.second], scales[step.result]
    if mode == LOGS or (mode == WEIGHTS and not _in_range(first, second)):
        _rescale(numbers, step.first_at, program.entries[step.first], first, mode)
        _rescale(numbers, step.second_at, program.entries[step.second], second, mode)
        if mode == WEIGHTS and not _in_range(first, second):
            return False
    result.lowest = first.lowest + second.lowest
    result.highest = first.highest + second.highest + math.frexp(float(step.summed))[1]
    result.log_factor = first.log_factor + second.log_factor
    result.applied = 1.0 if mode == WEIGHTS else 0.0
    return True


@subroutine
def _in_range(first: Any, second: Any) -> bool:
    return bool(first.lowest + second.lowest >= _LOWEST and first.highest + second.highest <= _HIGHEST)


@subroutine
def _rescale(numbers: Pointer, begin: int, count: int, scale: Any, mode: int) -> None:
    """Bring a table's largest entry to about 1, or as far above it as its smallest entry needs."""
    largest, smallest = -math.inf, math.inf
    for at in range(begin, begin + count):
        largest = numbers[at] if numbers[at] > largest else largest
        smallest = numbers[at] if 0 < numbers[at] < smallest else smallest
    if mode != WEIGHTS:
        if largest > -math.inf and largest != 0:
            for at in range(begin, begin + count):
                numbers[at] -= largest
            scale.log_factor += largest
            scale.applied -= largest
        return
    highest, lowest = (math.frexp(largest)[1], math.frexp(smallest)[1] - 1) if largest else (0, 0)
    shift = max(-highest, min(_LOWEST / 2 - lowest, _HIGHEST / 2 - highest))
    scale.lowest, scale.highest = lowest + shift, highest + shift
    if lowest < _LOWEST or lowest + shift < _LOWEST:
        scale.lowest = -math.inf
    elif shift:
        factor = math.ldexp(1.0, int(shift))
        for at in range(begin, begin + count):
            numbers[at] *= factor
        scale.log_factor -= shift * _LN_2
        scale.applied *= factor


@subroutine
def _load(
    program: Program,
    leaf: int,
    numbers: Pointer,
    scale: Any,
    states: Indices,
    strides: Integers,
    weights: Pointer,
    mode: int,
) -> None:
    """Copy a leaf from its source: the kept states of its own axes, at the current state of every other variable."""
    source, begin, count = program.sources[leaf], program.tables_at[leaf], program.entries[leaf]
    scale.lowest = scale.highest = scale.log_factor = 0.0
    scale.applied = 1.0 if mode == WEIGHTS else 0.0
    if source == ONES:
        for at in range(begin, begin + count):
            numbers[at] = 1.0 if mode == WEIGHTS else 0.0
        return
    if source < ONES:
        variable = ONES - 1 - source
        values, in_logs, origin, strides[variable] = weights, False, program.weights_at[variable] + states[variable], 1
    else:
        values, in_logs, origin, stride = (
            pointer(program.factors.values),
            program.in_logs,
            program.factors.value_starts[source],
            1,
        )
        for at in range(program.factors.scope_starts[source + 1] - 1, program.factors.scope_starts[source] - 1, -1):
            variable = program.factors.scopes[at]
            origin, strides[variable] = origin + states[variable] * stride, stride
            stride *= program.state_starts[variable + 1] - program.state_starts[variable]

    # Each entry first holds its own place in the source, which a double does exactly.
    numbers[begin], length = origin, 1
    for axis in range(program.axis_starts[leaf + 1] - 1, program.axis_starts[leaf] - 1, -1):
        variable = program.axes[axis]
        kept = program.state_starts[variable]
        for state in range(1, program.sizes[variable]):
            distance = float((program.states[kept + state] - program.states[kept]) * strides[variable])
            for at in range(begin, begin + length):
                numbers[at + state * length] = numbers[at] + distance
        length *= program.sizes[variable]
    for at in range(begin, begin + count):
        numbers[at] = values[int(numbers[at])]

    if mode != WEIGHTS and not in_logs:
        for at in range(begin, begin + count):
            numbers[at] = math.log(numbers[at])
    elif mode == WEIGHTS and in_logs:
        _rescale(numbers, begin, count, scale, as_int(LOGS))
        for at in range(begin, begin + count):
            # An entry held at this floor is out of range, so the run will be repeated in logarithms.
            numbers[at] = math.exp(max(numbers[at], (_LOWEST - 10) * _LN_2))
    if mode == WEIGHTS:
        _rescale(numbers, begin, count, scale, mode)


@subroutine
def _finish(program: Program, numbers: Pointer, states: Indices, answer: Pointer, mode: int) -> float:
    """Return the logarithm of the root's total, and start the distribute pass."""
    begin, count = program.tables_at[-1], program.entries[-1]
    if mode == MAXIMA:
        return float(numbers[begin])
    peak, mass = -math.inf, 0.0
    for at in range(begin, begin + count):
        peak = max(peak, numbers[at])
    if peak == (-math.inf if mode == LOGS else 0):
        return -math.inf
    for at in range(begin, begin + count):
        mass += math.exp(numbers[at] - peak) if mode == LOGS else numbers[at]
    for at in range(program.answer_length - program.joint_at):
        entry = numbers[begin + at]
        answer[program.joint_at + at] = (math.exp(entry - peak) if mode == LOGS else entry) / mass
    for at in range(len(program.targets)):
        if program.sizes[program.targets[at]] == 1:
            answer[program.answers_at[program.targets[at]] + states[program.targets[at]]] = 1.0
    log_mass = math.log(mass) + (peak if mode == LOGS else 0.0)
    if len(program.targets):
        numbers[begin] = -log_mass if mode == LOGS else 1 / mass
    return log_mass


@subroutine
def _write_marginals(program: Program, step: Any, numbers: Pointer, posterior: int, answer: Pointer) -> None:
    """Read off the marginal of the outermost summed variable, sum that variable out, and go on to the next."""
    length, mass = as_int(step.summed), 0.0
    for at in range(posterior, posterior + length):
        mass += numbers[at]
    for axis in range(step.summed_axes_at, step.summed_axes_at + step.summed_axes):
        variable = program.axes[axis]
        length //= program.sizes[variable]
        for state in range(program.sizes[variable]):
            part = 0.0
            for at in range(posterior, posterior + length):
                part += numbers[at + state * length]
                if state:
                    numbers[at] += numbers[at + state * length]
            if program.answers_at[variable] >= 0:
                kept = program.states[program.state_starts[variable] + state]
                answer[program.answers_at[variable] + kept] = min(part / mass, 1.0)
