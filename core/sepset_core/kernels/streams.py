"""Random streams for kernels: xoshiro256++, by Blackman and Vigna.

Between calls a stream's state is four words of an array. A kernel loads it, draws in registers, and stores it back.
With four vectors of bits in place of the words, the same code runs eight generators side by side.
"""

import math
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Words
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.simd import WORDS, load, store

Stream = tuple[Any, Any, Any, Any]
"""A generator's state inside a kernel: four words, or four `Bits`."""


def random_words(random: np.random.Generator, *shape: int) -> Words:
    """Return random words. The shape of a stream's state is (4,), and that of a vector stream's is (4, `WORDS`)."""
    return random.bit_generator.random_raw(shape)


@inlined
def draw(stream: Stream) -> tuple[Any, Stream]:
    """Return random bits, and the stream after them."""
    a, b, c, d = stream
    total = a + d
    bits = ((total << 23) | (total >> 41)) + a
    c ^= a
    d ^= b
    return bits, (a ^ d, b ^ c, c ^ (b << 17), (d << 45) | (d >> 19))


@inlined
def load_stream(state: Words) -> Stream:
    return state[0], state[1], state[2], state[3]


@inlined
def store_stream(state: Words, stream: Stream) -> None:
    state[0], state[1], state[2], state[3] = stream


@inlined
def load_vector_stream(states: Words, index: int) -> Stream:
    first = 4 * index
    return load(states, first), load(states, first + 1), load(states, first + 2), load(states, first + 3)


@inlined
def store_vector_stream(states: Words, index: int, stream: Stream) -> None:
    for word in range(4):
        store(states, 4 * index + word, stream[word])


@nonallocating
def refill(state: Words, pool: Words) -> None:
    """Fill a pool of a multiple of eight words from a vector stream."""
    stream = load_vector_stream(state, 0)
    for index in range(len(pool) // WORDS):
        bits, stream = draw(stream)
        store(pool, index, bits)
    store_vector_stream(state, 0, stream)


@inlined
def uniform(bits: Any) -> float:
    """Turn 64 random bits into a number strictly between 0 and 1."""
    return (float(np.int64(bits >> 12)) + 0.5) * 2.0**-52


@inlined
def logistic(bits: Any) -> float:
    """Turn 64 random bits into a number that is below x with probability 1 / (1 + exp(−x))."""
    return math.log(1 / uniform(bits) - 1)


@nonallocating
def fill_logistic(state: Words, numbers: Floats) -> None:
    stream = load_stream(state)
    for index in range(len(numbers)):
        bits, stream = draw(stream)
        numbers[index] = logistic(bits)
    store_stream(state, stream)
