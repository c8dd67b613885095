"""An immutable table of observations, packed by column, and its canonical form."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import ormsgpack
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Floats
from sepset_core.errors import UnknownVariable, listed, shown, suggestion
from sepset_core.spelling import folded, written_number

MAX_LEVELS = 65_535
MAX_COUNTABLE_VALUES = 255
_LENGTH_BYTES = 8
_ALIGNMENT = 64


@dataclass(frozen=True, eq=False)
class Column:
    """A continuous column holds numbers, with NaN where one is missing, and has no `levels`.

    A discrete one holds each row's place in `levels`, or `len(levels)` where it is missing.
    """

    name: str
    values: NDArray[Any]
    levels: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @property
    def size(self) -> int:
        return len(self.levels or ())

    def absent(self) -> Flags:
        absent: Flags = np.isnan(self.values) if self.levels is None else self.values == len(self.levels)
        return absent

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(self.absent()))

    @cached_property
    def level_numbers(self) -> Floats | None:
        """What each level counts as in a correlation: its number, or 0 and 1 for two words. None for more words."""
        try:
            numbers = np.array(self.levels or (), np.float64)
        except ValueError:
            numbers = np.array([np.nan])
        if np.isfinite(numbers).all():
            return numbers
        return np.arange(self.size, dtype=np.float64) if self.size <= 2 else None

    @cached_property
    def magnitude(self) -> float:
        """The largest absolute value among the column's numbers."""
        numbers = self.values if self.levels is None else np.asarray(self.level_numbers)
        return float(max(np.fmax.reduce(numbers, initial=0), -np.fmin.reduce(numbers, initial=0)))

    def numbers(self, rows: Any) -> Floats:
        """Return some rows as numbers, none of them missing."""
        numbers: Floats = (
            self.values[rows] if self.levels is None else np.asarray(self.level_numbers)[self.values[rows]]
        )
        return numbers

    def counted(self) -> "Column":
        """Return a continuous column as a discrete one if it repeats a few values, and any other as it is."""
        if self.levels is not None:
            return self
        return self._as_discrete or self

    @cached_property
    def _as_discrete(self) -> "Column | None":
        if len(np.unique(self.values[:10_000])) > MAX_COUNTABLE_VALUES + 1:
            return None
        numbers = np.unique(self.values)
        numbers = numbers[~np.isnan(numbers)]
        if len(numbers) > min(MAX_COUNTABLE_VALUES, (len(self.values) - self.missing) / 2):
            return None
        codes = np.searchsorted(numbers, self.values).astype(code_type(len(numbers)))
        return Column(self.name, codes, tuple(map(written_number, numbers.tolist())))


class Dataset:
    """Columns of equal length, with distinct names."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = tuple(columns)
        self.rows = len(columns[0].values)
        self._numbers = {column.name: number for number, column in enumerate(columns)}

    def index(self, name: str) -> int:
        """Return the place of the column with this name, or of the only one that is the same when folded."""
        if name in self._numbers:
            return self._numbers[name]
        if len(alike := self._folded_numbers.get(folded(name), [])) == 1:
            return alike[0]
        hint = suggestion(name, list(self._numbers)) or f" Its columns are {listed(self._numbers, 5)}."
        raise UnknownVariable(f"The dataset has no column {shown(name)}.{hint}", variable=name[:200])

    @cached_property
    def _folded_numbers(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for name, number in self._numbers.items():
            numbers.setdefault(folded(name), []).append(number)
        return numbers

    @property
    def nbytes(self) -> int:
        return sum(500 + 80 * column.size + column.values.nbytes for column in self.columns)

    def canonical(self) -> Iterator[memoryview]:
        """Yield the stored form, without copying the columns. No release changes it; docs/data.md states it."""
        columns = [{"name": column.name, "levels": column.levels} for column in self.columns]
        header = ormsgpack.packb({"columns": columns, "rows": self.rows}, option=ormsgpack.OPT_SORT_KEYS)
        start = memoryview(len(header).to_bytes(_LENGTH_BYTES, "little") + header)
        for piece in (start, *(column.values.view(np.uint8).data for column in self.columns)):
            yield piece
            yield memoryview(bytes(-len(piece) % _ALIGNMENT))

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for piece in self.canonical():
            digest.update(piece)
        return digest.hexdigest()

    @classmethod
    def from_canonical(cls, chunks: Iterable[bytes], size: int) -> "Dataset":
        """Read a stored form of `size` bytes into one buffer, of which the columns are views."""
        buffer, filled = np.empty(size, np.uint8).data, 0
        for chunk in chunks:
            buffer[filled : filled + len(chunk)] = chunk
            filled += len(chunk)
        if filled != size:
            raise EOFError(f"{filled} of {size} stored bytes arrived")
        end = _LENGTH_BYTES + int.from_bytes(buffer[:_LENGTH_BYTES], "little")
        header, columns = ormsgpack.unpackb(buffer[_LENGTH_BYTES:end]), []
        for entry in header["columns"]:
            levels = None if entry["levels"] is None else tuple(entry["levels"])
            start = end + -end % _ALIGNMENT
            values = np.frombuffer(buffer, "<f8" if levels is None else code_type(len(levels)), header["rows"], start)
            columns.append(Column(entry["name"], values, levels))
            end = start + values.nbytes
        return cls(columns)


def code_type(levels: int) -> np.dtype[Any]:
    """Return the smallest type that holds the codes of this many levels, and one more for a missing value."""
    return np.dtype("u1" if levels < 256 else "<u2")


def complete_rows(columns: Iterable[Column]) -> Flags | None:
    """Return which rows have a value in every one of `columns`, or None if all do."""
    absent = None
    for column in columns:
        if column.missing:
            absent = column.absent() if absent is None else absent | column.absent()
    return None if absent is None else ~absent
