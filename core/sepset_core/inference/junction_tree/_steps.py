"""The arithmetic of one step, in the collect pass and in the distribute pass, and its cost.

The distribute pass overwrites each table by the derivative of ln Z with respect to it (Darwiche 2003, "A differential
approach to inference in Bayesian networks"). A table times its derivative is the posterior of its variables, so nothing
is divided, and a zero entry needs no derivative and is skipped. `program` describes how the tables are laid out.
"""

import math
from typing import Any, NamedTuple

from sepset_core.kernels.compiler import inlined, subroutine
from sepset_core.kernels.pointers import Pointer, as_int
from sepset_core.kernels.simd import (
    WIDTH,
    broadcast,
    larger,
    leading,
    load_doubles,
    plus,
    store_doubles,
    times,
    total,
    unless_zero,
)

WEIGHTS, LOGS, MAXIMA = range(3)
"""What the tables hold: weights that are summed, logarithms of weights that are summed, or logarithms that compete."""

_FEWEST_LANES = 4
# A term this far below the largest, in nats, cannot change a sum of doubles; this far below zero, it is no double.
_NEGLIGIBLE, _UNDERFLOW = -60.0, -745.0

# The price of a step in both passes, on a current desktop processor.
_SECONDS_PER_STEP, _SECONDS_PER_VECTOR = 60e-9, 2.5e-9
_SECONDS_PER_SEPSET_ENTRY, _SECONDS_PER_SMALLER_ENTRY = 1.5e-9, 1.0e-9


class _Shape(NamedTuple):
    """The lengths of a step's groups of axes, and where its offsets of `spread` and of `lanes` in the result are.

    `depth` is the number of lanes in `second`.
    """

    lanes: int
    summed: int
    spread: int
    paired: bool
    depth: int
    spread_at: int
    lanes_at: int


class _Block(NamedTuple):
    """Where one combination of the outer variables starts in each of a step's tables."""

    first: int
    second: int
    result: int


class _Derivatives(NamedTuple):
    """Where a block's derivatives go: that of `first` in place, if it is wanted, and that of `second` to `share`.

    `scale` is what `first` was multiplied by after it was computed. `spare` is room for rows of the result.
    """

    first_wanted: bool
    scale: float
    share: int
    spare: int


@subroutine
def step_seconds(first: float, second: float, sepset: float, clique: float) -> float:
    """Price a step by the entries of its two tables, of its sepset and of its clique."""
    smaller = min(first, second)
    lanes = max(clique / smaller, first * second * sepset / (clique * clique))
    vectors = clique / min(lanes, WIDTH)
    return (
        _SECONDS_PER_STEP
        + _SECONDS_PER_SEPSET_ENTRY * sepset
        + _SECONDS_PER_SMALLER_ENTRY * smaller
        + _SECONDS_PER_VECTOR * vectors
    )


@subroutine
def piece_room(step: Any) -> int:
    """The spare entries that each piece of a step needs to distribute: rows of the result, and a copy of `second`."""
    return int(step.spread * WIDTH + (step.second_entries + 7) // 8 * 8)


@subroutine
def collect(step: Any, offsets: Pointer, numbers: Pointer, spare: int, piece: int, mode: int) -> None:
    """Compute one piece of a step's result, which is its message to its parent."""
    shape, outers = _shape_of(step), step.high * step.low
    begin, end = outers * piece // step.pieces, outers * (piece + 1) // step.pieces
    high, low = begin // step.low, begin % step.low
    for _ in range(begin, end):
        block = _locate(step, offsets, high, low)
        high, low = (high, low + 1) if low + 1 < step.low else (high + 1, 0)
        if mode == LOGS or (mode == WEIGHTS and shape.lanes < _FEWEST_LANES):
            _collect_scalars(shape, block, offsets, numbers, mode)
        else:
            _collect_vectors(shape, block, offsets, numbers, spare, mode)


@subroutine
def distribute(step: Any, offsets: Pointer, numbers: Pointer, spare: int, piece: int, mode: int, scale: float) -> None:
    """Replace one piece of `first` by its derivative, and put that piece's share of the derivative of `second` aside.

    `scale` is what `first` was multiplied by after it was computed. With `LOGS` it was added, and what is put aside is
    the posterior of `second`.
    """
    shape, outers, shares = _shape_of(step), step.high * step.low, spare + step.spread * WIDTH
    begin, end = outers * piece // step.pieces_down, outers * (piece + 1) // step.pieces_down
    high, low = begin // step.low, begin % step.low
    for at in range(step.second_entries):
        numbers[shares + at] = 0.0
    for _ in range(begin, end):
        block = _locate(step, offsets, high, low)
        high, low = (high, low + 1) if low + 1 < step.low else (high + 1, 0)
        out = _Derivatives(step.first_wanted, scale, shares + block.second - step.second_at, spare)
        if mode == LOGS:
            _distribute_logs(shape, block, out, offsets, numbers)
        elif shape.lanes < _FEWEST_LANES:
            _distribute_scalars(shape, block, out, offsets, numbers)
        else:
            _distribute_vectors(shape, block, out, offsets, numbers)


@subroutine
def gather(step: Any, numbers: Pointer, spare: int, mode: int, scale: float) -> int:
    """Add up the pieces' shares of the derivative of `second`. Returns where the posterior of `summed` has been put."""
    room = piece_room(step)
    gathered, posterior = spare + step.spread * WIDTH, spare + step.pieces_down * room
    second, summed, second_wanted = step.second_at, as_int(step.summed), step.second_wanted
    run = step.spread * (step.lanes if step.paired else 1)
    for piece in range(1, step.pieces_down):
        for at in range(step.second_entries):
            numbers[gathered + at] += numbers[gathered + piece * room + at]
    for term in range(summed):
        numbers[posterior + term] = 0.0
    term = 0
    for begin in range(0, step.second_entries, run):
        mass = 0.0
        for at in range(begin, begin + run):
            entry, share = numbers[second + at], numbers[gathered + at]
            if mode == LOGS:
                mass += share
                derivative = math.log(share) - entry + scale if share else -math.inf
            else:
                share = share if entry != 0 else 0.0
                mass += share * entry
                derivative = share * scale
            if second_wanted:
                numbers[second + at] = derivative
        numbers[posterior + term] += mass
        term = term + 1 if term + 1 < summed else 0
    return int(posterior)


@inlined
def _shape_of(step: Any) -> _Shape:
    lanes, spread, spread_at = as_int(step.lanes), as_int(step.spread), step.offsets_at + 2 * (step.high + step.low)
    depth = lanes if step.paired else 1
    return _Shape(lanes, as_int(step.summed), spread, step.paired, depth, spread_at, spread_at + spread)


@inlined
def _locate(step: Any, offsets: Pointer, high: int, low: int) -> _Block:
    in_result, in_second = step.offsets_at, step.offsets_at + step.high + step.low
    return _Block(
        step.first_at + (high * step.low + low) * step.summed * step.lanes,
        step.second_at + offsets[in_second + high] + offsets[in_second + step.high + low],
        step.result_at + offsets[in_result + high] + offsets[in_result + step.high + low],
    )


@inlined
def _in_second(shape: _Shape, term: int, column: int, lane: int) -> int:
    """Return the place of an entry within a block of `second`."""
    return (term * shape.spread + column) * shape.depth + (lane if shape.paired else 0)


@inlined
def _in_result(shape: _Shape, offsets: Pointer, column: int, lane: int) -> int:
    """Return the place of an entry within a block of the result."""
    return int(offsets[shape.spread_at + column] + offsets[shape.lanes_at + lane])


@inlined
def _is_contiguous(shape: _Shape, offsets: Pointer, lane: int, count: int) -> bool:
    """Whether `count` lanes from `lane` on lie side by side in the result."""
    return bool(offsets[shape.lanes_at + lane + count - 1] - offsets[shape.lanes_at + lane] == count - 1)


@inlined
def _collect_scalars(shape: _Shape, block: _Block, offsets: Pointer, numbers: Pointer, mode: int) -> None:
    stride = shape.spread * shape.depth
    for lane in range(shape.lanes):
        for column in range(shape.spread):
            one, other, value = block.first + lane, block.second + _in_second(shape, as_int(0), column, lane), 0.0
            if mode == LOGS:
                value = _log_sum(numbers, one, shape.lanes, other, stride, shape.summed)
            else:
                for term in range(shape.summed):
                    value += numbers[one + term * shape.lanes] * numbers[other + term * stride]
            numbers[block.result + _in_result(shape, offsets, column, lane)] = value


@subroutine
def _log_sum(numbers: Pointer, one: int, one_stride: int, other: int, other_stride: int, terms: int) -> float:
    peak, best = -math.inf, 0
    for term in range(terms):
        value = numbers[one + term * one_stride] + numbers[other + term * other_stride]
        if value > peak:
            peak, best = value, term
    rest = 0.0
    for term in range(terms):
        gap = numbers[one + term * one_stride] + numbers[other + term * other_stride] - peak
        if gap > _NEGLIGIBLE and term != best:
            rest += math.exp(gap)
    return peak + math.log(1 + rest) if rest else peak


@inlined
def _collect_vectors(shape: _Shape, block: _Block, offsets: Pointer, numbers: Pointer, spare: int, mode: int) -> None:
    for lane in range(0, shape.lanes, WIDTH):
        count = min(WIDTH, shape.lanes - lane)
        contiguous = _is_contiguous(shape, offsets, lane, count)
        for column in range(shape.spread):
            other = block.second + _in_second(shape, as_int(0), column, lane)
            vector = _sum_out(shape, numbers, block.first + lane, other, mode)
            if contiguous:
                store_doubles(numbers, block.result + _in_result(shape, offsets, column, lane), count, vector)
            else:
                store_doubles(numbers, spare, count, vector)
                row = block.result + offsets[shape.spread_at + column]
                for at in range(count):
                    numbers[row + offsets[shape.lanes_at + lane + at]] = numbers[spare + at]


@inlined
def _sum_out(shape: _Shape, numbers: Pointer, one: int, other: int, mode: int) -> Any:
    """Return a vector of the result: the sum of products, or the largest sum, over the summed variables."""
    lanes, stride = shape.lanes, shape.spread * shape.depth
    vector = broadcast(-math.inf if mode == MAXIMA else 0.0)
    if mode == MAXIMA:
        for term in range(shape.summed):
            at = other + term * stride
            addend = load_doubles(numbers, at) if shape.paired else broadcast(numbers[at])
            vector = larger(vector, plus(load_doubles(numbers, one + term * lanes), addend))
    elif shape.paired:
        for term in range(shape.summed):
            factor = load_doubles(numbers, other + term * stride)
            vector = plus(vector, times(load_doubles(numbers, one + term * lanes), factor))
    else:
        for term in range(shape.summed):
            value = numbers[other + term * stride]
            if value != 0:
                vector = plus(vector, times(load_doubles(numbers, one + term * lanes), broadcast(value)))
    return vector


@inlined
def _distribute_logs(shape: _Shape, block: _Block, out: _Derivatives, offsets: Pointer, numbers: Pointer) -> None:
    for lane in range(shape.lanes):
        for column in range(shape.spread):
            numbers[out.spare + column] = numbers[block.result + _in_result(shape, offsets, column, lane)]
        for term in range(shape.summed):
            one = block.first + term * shape.lanes + lane
            entry, mass = numbers[one], 0.0
            for column in range(shape.spread):
                other = _in_second(shape, term, column, lane)
                log = entry + numbers[block.second + other] + numbers[out.spare + column]
                posterior = math.exp(log) if log > _UNDERFLOW else 0.0
                mass += posterior
                numbers[out.share + other] += posterior
            if out.first_wanted:
                numbers[one] = math.log(mass) - entry + out.scale if mass else -math.inf


@inlined
def _distribute_scalars(shape: _Shape, block: _Block, out: _Derivatives, offsets: Pointer, numbers: Pointer) -> None:
    for lane in range(shape.lanes):
        for column in range(shape.spread):
            numbers[out.spare + column] = numbers[block.result + _in_result(shape, offsets, column, lane)]
        for term in range(shape.summed):
            one = block.first + term * shape.lanes + lane
            entry, derivative = numbers[one], 0.0
            if entry == 0:
                continue
            for column in range(shape.spread):
                other, above = _in_second(shape, term, column, lane), numbers[out.spare + column]
                derivative += numbers[block.second + other] * above
                numbers[out.share + other] += entry * above
            if out.first_wanted:
                numbers[one] = derivative * out.scale


@inlined
def _distribute_vectors(shape: _Shape, block: _Block, out: _Derivatives, offsets: Pointer, numbers: Pointer) -> None:
    for lane in range(0, shape.lanes, WIDTH):
        count = min(WIDTH, shape.lanes - lane)
        _copy_result_rows(shape, block, offsets, numbers, out.spare, lane, count)
        for term in range(shape.summed):
            one, row = block.first + term * shape.lanes + lane, _in_second(shape, term, as_int(0), lane)
            entries, derivatives = load_doubles(numbers, one), broadcast(0.0)
            if shape.paired:
                for column in range(shape.spread):
                    other, above = row + column * shape.depth, load_doubles(numbers, out.spare + column * WIDTH)
                    derivatives = plus(derivatives, times(load_doubles(numbers, block.second + other), above))
                    shares = plus(load_doubles(numbers, out.share + other), times(entries, above))
                    store_doubles(numbers, out.share + other, count, shares)
            else:
                for column in range(shape.spread):
                    value = numbers[block.second + row + column]
                    if value != 0:
                        above = load_doubles(numbers, out.spare + column * WIDTH)
                        derivatives = plus(derivatives, times(broadcast(value), above))
                        numbers[out.share + row + column] += total(leading(times(entries, above), count))
            if out.first_wanted:
                store_doubles(numbers, one, count, unless_zero(times(derivatives, broadcast(out.scale)), entries))


@inlined
def _copy_result_rows(
    shape: _Shape, block: _Block, offsets: Pointer, numbers: Pointer, spare: int, lane: int, count: int
) -> None:
    """Copy `count` lanes of the result's derivative to `spare`, a vector for each column."""
    contiguous, places = _is_contiguous(shape, offsets, lane, count), shape.lanes_at + lane
    for column in range(shape.spread):
        row, copy = block.result + offsets[shape.spread_at + column], spare + column * WIDTH
        if contiguous:
            store_doubles(numbers, copy, WIDTH, load_doubles(numbers, row + offsets[places]))
        else:
            for at in range(count):
                numbers[copy + at] = numbers[row + offsets[places + at]]
