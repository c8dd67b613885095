"""Random streams for kernels: Chris Doty-Humphrey's SFC64, word for word as numpy has it.

Between calls a stream's state is four words of an array. A kernel loads it, draws in registers, and stores it back.
With vectors of bits in place of the first three, the same code runs eight generators, which share the counter. A step
is additions, shifts and one rotation by whole bytes, which processors without a vector rotation do as a shuffle.
"""

import math
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Words
from sepset_core.kernels.compiler import inlined, nonallocating
from sepset_core.kernels.pointers import pointer
from sepset_core.kernels.simd import WORDS, load, store

Stream = tuple[Any, Any, Any, Any]
"""A generator's state inside a kernel: three words or three `Bits`, and the counter."""

_ONE = np.uint64(1)


def random_words(random: np.random.Generator, *shape: int) -> Words:
    """Return random words. The shape of a stream's state is (4,), and that of a vector stream's is (4, `WORDS`)."""
    return random.bit_generator.random_raw(shape)


@inlined
def draw(stream: Stream) -> tuple[Any, Stream]:
    """Return random bits, and the stream after them."""
    a, b, c, counter = stream
    bits = a + b + counter
    return bits, (b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + bits, counter + _ONE)


@inlined
def load_stream(state: Words) -> Stream:
    return state[0], state[1], state[2], state[3]


@inlined
def store_stream(state: Words, stream: Stream) -> None:
    state[0], state[1], state[2], state[3] = stream


@inlined
def load_vector_stream(states: Words, index: int) -> Stream:
    first = 4 * index
    return load(states, first), load(states, first + 1), load(states, first + 2), pointer(states)[(first + 3) * WORDS]


@inlined
def store_vector_stream(states: Words, index: int, stream: Stream) -> None:
    first = 4 * index
    for word, value in enumerate(stream[:3]):
        store(states, first + word, value)
    pointer(states)[(first + 3) * WORDS] = stream[3]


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
