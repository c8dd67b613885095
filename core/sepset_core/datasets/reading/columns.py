"""From the cells of one column, a block at a time, to its type and its packed values."""

import math
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sepset_core.arrays import Floats, starts_of
from sepset_core.datasets.dataset import MAX_LEVELS, Column, TextColumn, code_type
from sepset_core.datasets.reading.numbers import number_of, numbers_of, plain_numbers
from sepset_core.datasets.reading.options import MAX_PACKED_BYTES, ReadOptions, check_dataset_size
from sepset_core.datasets.reading.words import (
    NO_MEASUREMENT,
    NO_NUMBER,
    NO_VALUE,
    missing_marks,
    refuse_totals,
    respellings,
    tidied,
    tidy,
)
from sepset_core.errors import InvalidRequest, TooLarge, listed, shown
from sepset_core.spelling import written_number

FEW_LEVELS = 20
"""A column with more distinct whole numbers than this is a measurement, and with more words, perhaps an identifier."""
MANY_VALUES = 500
"""So many distinct numbers show a column to be continuous without its other rows."""
_CODE = re.compile(r"0\d+|\d{16,}")
"""Digits that a float would not keep."""


class ColumnBuilder:
    """Keeps a code for each cell's text until the column proves to be continuous or text, and then its number or text.

    `declared` is its type if the upload or the file says so. `first_row` is what messages call the first cell.
    """

    def __init__(self, name: str, declared: str | None, options: ReadOptions, first_row: int) -> None:
        self.name, self.decimal = name, options.decimal or "."
        self.warnings: list[str] = []
        self._declared, self._options, self._first_row = declared, options, first_row
        self._type = declared or "discrete"
        self._codes = {"": 0}
        self._blocks: list[Any] = []
        self._block_bytes = 0
        self._marks: set[str] = set()

    @property
    def repeats(self) -> bool:
        """Whether the cells so far take few values."""
        return self._type == "discrete" and len(self._codes) < MANY_VALUES

    @property
    def nbytes(self) -> int:
        return self._block_bytes + 150 * len(self._codes)

    def add(self, cells: Any) -> None:
        """Take an Arrow array of text or numbers. If it has a dictionary, every entry must be in use."""
        if self.repeats and not self._declared and self._starts_as_measurements(cells):
            self._become_continuous(self._code_numbers())
        known = len(self._codes)
        if self._type == "continuous":
            self._append(self._numbers_of(cells))
        elif self._type == "text":
            self._append(_spelled_out(*self._entries(cells)))
        else:
            texts, places = self._entries(cells)
            codes = [self._codes.setdefault(text, len(self._codes)) for text in texts]
            self._append(np.array(codes, np.min_scalar_type(len(self._codes))).take(places))
        is_full = len(self._codes) > MAX_LEVELS + 1
        if is_full and self._declared:
            raise TooLarge(f"Column {shown(self.name)} has more than {MAX_LEVELS:,} levels, which is the limit.")
        if not self._declared and (is_full or known < MANY_VALUES <= len(self._codes)):
            if self._content(numbers := self._code_numbers()) == "measurements":
                self._become_continuous(numbers)
            elif is_full:
                self._become_text()

    def finish(self, cases_per_row: float = 1) -> Column | TextColumn:
        """Return the column. In a frequency table a few whole numbers repeat in the cases, if not in the rows."""
        numbers = self._code_numbers()
        column: Column | TextColumn
        if self._type == "discrete" and not self._declared:
            column = self._inferred(numbers, cases_per_row)
        elif self._type == "discrete":
            column = self._discrete(list(self._codes), numbers)
        else:
            column = self._continuous() if self._type == "continuous" else self._text()
        self._blocks = []
        if self._marks:
            self.warnings.append(f"In column {shown(self.name)}, {listed(sorted(self._marks))} was read as missing.")
        return column

    def _inferred(self, numbers: list[float], cases_per_row: float) -> Column | TextColumn:
        content = self._content(numbers, cases_per_row)
        if content == "measurements":
            self._become_continuous(numbers)
            return self._continuous()
        self._refuse_totals()
        if len(numbers) - 1 > max(FEW_LEVELS, self._filled() / 2):
            self._become_text()
            return self._text()
        meant = self._meant_words() if content == "words" else list(map(self._meant_number, self._codes, numbers))
        return self._discrete(meant, numbers)

    def _append(self, block: Any) -> None:
        self._blocks.append(block)
        self._block_bytes += block.nbytes
        check_dataset_size(self._block_bytes, MAX_PACKED_BYTES, "bytes when packed")

    def _become_continuous(self, code_numbers: list[float]) -> None:
        texts, numbers = list(self._codes), np.array(code_numbers)
        for code in np.flatnonzero(np.isnan(numbers)).tolist():
            if not self._is_missing(texts[code], NO_MEASUREMENT):
                raise self._no_number(texts[code], int(np.argmax(np.concatenate(self._blocks) == code)))
        self._become("continuous", self._without_missing(numbers).take)

    def _become_text(self) -> None:
        self._become("text", partial(_spelled_out, list(self._codes)))

    def _become(self, type: str, decoded: Callable[[NDArray[Any]], Any]) -> None:
        blocks = self._blocks
        self._type, self._blocks, self._block_bytes, self._codes = type, [], 0, {"": 0}
        for block in blocks:
            self._append(decoded(block))

    def _starts_as_measurements(self, cells: Any) -> bool:
        """Whether a block starts with so many plain numbers that its texts need not be looked at one by one."""
        entries = cells.dictionary if pa.types.is_dictionary(cells.type) else cells
        if len(entries) < MANY_VALUES or (numbers := plain_numbers(entries[: 4 * MANY_VALUES], self.decimal)) is None:
            return False
        texts = map(str, entries[: 4 * MANY_VALUES].to_pylist())
        return len(np.unique(numbers)) >= MANY_VALUES and not any(map(_CODE.fullmatch, texts))

    def _content(self, numbers: list[float], cases_per_row: float = 1) -> Literal["measurements", "counts", "words"]:
        """Judge the texts so far. Measurements may have faulty cells, and counts are a few whole numbers."""
        distinct = {number for number in numbers if not math.isnan(number)}
        if not distinct or any(map(_CODE.fullmatch, self._codes)):
            return "words"
        others = (text for text, number in zip(self._codes, numbers, strict=True) if text and math.isnan(number))
        words = sum(text.casefold() not in NO_MEASUREMENT for text in others)
        has_fractions = not all(map(float.is_integer, distinct))
        if words and (len(distinct) <= max(2, words / 4) or (words > FEW_LEVELS and not has_fractions)):
            return "words"
        if has_fractions or len(distinct) > min(FEW_LEVELS, max(2, self._filled() * cases_per_row / 2)):
            return "measurements"
        return "words" if words else "counts"

    def _code_numbers(self) -> list[float]:
        return [number_of(text, self.decimal) for text in self._codes]

    def _filled(self) -> int:
        return sum(map(np.count_nonzero, self._blocks))

    def _refuse_totals(self) -> None:
        """Look at the last text, if it occurs in the last row alone."""
        codes = self._blocks[-1][self._blocks[-1] > 0]
        if len(codes) > 2 and codes[:-1].max() < codes[-1] == len(self._codes) - 1:
            refuse_totals(next(reversed(self._codes)))

    def _entries(self, cells: Any) -> tuple[list[str], NDArray[Any]]:
        """Return a block's distinct texts, with "" for a missing value, and each row's place among them."""
        if not pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_encode()
        entries, missing = cells.dictionary, self._options.missing
        texts = (entries if pa.types.is_string(entries.type) else entries.cast(pa.string())).to_pylist()
        texts = tidied([text or "" for text in texts] if entries.null_count else texts)
        if missing:
            texts = ["" if text in missing else text for text in texts]
        places = cells.indices.cast(pa.int32()).fill_null(len(texts)) if cells.null_count else cells.indices
        return [*texts, ""], places.to_numpy()

    def _numbers_of(self, cells: Any) -> Floats:
        if pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_decode()
        numbers = numbers_of(cells, self.decimal)
        if len(odd := np.flatnonzero(np.isnan(numbers))) > cells.null_count:
            texts = cells.take(odd).cast(pa.string())
            for text in pc.unique(texts).drop_null().to_pylist():
                if not self._is_missing(tidy(text), NO_MEASUREMENT):
                    raise self._no_number(text, sum(map(len, self._blocks)) + odd[texts.index(text).as_py()])
        return self._without_missing(numbers)

    def _without_missing(self, numbers: Floats) -> Floats:
        """A number that is listed as missing is so however it is written."""
        for text in self._options.missing or ():
            numbers[numbers == number_of(text, self.decimal)] = np.nan
        return numbers

    def _is_missing(self, text: str, marks: frozenset[str]) -> bool:
        if self._options.missing is None and text.casefold() in marks:
            self._marks.add(text)
            return True
        return not text or text in (self._options.missing or ())

    def _no_number(self, text: str, place: int) -> InvalidRequest:
        return InvalidRequest(
            f"Row {self._first_row + place} has {shown(text)} in column {shown(self.name)}, which otherwise holds "
            f"finite numbers with the decimal mark {shown(self.decimal)}. Correct the cell, remove the row if it is "
            "no observation, list the text in 'missing', or upload with another 'decimal', or with "
            "type=COLUMN:discrete, :text or :ignore.",
            column=self.name,
        )

    def _continuous(self) -> Column:
        numbers = np.concatenate(self._blocks)
        # One pattern of bits for each of NaN and zero, so that equal data have one digest.
        numbers += 0.0
        numbers[np.isnan(numbers)] = np.nan
        return Column(self.name, numbers)

    def _text(self) -> TextColumn:
        texts = pa.concat_arrays(self._blocks)
        starts = starts_of(pc.binary_length(texts).to_numpy())
        if not self._declared:
            self.warnings.append(
                f"Column {shown(self.name)} is kept as text, and is no variable, since its values seldom repeat. Save "
                "measurements as bare numbers, without a unit; for states, upload with type=COLUMN:discrete."
            )
        return TextColumn(self.name, starts, np.frombuffer(texts.buffers()[2] or b"", np.uint8, starts[-1]))

    def _discrete(self, texts: list[str], numbers: list[float]) -> Column:
        """`texts` has the level that each code stands for, or "" if it stands for no value."""
        order = {text: math.inf if math.isnan(number) else number for text, number in zip(texts, numbers, strict=True)}
        levels = tuple(sorted(filter(None, order), key=lambda text: (order[text], text)))
        places = dict(zip(levels, range(len(levels)), strict=True))
        recoded = np.array([places.get(text, len(levels)) for text in texts], code_type(len(levels)))
        if not levels:
            self.warnings.append(f"Column {shown(self.name)} has no values.")
        if self._options.missing is None and (kept := sorted(NO_VALUE.intersection(levels))):
            self.warnings.append(
                f"Column {shown(self.name)} keeps {listed(kept)} as a level; list it in 'missing' if it means no value."
            )
        return Column(self.name, np.concatenate([recoded.take(block) for block in self._blocks]), levels)

    def _meant_number(self, text: str, number: float) -> str:
        if math.isnan(number):
            return "" if self._is_missing(text, NO_NUMBER) else text
        # 1.0 and 1 are one level, as programs write either for the same column.
        return text if text.isascii() and text.lstrip("+-").isdigit() else written_number(number)

    def _meant_words(self) -> list[str]:
        if self._options.missing is None:
            self._marks = missing_marks(self.name, self._codes)
        texts = ["" if text in self._marks else text for text in self._codes]
        if self._options.spellings == "keep":
            return texts
        counts = cache(lambda: np.sum([np.bincount(block, minlength=len(texts)) for block in self._blocks], axis=0))
        usual = respellings(
            self.name,
            list(filter(None, texts)),
            lambda text: counts()[self._codes[text]],
            always=self._options.spellings == "merge",
        )
        if usual:
            examples = listed(f"{text} as {level}" for text, level in usual.items())
            self.warnings.append(f"In column {shown(self.name)}, other spellings were read as one level: {examples}.")
        return [usual.get(text, text) for text in texts]


def _spelled_out(texts: list[str], places: NDArray[Any]) -> Any:
    """Return the text at each of `places`, as an Arrow array."""
    entries = pa.array(texts, pa.large_string())
    check_dataset_size(pc.binary_length(entries).to_numpy()[places].sum(), MAX_PACKED_BYTES, "bytes when packed")
    return entries.take(places)
