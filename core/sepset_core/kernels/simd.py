"""What bit-parallel kernels need and numba lacks: 512-bit values, bare pointers and atomic counters.

LLVM lowers `<8 x i64>` to whatever the processor has, so the same numbers come out with or without AVX-512.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from sepset_core.arrays import Words
from sepset_core.kernels.compiler import kernel

WORDS = 8
LANES = 64 * WORDS

Lanes = Any
"""512 bits in a kernel. `& | ^ ~` act on all of them, and `+ << >>` on each of the eight words."""

# These kernels allocate nothing, so they need no reference counts, which would be atomic operations in inner loops.
outer = kernel(_nrt=False)
inner = kernel(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, WORDS)
_LanesType = type("LanesType", (types.Type,), {"__module__": __name__, "__qualname__": "_LanesType"})
_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def aligned_words(*shape: int) -> Words:
    """Return zeros that start on a cache line, so that no 512 bits straddle two."""
    spare = np.zeros(math.prod(shape) + WORDS, np.uint64)
    return spare[-spare.ctypes.data // 8 % WORDS :][: math.prod(shape)].reshape(shape)


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM callable in kernels. Arrays reach it as pointers, and integers as 64 bits."""

    def declare(emit: Callable[..., Any]) -> Any:
        @type_callable(emit)  # type: ignore[untyped-decorator]
        def _(_: Any) -> Any:
            return lambda first=None, second=None, third=None: result(first) if result is _pointer_to else result

        lower_builtin(emit, types.VarArg(types.Any))(_lowering(emit))
        return emit

    return declare


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def plain(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            return context.cast(builder, value, kind, types.int64) if isinstance(kind, types.Integer) else value

        made = emit(builder, *map(plain, signature.args, values))
        return context.get_dummy_value() if made is None else made

    return lower


def _pointer_to(array: Any) -> Any:
    return types.CPointer(array.dtype)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _spread(builder: Any, word: Any) -> Any:
    if word.type == _VECTOR:
        return word
    first = builder.insert_element(_VECTOR(None), word, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WORDS)(None))


def _at_word(builder: Any, words: Any, word: Any) -> Any:
    return builder.bitcast(builder.gep(words, [word]), _VECTOR.as_pointer())


def _define_operator(operations: tuple[Any, ...], name: str) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return getattr(builder, name)(left, _spread(builder, right))

    for operation in operations:
        type_callable(operation)(lambda _: lambda left, right: _lanes if left == _lanes else None)
        lower_builtin(operation, _LanesType, types.Any)(_lowering(emit))


_define_operator((operator.and_, operator.iand), "and_")
_define_operator((operator.or_, operator.ior), "or_")
_define_operator((operator.xor, operator.ixor), "xor")
_define_operator((operator.add, operator.iadd), "add")
_define_operator((operator.lshift,), "shl")
_define_operator((operator.rshift,), "lshr")
type_callable(operator.invert)(lambda _: lambda value: _lanes if value == _lanes else None)
lower_builtin(operator.invert, _LanesType)(_lowering(lambda builder, value: builder.xor(value, _VECTOR([-1] * WORDS))))


@_instruction(_pointer_to)
def pointer(builder: Any, array: Any) -> Any:
    """The array as flat memory, whose indexing does not test for negative numbers."""
    return array


@_instruction(types.CPointer(types.uint64))
def scratch(builder: Any) -> Any:
    """Room for 16 `Lanes`, which stay in registers if every index is a constant."""
    return builder.bitcast(cgutils.alloca_once(builder, ir.ArrayType(_VECTOR, 16)), _WORD.as_pointer())


@_instruction(_lanes)
def spread(builder: Any, word: Any) -> Any:
    return _spread(builder, word)


@_instruction(_lanes)
def load(builder: Any, words: Any, index: Any) -> Any:
    return builder.load(_at_word(builder, words, builder.mul(index, _WORD(WORDS))), align=8)


@_instruction(types.none)
def store(builder: Any, words: Any, index: Any, value: Any) -> None:
    builder.store(value, _at_word(builder, words, builder.mul(index, _WORD(WORDS))), align=8)


@_instruction(types.none)
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """Start to read an item that will soon be wanted. An index out of bounds does no harm."""
    item, flag = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t), ir.IntType(32)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), item, flag(0), flag(3), flag(1))


@_instruction(_lanes)
def load_from_bit(builder: Any, words: Any, bit: Any) -> Any:
    """The 512 bits that start at any bit. Reads nine words."""
    word = builder.ashr(bit, _WORD(6))
    low, high = (builder.load(_at_word(builder, words, at), align=8) for at in (word, builder.add(word, _WORD(1))))
    return _call(builder, "llvm.fshr.v8i64", _VECTOR, high, low, _spread(builder, bit))


@_instruction(_lanes)
def count_ones(builder: Any, value: Any) -> Any:
    """The number of set bits in each word."""
    return _call(builder, "llvm.ctpop.v8i64", _VECTOR, value)


@_instruction(_lanes)
def where_set(builder: Any, test: Any, value: Any) -> Any:
    """The words of `value` whose word in `test` is not zero."""
    return builder.select(builder.icmp_unsigned("!=", test, _VECTOR(None)), value, _VECTOR(None))


@_instruction(types.int64)
def sum_words(builder: Any, value: Any) -> Any:
    return _call(builder, "llvm.vector.reduce.add.v8i64", _WORD, value)


@_instruction(types.boolean)
def any_set(builder: Any, value: Any) -> Any:
    nonzero = builder.bitcast(builder.icmp_unsigned("!=", value, _VECTOR(None)), ir.IntType(WORDS))
    return builder.icmp_unsigned("!=", nonzero, ir.IntType(WORDS)(0))


@_instruction(types.int64)
def choose(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """One of two integers, without a branch: for conditions that are as good as coin tosses."""
    selected = builder.select(condition, chosen, otherwise)
    selected.set_metadata("unpredictable", builder.module.add_metadata([]))
    return selected


@_instruction(types.int64)
def atomic_read(builder: Any, counters: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(counters, [index]), "acquire", 8)


@_instruction(types.none)
def atomic_add(builder: Any, counters: Any, index: Any, amount: Any) -> None:
    builder.atomic_rmw("add", builder.gep(counters, [index]), amount, "acq_rel")


@_instruction(types.boolean)
def atomic_claim(builder: Any, counters: Any, index: Any, expected: Any) -> Any:
    """Add one to a counter if it still holds `expected`, and say whether it did."""
    following = builder.add(expected, _WORD(1))
    return builder.extract_value(
        builder.cmpxchg(builder.gep(counters, [index]), expected, following, "acq_rel", "acquire"), 1
    )


@_instruction(types.none)
def yield_processor(builder: Any) -> None:
    _call(builder, "sched_yield", ir.IntType(32))
