"""How a function that emits LLVM becomes one that kernels can call.

An intrinsic is defined with an IR builder as its first parameter, and is called without it.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

INT32, INT64 = ir.IntType(32), ir.IntType(64)


def intrinsic(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Define an intrinsic of up to four arguments. `result` is a numba type, or a function of the first argument's."""

    def result_type(first: Any = None, second: Any = None, third: Any = None, fourth: Any = None) -> Any:
        return result if isinstance(result, types.Type) else result(first)

    def define(emit: Callable[..., Any]) -> Any:
        type_callable(emit)(lambda _: result_type)
        lower_builtin(emit, types.VarArg(types.Any))(lowering(emit))
        return emit

    return define


def lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Adapt `emit` to numba's `lower_builtin`. Arrays reach it as pointers, and integers as 64 bits."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def plain(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            return context.cast(builder, value, kind, types.int64) if isinstance(kind, types.Integer) else value

        made = emit(builder, *map(plain, signature.args, values))
        return context.get_dummy_value() if made is None else made

    return lower


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Emit a call to a function of LLVM's or of the C library's."""
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)
