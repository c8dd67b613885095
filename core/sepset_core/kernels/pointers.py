"""Bare pointers, and other ways to keep branches and waits for memory out of an inner loop."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from sepset_core.kernels.intrinsics import INT32, call, intrinsic

Pointer = Any
"""What `pointer` returns."""

as_int: Any = np.int64
"""Widens a number, so that a subroutine is compiled for one signature and a loop counts in one type."""


@intrinsic(lambda array: types.CPointer(array.dtype))
def pointer(builder: Any, array: Any) -> Any:
    """The array as flat memory, whose indexing does not test for negative numbers."""
    return array


@intrinsic(types.none)
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """Start to read an item that will soon be wanted. An index out of bounds does no harm."""
    item = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t)
    call(builder, "llvm.prefetch.p0", ir.VoidType(), item, INT32(0), INT32(3), INT32(1))


@intrinsic(types.int64)
def choose(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """One of two integers, without a branch: for conditions that are as good as coin tosses."""
    selected = builder.select(condition, chosen, otherwise)
    selected.set_metadata("unpredictable", builder.module.add_metadata([]))
    return selected
