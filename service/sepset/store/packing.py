"""Values with numpy arrays in them as a stream of bytes, without pickle and without copying the arrays.

The stream is the header's length, the header (MessagePack, with an extension value for each array), and then the
arrays' own bytes, each aligned so that it can be used where it lies.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import ormsgpack

_ARRAY = 1
_LENGTH_BYTES = 8
_ALIGNMENT = 64


def pack(value: Any) -> Iterator[memoryview]:
    arrays: list[memoryview] = []
    offset = 0

    def encode_array(item: Any) -> Any:
        nonlocal offset
        if isinstance(item, np.generic):
            return item.item()
        if not isinstance(item, np.ndarray):
            raise TypeError(f"cannot store a {type(item).__name__}")
        arrays.append(item.ravel().view(np.uint8).data)
        start, offset = offset, _aligned(offset + item.nbytes)
        return ormsgpack.Ext(_ARRAY, ormsgpack.packb([item.dtype.str, item.shape, start]))

    header = ormsgpack.packb(value, default=encode_array)
    for piece in (memoryview(len(header).to_bytes(_LENGTH_BYTES, "little") + header), *arrays):
        yield piece
        yield memoryview(bytes(_aligned(len(piece)) - len(piece)))


def unpack(chunks: Iterable[bytes], size: int) -> Any:
    """Read a stream of `size` bytes. The arrays are writable views of one buffer."""
    spare = np.empty(size + _ALIGNMENT, np.uint8)
    buffer, filled = spare[-spare.ctypes.data % _ALIGNMENT :][:size], 0
    for chunk in chunks:
        buffer.data[filled : filled + len(chunk)] = chunk
        filled += len(chunk)
    if filled != size:
        raise EOFError(f"{filled} of {size} stored bytes arrived")
    header_end = _LENGTH_BYTES + int.from_bytes(buffer[:_LENGTH_BYTES].tobytes(), "little")

    def array(_: int, description: bytes) -> Any:
        dtype, shape, start = ormsgpack.unpackb(description)
        return np.frombuffer(buffer.data, dtype, math.prod(shape), _aligned(header_end) + start).reshape(shape)

    return ormsgpack.unpackb(buffer.data[_LENGTH_BYTES:header_end], ext_hook=array)


def _aligned(offset: int) -> int:
    return offset + -offset % _ALIGNMENT
