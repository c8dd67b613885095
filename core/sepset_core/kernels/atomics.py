"""Atomic operations on arrays of 64-bit counters, by which the threads in one kernel share out work."""

from typing import Any

from numba import types

from sepset_core.kernels.intrinsics import INT32, INT64, call, intrinsic


@intrinsic(types.int64)
def atomic_read(builder: Any, counters: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(counters, [index]), "acquire", 8)


@intrinsic(types.none)
def atomic_add(builder: Any, counters: Any, index: Any, amount: Any) -> None:
    builder.atomic_rmw("add", builder.gep(counters, [index]), amount, "acq_rel")


@intrinsic(types.boolean)
def atomic_claim(builder: Any, counters: Any, index: Any, expected: Any) -> Any:
    """Add one to a counter if it still holds `expected`, and say whether it did."""
    following = builder.add(expected, INT64(1))
    outcome = builder.cmpxchg(builder.gep(counters, [index]), expected, following, "acq_rel", "acquire")
    return builder.extract_value(outcome, 1)


@intrinsic(types.none)
def yield_processor(builder: Any) -> None:
    call(builder, "sched_yield", INT32)
