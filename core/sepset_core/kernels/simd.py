"""SIMD vectors for kernels, which numba lacks: one type of 512 bits, and one of 32 doubles.

LLVM lowers them to whatever the processor has. Products and sums are never fused or reordered, so the same numbers come
out with or without AVX-512.
"""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from sepset_core.arrays import Words
from sepset_core.kernels.intrinsics import INT32, INT64, call, intrinsic, lowering

WORDS = 8
LANES = 64 * WORDS
"""The one-bit lanes in a vector of bits."""
WIDTH = 32
"""The lanes in a vector of doubles."""

Bits = Any
"""512 bits in a kernel. `& | ^ ~` act on all of them, and `+ << >>` on each of the eight words."""

_BITS_IR, _DOUBLES_IR = ir.VectorType(INT64, WORDS), ir.VectorType(ir.DoubleType(), WIDTH)


class _BitsType(types.Type):  # type: ignore[misc]
    pass


class _DoublesType(types.Type):  # type: ignore[misc]
    pass


_BITS, _DOUBLES = _BitsType("Bits"), _DoublesType("Doubles")
register_model(_BitsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BITS_IR))
register_model(_DoublesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES_IR))


def _indices(numbers: Sequence[int]) -> Any:
    return ir.VectorType(INT32, len(numbers))(list(numbers))


def _broadcast(builder: Any, value: Any, count: int) -> Any:
    empty = ir.VectorType(value.type, count)(None)
    return builder.shuffle_vector(builder.insert_element(empty, value, INT32(0)), empty, _indices([0] * count))


def _address(builder: Any, items: Any, at: Any, vector_type: Any) -> Any:
    return builder.bitcast(builder.gep(items, [at]), vector_type.as_pointer())


def _load(builder: Any, items: Any, at: Any, vector_type: Any) -> Any:
    return builder.load(_address(builder, items, at, vector_type), align=8, typ=vector_type)


@intrinsic(lambda value: _DOUBLES if value == types.float64 else _BITS)
def broadcast(builder: Any, value: Any) -> Any:
    """A double in every lane of a vector of doubles, or an integer in every word of a vector of bits."""
    return _broadcast(builder, value, WORDS if value.type == INT64 else WIDTH)


# Vectors of bits


def aligned_words(*shape: int) -> Words:
    """Return zeros that start on a cache line, so that no 512 bits straddle two."""
    spare = np.zeros(math.prod(shape) + WORDS, np.uint64)
    return spare[-spare.ctypes.data // 8 % WORDS :][: math.prod(shape)].reshape(shape)


def _define_operator(operations: tuple[Any, ...], instruction: str) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return getattr(builder, instruction)(left, _broadcast(builder, right, WORDS) if right.type == INT64 else right)

    for operation in operations:
        type_callable(operation)(lambda _: lambda left, right: _BITS if left == _BITS else None)
        lower_builtin(operation, _BitsType, types.Any)(lowering(emit))


_define_operator((operator.and_, operator.iand), "and_")
_define_operator((operator.or_, operator.ior), "or_")
_define_operator((operator.xor, operator.ixor), "xor")
_define_operator((operator.add, operator.iadd), "add")
_define_operator((operator.lshift,), "shl")
_define_operator((operator.rshift,), "lshr")
type_callable(operator.invert)(lambda _: lambda value: _BITS if value == _BITS else None)
lower_builtin(operator.invert, _BitsType)(lowering(lambda builder, value: builder.xor(value, _BITS_IR([-1] * WORDS))))


@intrinsic(types.CPointer(types.uint64))
def scratch(builder: Any) -> Any:
    """Room for 16 `Bits`, which stay in registers if every index is a constant."""
    return builder.bitcast(cgutils.alloca_once(builder, ir.ArrayType(_BITS_IR, 16)), INT64.as_pointer())


@intrinsic(_BITS)
def load_from_word(builder: Any, words: Any, word: Any) -> Any:
    """The 512 bits that start at any word. An address can scale that index, where one in vectors takes a shift."""
    return _load(builder, words, word, _BITS_IR)


@intrinsic(types.CPointer(types.uint64))
def vectors_from(builder: Any, words: Any, index: Any) -> Any:
    """The memory from the vector at `index` on."""
    return builder.gep(words, [builder.mul(index, INT64(WORDS))])


@intrinsic(_BITS)
def load(builder: Any, words: Any, index: Any) -> Any:
    """Read the vector at `index`, which counts vectors and not words."""
    return _load(builder, words, builder.mul(index, INT64(WORDS)), _BITS_IR)


@intrinsic(types.none)
def store(builder: Any, words: Any, index: Any, value: Any) -> None:
    builder.store(value, _address(builder, words, builder.mul(index, INT64(WORDS)), _BITS_IR), align=8)


@intrinsic(_BITS)
def load_from_bit(builder: Any, words: Any, bit: Any) -> Any:
    """The 512 bits that start at any bit. Reads nine words."""
    word = builder.ashr(bit, INT64(6))
    low, high = (_load(builder, words, at, _BITS_IR) for at in (word, builder.add(word, INT64(1))))
    return call(builder, "llvm.fshr.v8i64", _BITS_IR, high, low, _broadcast(builder, bit, WORDS))


@intrinsic(_BITS)
def count_ones(builder: Any, value: Any) -> Any:
    """The number of set bits in each word."""
    return call(builder, "llvm.ctpop.v8i64", _BITS_IR, value)


@intrinsic(_BITS)
def where_less(builder: Any, left: Any, right: Any, value: Any) -> Any:
    """The words of `value` whose word in `left` is less than the number `right`, with both taken as signed."""
    return builder.select(builder.icmp_signed("<", left, _broadcast(builder, right, WORDS)), value, _BITS_IR(None))


@intrinsic(types.int64)
def sum_words(builder: Any, value: Any) -> Any:
    return call(builder, "llvm.vector.reduce.add.v8i64", INT64, value)


@intrinsic(types.boolean)
def any_set(builder: Any, value: Any) -> Any:
    nonzero = builder.bitcast(builder.icmp_unsigned("!=", value, _BITS_IR(None)), ir.IntType(WORDS))
    return builder.icmp_unsigned("!=", nonzero, ir.IntType(WORDS)(0))


# Vectors of doubles


def _first_lanes(builder: Any, count: Any) -> Any:
    return builder.icmp_signed("<", _indices(range(WIDTH)), _broadcast(builder, builder.trunc(count, INT32), WIDTH))


@intrinsic(_DOUBLES)
def load_doubles(builder: Any, numbers: Any, at: Any) -> Any:
    """Read a whole vector from `numbers[at]` on, so the buffer must go on for `WIDTH` entries past any table."""
    return _load(builder, numbers, at, _DOUBLES_IR)


@intrinsic(types.none)
def store_doubles(builder: Any, numbers: Any, at: Any, count: Any, vector: Any) -> None:
    """Write the first `count` lanes."""
    address, mask = _address(builder, numbers, at, _DOUBLES_IR), _first_lanes(builder, count)
    call(builder, f"llvm.masked.store.v{WIDTH}f64.p0", ir.VoidType(), vector, address, INT32(8), mask)


@intrinsic(_DOUBLES)
def leading(builder: Any, vector: Any, count: Any) -> Any:
    """Keep the first `count` lanes, and make the rest zero."""
    return builder.select(_first_lanes(builder, count), vector, _DOUBLES_IR(None))


@intrinsic(_DOUBLES)
def unless_zero(builder: Any, vector: Any, guard: Any) -> Any:
    """Make the lanes zero in which `guard` is."""
    return builder.select(builder.fcmp_ordered("!=", guard, _DOUBLES_IR(None)), vector, _DOUBLES_IR(None))


@intrinsic(_DOUBLES)
def plus(builder: Any, first: Any, second: Any) -> Any:
    return builder.fadd(first, second)


@intrinsic(_DOUBLES)
def times(builder: Any, first: Any, second: Any) -> Any:
    return builder.fmul(first, second)


@intrinsic(_DOUBLES)
def larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


@intrinsic(types.float64)
def total(builder: Any, vector: Any) -> Any:
    """The sum of the lanes, taken by halves."""
    while (count := vector.type.count) > 1:
        halves = (range(count // 2), range(count // 2, count))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, _indices(half)) for half in halves))
    return builder.extract_element(vector, INT32(0))
