"""Vectors of doubles for the inner loops, which LLVM lowers on any processor.

Products and sums are never fused or reordered, so the width of the hardware does not change a result.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from sepset_core.kernels.compiler import kernel

WIDTH = 32

Pointer = Any
"""What `sepset_core.kernels.simd.pointer` returns: indexed like an array, with no wrapping of negative indices."""

as_int: Any = np.int64
"""Widens a number, so that a subroutine is compiled for one signature and a loop counts in one type."""

subroutine = kernel(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)
"""For kernels that only other kernels call, and that allocate nothing. They compile faster."""

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INDEX = ir.IntType(32)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("InferenceLanes")
_DOUBLES = types.CPointer(types.float64)


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Any) -> None:
        super().__init__(manager, lanes, _VECTOR)


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make an intrinsic of a function that takes an IR builder and the arguments."""

    def define(emit: Callable[..., Any]) -> Any:
        typed = result(*parameters), lambda context, builder, signature, arguments: emit(builder, *arguments)
        by_count = [lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed, lambda _, a, b, c, d: typed]
        return intrinsic(by_count[len(parameters) - 1])

    return define


def _repeated(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, WIDTH)(None)
    return builder.shuffle_vector(builder.insert_element(empty, value, _INDEX(0)), empty, _indices([0] * WIDTH))


def _indices(numbers: Any) -> Any:
    return ir.VectorType(_INDEX, len(numbers))(list(numbers))


def _below(builder: Any, count: Any) -> Any:
    return builder.icmp_signed("<", _indices(range(WIDTH)), _repeated(builder, builder.trunc(count, _INDEX)))


def _vector_at(builder: Any, numbers: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(numbers, [at]), _VECTOR.as_pointer())


@_operation(_LANES, _DOUBLES, types.int64)
def load(builder: Any, numbers: Any, at: Any) -> Any:
    """Read a whole vector, so the buffer must go on for `WIDTH` entries past any table."""
    return builder.load(_vector_at(builder, numbers, at), align=8, typ=_VECTOR)


@_operation(types.void, _DOUBLES, types.int64, types.int64, _LANES)
def store(builder: Any, numbers: Any, at: Any, count: Any, vector: Any) -> None:
    """Write the first `count` lanes."""
    arguments = [vector, _vector_at(builder, numbers, at), _INDEX(8), _below(builder, count)]
    shape = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(get_or_insert_function(builder.module, shape, f"llvm.masked.store.v{WIDTH}f64.p0"), arguments)


@_operation(_LANES, types.float64)
def repeat(builder: Any, value: Any) -> Any:
    return _repeated(builder, value)


@_operation(_LANES, _LANES, types.int64)
def leading(builder: Any, vector: Any, count: Any) -> Any:
    """Keep the first `count` lanes, and make the rest zero."""
    return builder.select(_below(builder, count), vector, _VECTOR(None))


@_operation(_LANES, _LANES, _LANES)
def unless_zero(builder: Any, vector: Any, guard: Any) -> Any:
    """Make the lanes zero in which `guard` is."""
    return builder.select(builder.fcmp_ordered("!=", guard, _VECTOR(None)), vector, _VECTOR(None))


@_operation(_LANES, _LANES, _LANES)
def plus(builder: Any, first: Any, second: Any) -> Any:
    return builder.fadd(first, second)


@_operation(_LANES, _LANES, _LANES)
def times(builder: Any, first: Any, second: Any) -> Any:
    return builder.fmul(first, second)


@_operation(_LANES, _LANES, _LANES)
def larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


@_operation(types.float64, _LANES)
def total(builder: Any, vector: Any) -> Any:
    while (count := vector.type.count) > 1:
        halves = (range(count // 2), range(count // 2, count))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, _indices(half)) for half in halves))
    return builder.extract_element(vector, _INDEX(0))
