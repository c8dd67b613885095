"""The arithmetic of one step, up the tree and down.

On the way down each table is overwritten by the derivative of ln Z with respect to it (Darwiche 2003, "A differential
approach to inference in Bayesian networks"). A table times its derivative is the posterior of its variables, so nothing
is divided, and a zero entry needs no derivative and is skipped.
"""

import math
from typing import Any

from sepset_core.kernels.compiler import subroutine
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


@subroutine
def _locate(step: Any, offsets: Pointer, high: int, low: int) -> tuple[int, int]:
    """Return where one combination of the outer variables starts in the result, and within `second`."""
    in_result, in_second = step.offsets_at, step.offsets_at + step.high + step.low
    return (
        step.result_at + offsets[in_result + high] + offsets[in_result + step.high + low],
        offsets[in_second + high] + offsets[in_second + step.high + low],
    )


@subroutine
def contract(step: Any, offsets: Pointer, numbers: Pointer, spare: int, piece: int, mode: int) -> None:
    """Compute one piece of a step's result."""
    lanes, summed, spread, paired = as_int(step.lanes), as_int(step.summed), as_int(step.spread), step.paired
    depth = lanes if paired else 1
    spread_at = step.offsets_at + 2 * (step.high + step.low)
    lanes_at, outers = spread_at + spread, step.high * step.low
    begin, end = outers * piece // step.pieces, outers * (piece + 1) // step.pieces
    high, low = begin // step.low, begin % step.low
    for outer in range(begin, end):
        result, second = _locate(step, offsets, high, low)
        first, second = step.first_at + outer * summed * lanes, step.second_at + second
        high, low = (high, low + 1) if low + 1 < step.low else (high + 1, 0)
        if mode == LOGS or (mode == WEIGHTS and lanes < _FEWEST_LANES):
            for lane in range(lanes):
                for column in range(spread):
                    one, other = first + lane, second + column * depth + lane * paired
                    value = 0.0
                    if mode == LOGS:
                        value = _log_sum(numbers, one, lanes, other, spread * depth, summed)
                    else:
                        for term in range(summed):
                            value += numbers[one + term * lanes] * numbers[other + term * spread * depth]
                    numbers[result + offsets[spread_at + column] + offsets[lanes_at + lane]] = value
            continue
        for lane in range(0, lanes, WIDTH):
            count, places = min(WIDTH, lanes - lane), lanes_at + lane
            contiguous = offsets[places + count - 1] - offsets[places] == count - 1
            for column in range(spread):
                one, other = first + lane, second + column * depth + lane * paired
                vector = broadcast(-math.inf if mode == MAXIMA else 0.0)
                if mode == MAXIMA:
                    for term in range(summed):
                        at = other + term * spread * depth
                        addend = load_doubles(numbers, at) if paired else broadcast(numbers[at])
                        vector = larger(vector, plus(load_doubles(numbers, one + term * lanes), addend))
                elif paired:
                    for term in range(summed):
                        factor = load_doubles(numbers, other + term * spread * depth)
                        vector = plus(vector, times(load_doubles(numbers, one + term * lanes), factor))
                else:
                    for term in range(summed):
                        value = numbers[other + term * spread]
                        if value != 0:
                            vector = plus(vector, times(load_doubles(numbers, one + term * lanes), broadcast(value)))
                row = result + offsets[spread_at + column]
                store_doubles(numbers, row + offsets[places] if contiguous else spare, count, vector)
                for at in range(0 if contiguous else count):
                    numbers[row + offsets[places + at]] = numbers[spare + at]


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


@subroutine
def distribute(step: Any, offsets: Pointer, numbers: Pointer, spare: int, piece: int, mode: int, scale: float) -> None:
    """Replace one piece of `first` by its derivative, and gather that piece's share of the derivative of `second`.

    `scale` is what `first` was multiplied by after it was computed. With `LOGS` it was added, and what is gathered is
    the posterior of `second`.
    """
    lanes, summed, spread, paired = as_int(step.lanes), as_int(step.summed), as_int(step.spread), step.paired
    depth, gathered, first_wanted = lanes if paired else 1, spare + spread * WIDTH, step.first_wanted
    spread_at = step.offsets_at + 2 * (step.high + step.low)
    lanes_at, outers = spread_at + spread, step.high * step.low
    begin, end = outers * piece // step.pieces_down, outers * (piece + 1) // step.pieces_down
    high, low = begin // step.low, begin % step.low
    for at in range(step.second_entries):
        numbers[gathered + at] = 0.0
    for outer in range(begin, end):
        result, within = _locate(step, offsets, high, low)
        first, second, share = step.first_at + outer * summed * lanes, step.second_at + within, gathered + within
        high, low = (high, low + 1) if low + 1 < step.low else (high + 1, 0)
        if mode == LOGS or lanes < _FEWEST_LANES:
            for lane in range(lanes):
                for column in range(spread):
                    numbers[spare + column] = numbers[result + offsets[spread_at + column] + offsets[lanes_at + lane]]
                for term in range(summed):
                    one, other = first + term * lanes + lane, term * spread * depth + lane * paired
                    entry, derivative = numbers[one], 0.0
                    if mode == LOGS:
                        for column in range(spread):
                            log = entry + numbers[second + other + column * depth] + numbers[spare + column]
                            posterior = math.exp(log) if log > _UNDERFLOW else 0.0
                            derivative += posterior
                            numbers[share + other + column * depth] += posterior
                        derivative = math.log(derivative) - entry + scale if derivative else -math.inf
                    elif entry != 0:
                        for column in range(spread):
                            derivative += numbers[second + other + column * depth] * numbers[spare + column]
                            numbers[share + other + column * depth] += entry * numbers[spare + column]
                        derivative *= scale
                    if first_wanted:
                        numbers[one] = derivative
            continue
        for lane in range(0, lanes, WIDTH):
            count, places = min(WIDTH, lanes - lane), lanes_at + lane
            contiguous = offsets[places + count - 1] - offsets[places] == count - 1
            for column in range(spread):
                row, rows = result + offsets[spread_at + column], spare + column * WIDTH
                if contiguous:
                    store_doubles(numbers, rows, WIDTH, load_doubles(numbers, row + offsets[places]))
                for at in range(0 if contiguous else count):
                    numbers[rows + at] = numbers[row + offsets[places + at]]
            for term in range(summed):
                one, other = first + term * lanes + lane, term * spread * depth + lane * paired
                entries, vector = load_doubles(numbers, one), broadcast(0.0)
                if paired:
                    for column in range(spread):
                        at, above = other + column * depth, load_doubles(numbers, spare + column * WIDTH)
                        vector = plus(vector, times(load_doubles(numbers, second + at), above))
                        store_doubles(
                            numbers, share + at, count, plus(load_doubles(numbers, share + at), times(entries, above))
                        )
                else:
                    for column in range(spread):
                        value = numbers[second + other + column]
                        if value != 0:
                            above = load_doubles(numbers, spare + column * WIDTH)
                            vector = plus(vector, times(broadcast(value), above))
                            numbers[share + other + column] += total(leading(times(entries, above), count))
                if first_wanted:
                    store_doubles(numbers, one, count, unless_zero(times(vector, broadcast(scale)), entries))


@subroutine
def collect(step: Any, numbers: Pointer, spare: int, room: int, mode: int, scale: float) -> int:
    """Add up the pieces' shares of the derivative of `second`. Returns where the posterior of `summed` has been put."""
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
