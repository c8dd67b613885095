"""Checks on the raw values of a document. `where` names the value in the error."""

import math
from array import array
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Ragged, starts_of
from sepset_core.errors import InvalidModel, listed, shown, suggestion
from sepset_core.models.limits import MAX_NAME_LENGTH, MAX_TABLE_ENTRIES, check_size


def an_object(value: Any, where: str, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InvalidModel(f"{where} must be an object with {listed(required or optional)}, not {shown(value)}.")
    for key in value:
        if key not in required and key not in optional:
            known = [*required, *optional]
            hint = suggestion(key, known) or f" Its fields are {listed(known)}."
            raise InvalidModel(f"{where} has an unknown field {shown(key)}.{hint}")
    for key in required:
        if key not in value:
            raise InvalidModel(f"{where} needs the field {shown(key)}.")
    return value


def a_list(value: Any, where: str, length: int | None = None) -> Sequence[Any]:
    if not isinstance(value, (list, tuple)) or length not in (None, len(value)):
        raise InvalidModel(f"{where} must be a list{f' of {length}' if length else ''}, not {shown(value)}.")
    return value


def a_name(value: Any, where: str) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= MAX_NAME_LENGTH:
        raise InvalidModel(f"{where} must be text of 1 to {MAX_NAME_LENGTH:,} characters, not {shown(value)}.")
    return value


def distinct(names: Sequence[str], where: str) -> None:
    if len(set(names)) < len(names):
        seen = set()
        for name in names:
            if name in seen:
                raise InvalidModel(f"{shown(name)} occurs twice in {where}.")
            seen.add(name)


def a_choice(value: Any, where: str, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InvalidModel(f"{where} must be one of {listed(choices)}, not {shown(value)}.")
    return value


def a_flag(value: Any, where: str) -> bool:
    if not isinstance(value, bool):
        raise InvalidModel(f"{where} must be true or false, not {shown(value)}.")
    return value


def a_whole_number(value: Any, where: str, least: int) -> int:
    if type(value) is not int or not least <= value < 2**63:
        raise InvalidModel(f"{where} must be a whole number of at least {least}, not {shown(value)}.")
    return value


def a_number(value: Any, where: str) -> float:
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not math.isfinite(value):
        raise InvalidModel(f"{where} must be a finite number, not {shown(value)}.")
    return float(value) + 0.0  # Adding zero turns -0.0 into 0.0, so that equal models have one digest.


class NumberRows:
    """Gathers many arrays, nested or flat, into one buffer without a numpy call for each."""

    def __init__(self) -> None:
        self._numbers = array("d")
        self._lengths: list[int] = []

    def add(self, value: Any, shape: Sequence[int], where: str) -> None:
        size = 1
        for side in shape:
            size *= side
            check_size(len(self._numbers) + size, MAX_TABLE_ENTRIES, "table entries")
        flat = value.ravel() if isinstance(value, np.ndarray) else _flattened(value, shape, where)
        if len(flat) != size:
            raise InvalidModel(f"{where} has {len(flat):,} numbers; its shape {shown(list(shape))} needs {size:,}.")
        if isinstance(flat, np.ndarray):
            self._numbers.frombytes(flat.astype(np.float64, copy=False).tobytes())
        else:
            self._numbers.fromlist(flat)
        self._lengths.append(size)

    def rows(self) -> Ragged[np.float64]:
        return Ragged(starts_of(self._lengths), np.frombuffer(self._numbers) + 0.0)


def finite_numbers(value: Any, shape: Sequence[int], where: str) -> Floats:
    """Return one array, nested or flat, as a flat one."""
    gathered = NumberRows()
    gathered.add(value, shape, where)
    numbers = gathered.rows().items
    if not np.isfinite(numbers).all():
        raise InvalidModel(f"{where} must hold finite numbers only.")
    return numbers


def first_bad_weight(weights: Ragged[np.float64]) -> tuple[int, float] | None:
    """Return the row and value of the first number that is negative or not finite."""
    bad = np.flatnonzero(~((weights.items >= 0) & (weights.items < np.inf)))
    if not bad.size:
        return None
    return int(np.searchsorted(weights.starts, bad[0], side="right")) - 1, float(weights.items[bad[0]])


def _flattened(value: Any, shape: Sequence[int], where: str) -> list[float]:
    level = list(value) if isinstance(value, (list, tuple)) else [value]
    if level and isinstance(level[0], (list, tuple)):
        level = [value]
        for side in shape:
            if not all(isinstance(row, (list, tuple)) and len(row) == side for row in level):
                raise InvalidModel(f"{where} must be flat, or nested in the shape {shown(list(shape))}.")
            level = list(chain.from_iterable(level))
    if not set(map(type, level)) <= {int, float}:
        for item in level:
            a_number(item, f"Each entry of {where[0].lower()}{where[1:]}")
    return level
