"""A model from its canonical form, without making a Python float of each entry of its large tables."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import ormsgpack

from sepset.trials import LOADING_BYTES
from sepset_core.allowance import reserve
from sepset_core.arrays import Floats
from sepset_core.collector import collector_paused
from sepset_core.models import Model, build_model

_TABLES_EXPANSION, _STRUCTURE_EXPANSION = 3, 10
"""The memory that decoding takes, for each stored byte."""

# A key, a length of 256 or more, and the start of a float that is not negative, which no UTF-8 text can hold.
_TABLE = re.compile(rb"(\xadprobabilities|\xa6values)(\xdc[^\x00].|\xdd....)(?=\xcb[\x00-\x7f])", re.DOTALL)
_AFTER_VALUES = b"\xa9variables"
_ENTRY = np.dtype([("marker", "u1"), ("number", ">f8")])
_FLOAT = 0xCB


def model_weight(size: int) -> int:
    """Return the memory to reserve for a stored model of `size` bytes. A vast one may be mostly tables."""
    return min(_STRUCTURE_EXPANSION * size, LOADING_BYTES + _TABLES_EXPANSION * size)


@collector_paused()
def decode_model(chunks: Iterable[bytes], _: int) -> Model:
    return build_model(_document(chunks))


def _document(chunks: Iterable[bytes]) -> Any:
    packed = bytearray()
    for chunk in chunks:
        packed += chunk
    structure, tables = _without_tables(packed)
    del packed
    reserve(_STRUCTURE_EXPANSION * len(structure))
    return ormsgpack.unpackb(structure, ext_hook=lambda _, number: tables[int.from_bytes(number)])


def _without_tables(packed: bytearray) -> tuple[bytearray, list[Floats]]:
    """Return the MessagePack with a numbered extension value in place of each large table, and those tables."""
    structure, tables, copied, place = bytearray(), list[Floats](), 0, 0
    while found := _TABLE.search(packed, place):
        place, count = found.end(), int.from_bytes(found[2][1:])
        end = place + count * _ENTRY.itemsize
        # The shorter key would fit in the bytes of a float, so the key that follows it must be there too.
        if end > len(packed) or (found[1].endswith(b"values") and not packed.startswith(_AFTER_VALUES, end)):
            continue
        entries = np.frombuffer(packed, _ENTRY, count, place)
        if (entries["marker"] == _FLOAT).all():
            structure += packed[copied : found.start(2)] + ormsgpack.packb(ormsgpack.Ext(0, len(tables).to_bytes(4)))
            tables.append(entries["number"].astype(np.float64))
            copied = place = end
    return (structure + packed[copied:] if tables else packed), tables
