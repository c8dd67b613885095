"""Random streams (xoshiro256++, by Blackman and Vigna), and the chances with which spins flip."""

import math
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Words
from sepset_core.kernels.simd import WORDS, inner, load, outer, store

Stream = tuple[Any, Any, Any, Any]
"""A generator's state inside a kernel: four words, or four `Lanes` for eight generators side by side."""

EAGERNESS = 15 / 16
"""Scales every Metropolis chance. In a fixed order, certain flips make a chain cycle: on stripes, or when it is hot."""


@inner
def draw(stream: Stream) -> tuple[Any, Stream]:
    """Return random bits, and the stream after them."""
    a, b, c, d = stream
    total = a + d
    bits = ((total << 23) | (total >> 41)) + a
    c ^= a
    d ^= b
    return bits, (a ^ d, b ^ c, c ^ (b << 17), (d << 45) | (d >> 19))


@inner
def opened(words: Words) -> Stream:
    return words[0], words[1], words[2], words[3]


@inner
def close(words: Words, stream: Stream) -> None:
    words[0], words[1], words[2], words[3] = stream


@inner
def opened_lanes(streams: Words, index: int) -> Stream:
    return (
        load(streams, 4 * index),
        load(streams, 4 * index + 1),
        load(streams, 4 * index + 2),
        load(streams, 4 * index + 3),
    )


@inner
def close_lanes(streams: Words, index: int, stream: Stream) -> None:
    for word in range(4):
        store(streams, 4 * index + word, stream[word])


@outer
def refill(streams: Words, pool: Words) -> None:
    """Fill a pool of a multiple of eight words from eight generators."""
    stream = opened_lanes(streams, 0)
    for index in range(len(pool) // WORDS):
        bits, stream = draw(stream)
        store(pool, index, bits)
    close_lanes(streams, 0, stream)


@inner
def uniform(bits: Any) -> float:
    """Turn 64 random bits into a number strictly between 0 and 1."""
    return (float(np.int64(bits >> 12)) + 0.5) * 2.0**-52


@inner
def logistic(bits: Any) -> float:
    """A number that is below x with probability 1 / (1 + exp(−x))."""
    return math.log(1 / uniform(bits) - 1)


@outer
def fill_logistic(words: Words, numbers: Floats) -> None:
    stream = opened(words)
    for index in range(len(numbers)):
        bits, stream = draw(stream)
        numbers[index] = logistic(bits)
    close(words, stream)


@outer
def fill_allowances(streams: Words, pool: Words, allowances: Floats, heat_bath: bool) -> None:
    """Draw, for each word of the pool, a number that exceeds any cost with that cost's `flip_chance`."""
    refill(streams, pool)
    for index in range(len(pool)):
        chance = uniform(pool[index])
        allowance = _log_of_ratio(1 - chance if heat_bath else EAGERNESS, chance)
        allowances[index] = allowance if heat_bath | (chance < EAGERNESS) else -math.inf


@inner
def _log_of_ratio(top: float, bottom: float) -> float:
    """To 15 digits, from ln(a/b) = 2 artanh((a − b)/(a + b)) once b is scaled to near a. LLVM vectorises this."""
    bits = np.float64(bottom).view(np.int64)
    octaves = (np.float64(top).view(np.int64) - bits + (1 << 51)) >> 52
    scaled = np.int64(bits + (octaves << 52)).view(np.float64)
    x = (top - scaled) / (top + scaled)
    fourth, low, high = (x * x) * (x * x), 1 / 17, 1 / 19
    for odd in range(13, 0, -4):
        low, high = low * fourth + 1 / odd, high * fourth + 1 / (odd + 2)
    return float(2 * x * (low + x * x * high) + octaves * math.log(2))


@outer
def flip_chance(cost: float, heat_bath: bool) -> float:
    """The probability of a flip that raises E/T by `cost`."""
    return 1 / (1 + math.exp(cost)) if heat_bath else EAGERNESS * math.exp(-max(cost, 0.0))


def new_streams(random: np.random.Generator, *shape: int) -> Words:
    return random.bit_generator.random_raw(shape)
