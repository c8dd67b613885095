"""From the cells of one column, a block at a time, to its type and its packed values."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Floats
from sepset_core.datasets.dataset import MAX_LEVELS, Column, code_type
from sepset_core.datasets.reading.numbers import parsed
from sepset_core.errors import InvalidRequest, TooLarge, listed, shown
from sepset_core.spelling import folded, written_number

MAX_WHOLE_LEVELS = 20
"""A column with more distinct whole numbers than this is a measurement."""
PLAINLY_CONTINUOUS = 500
"""From this many distinct numbers on, a column's texts are no longer kept."""
NO_NUMBER = frozenset(["na", "n/a", "#n/a", "#nv", "nan", "-nan", "null", "<na>", "\\n", "."])
NO_MEASUREMENT = NO_NUMBER | {"none", "?", "-"}
"""These mean a missing value among measurements, but could be states beside a few whole numbers."""
_TOTALS = frozenset(["total", "totals", "grand total", "sum", "summe", "gesamt"])
_CODE = re.compile(r"0\d+")


def tidy(cell: str) -> str:
    """Drop a cell's padding, and the quotes that a space before them hid from the parser."""
    text = cell.replace("\0", "").strip()
    if cell.startswith(' "') and text.endswith('"'):
        text = text[1:-1].strip()
    return unicodedata.normalize("NFC", text)


def is_total(text: str) -> bool:
    return text.casefold().rstrip(":") in _TOTALS


def totals_refused(text: str) -> InvalidRequest:
    return InvalidRequest(
        f"The last row, {shown(text)}, looks like totals; remove it. If it is an observation, name its column and "
        "upload with type=COLUMN:discrete."
    )


class ColumnBuilder:
    """Keeps a code for each cell's text until the column proves continuous, and from then on its number.

    `kind` is "discrete" or "continuous" if the upload says so. `first_row` is what messages call the first cell.
    """

    def __init__(self, name: str, kind: str | None, decimal: str, missing: Sequence[str] | None, first_row: int):
        self.name = name
        self.warnings: list[str] = []
        self._kind, self.decimal, self._missing, self._first_row = kind, decimal, missing, first_row
        self._codes = {"": 0}
        self._blocks: list[NDArray[Any]] = []
        self._block_bytes = 0
        self._markers: set[str] = set()
        self._holds_numbers = self._left_out = False

    @property
    def repeats(self) -> bool:
        """Whether the cells so far take few values."""
        return not self._holds_numbers and len(self._codes) < PLAINLY_CONTINUOUS

    @property
    def nbytes(self) -> int:
        return self._block_bytes + 150 * len(self._codes)

    def add(self, cells: Any) -> None:
        """Take an Arrow array of text or numbers. If it has a dictionary, every entry must be in use."""
        if self._left_out:
            return
        if not self._holds_numbers and self._kind != "discrete" and self._starts_as_numbers(cells):
            self._turn_to_numbers()
        if self._holds_numbers:
            block = self._numbers_of(cells, lambda place: sum(map(len, self._blocks)) + place)
        else:
            block = self._codes_of(cells)
        self._blocks.append(block)
        self._block_bytes += block.nbytes
        if len(self._codes) > MAX_LEVELS + 1:
            if self._kind:
                raise TooLarge(f"Column {shown(self.name)} has more than {MAX_LEVELS:,} levels, which is the limit.")
            self.warnings.append(f"Column {shown(self.name)} has more than {MAX_LEVELS:,} texts, and was left out.")
            self._left_out, self._blocks, self._codes, self._block_bytes = True, [], {}, 0

    def finish(self) -> Column | None:
        if self._left_out:
            return None
        column = self._continuous() if self._holds_numbers else self._typed()
        if self._markers:
            self.warnings.append(f"In column {shown(self.name)}, {listed(sorted(self._markers))} was read as missing.")
        return column

    def _starts_as_numbers(self, cells: Any) -> bool:
        """Whether a block starts with so many distinct numbers, and so little else, that its texts do not matter."""
        most = 4 * PLAINLY_CONTINUOUS
        distinct = cells.dictionary[:most] if pa.types.is_dictionary(cells.type) else pc.unique(cells[:most])
        if len(distinct) <= MAX_WHOLE_LEVELS:
            return False
        texts = distinct.cast(pa.string())
        numbers = parsed(texts, self.decimal)
        numbers = numbers[~np.isnan(numbers)]
        if len(numbers) < 0.9 * len(texts) or not (len(numbers) >= PLAINLY_CONTINUOUS or (numbers % 1).any()):
            return False
        return not pc.any(pc.match_substring_regex(texts, f"^{_CODE.pattern}$")).as_py()

    def _codes_of(self, cells: Any) -> NDArray[Any]:
        cells, codes = cells.dictionary_encode(), self._codes
        texts = map(tidy, cells.dictionary.cast(pa.string()).fill_null("").to_pylist())
        known = [0 if text in (self._missing or ()) else codes.setdefault(text, len(codes)) for text in texts]
        places = cells.indices.cast(pa.int32()).fill_null(len(known)) if cells.null_count else cells.indices
        block: NDArray[Any] = np.array([*known, 0], np.min_scalar_type(len(codes))).take(places.to_numpy())
        return block

    def _numbers_of(self, cells: Any, row_of: Callable[[int], int]) -> Floats:
        if pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_decode()
        if pa.types.is_string(cells.type):
            numbers = parsed(cells, self.decimal)
        else:
            numbers = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False, writable=True)
        if len(odd := np.flatnonzero(~np.isfinite(numbers))):
            texts = cells.take(odd).cast(pa.string())
            for text in pc.unique(texts).drop_null().to_pylist():
                if not self._is_missing(tidy(text), NO_MEASUREMENT):
                    raise self._no_number(text, row_of(odd[texts.index(text).as_py()]))
        if self._missing:
            numbers[np.isin(numbers, parsed(pa.array(self._missing), self.decimal))] = np.nan
        return numbers

    def _is_missing(self, text: str, markers: frozenset[str]) -> bool:
        if self._missing is None and text.casefold() in markers:
            self._markers.add(text)
            return True
        return not text or text in (self._missing or ())

    def _turn_to_numbers(self) -> None:
        texts = pa.array(list(self._codes))
        numbers = self._numbers_of(texts, lambda code: int(np.argmax(np.concatenate(self._blocks) == code)))
        self._holds_numbers, self._blocks, self._codes = True, [numbers.take(block) for block in self._blocks], {}
        self._block_bytes = sum(block.nbytes for block in self._blocks)

    def _continuous(self) -> Column:
        numbers, self._blocks = np.concatenate(self._blocks), []
        # One pattern of bits for each of NaN and zero, so that equal data have one digest.
        numbers += 0.0
        numbers[np.isnan(numbers)] = np.nan
        return Column(self.name, numbers)

    def _typed(self) -> Column:
        texts = list(self._codes)
        numbers = parsed(pa.array(texts), self.decimal)
        is_number = ~np.isnan(numbers)
        is_word = ~is_number & [bool(text) and text.casefold() not in NO_MEASUREMENT for text in texts]
        is_plain = self._kind is None and is_number.any() and not any(map(_CODE.fullmatch, texts))
        if self._kind == "continuous" or (is_plain and self._measures(numbers[is_number], is_word)):
            self._turn_to_numbers()
            return self._continuous()
        if is_plain and not is_word.any():
            # 1.0 and 1 are one level, as programs write either for the same column.
            texts = [
                written_number(number) if number == number and not text.lstrip("+-").isdigit() else text
                for text, number in zip(texts, numbers.tolist(), strict=True)
            ]
            texts = ["" if self._is_missing(text, NO_NUMBER) else text for text in texts]
        elif not self._kind and is_total(texts[-1]) and self._occurs_only_last(len(texts) - 1):
            raise totals_refused(texts[-1])
        return self._discrete(texts, numbers)

    def _measures(self, numbers: Floats, is_word: Flags) -> bool:
        """Whether the column is one of measurements, perhaps with faulty cells, and not one of states."""
        distinct = len(np.unique(numbers))
        if distinct <= is_word.sum() / 4 or (is_word.any() and distinct <= 2):
            return False
        rows = sum(np.count_nonzero(block) for block in self._blocks)
        return bool((numbers % 1).any()) or distinct > min(MAX_WHOLE_LEVELS, max(2, rows / 2))

    def _occurs_only_last(self, code: int) -> bool:
        codes = np.concatenate(self._blocks)
        codes = codes[codes > 0]
        return len(codes) > 2 and not (codes[:-1] == code).any()

    def _discrete(self, texts: list[str], numbers: Floats) -> Column:
        keys = zip(np.nan_to_num(numbers, nan=np.inf).tolist(), texts, strict=True)
        levels = tuple(dict.fromkeys(text for _, text in sorted(keys) if text))
        places = dict(zip(levels, range(len(levels)), strict=True))
        recoded = np.array([places.get(text, len(levels)) for text in texts], code_type(len(levels)))
        codes, self._blocks = np.concatenate([recoded.take(block) for block in self._blocks]), []
        most = MAX_LEVELS if self._kind else max(MAX_WHOLE_LEVELS, len(codes) / 4)
        self.warnings += _doubts(self.name, levels, most, self._missing is None)
        return Column(self.name, codes, levels)

    def _no_number(self, text: str, place: int) -> InvalidRequest:
        return InvalidRequest(
            f"Row {self._first_row + place} has {shown(text)} in column {shown(self.name)}, which otherwise holds "
            f"finite numbers with the decimal mark {shown(self.decimal)}. Correct the cell, remove the row if it is "
            "no observation, list the text in 'missing', or upload with another 'decimal', type=COLUMN:discrete or "
            "type=COLUMN:ignore.",
            column=self.name,
        )


def _doubts(name: str, levels: Sequence[str], most_levels: float, mind_markers: bool) -> list[str]:
    """Return warnings about levels that were kept as written, but may not be meant as levels."""
    where, doubts = f"Column {shown(name)}", []
    if not levels:
        doubts.append(f"{where} has no values.")
    if len(levels) > most_levels:
        return [
            f"{where} is discrete, with {len(levels):,} levels such as {shown(levels[0])}; if they are measurements, "
            "save them as bare numbers, without a unit."
        ]
    if mind_markers and (markers := [level for level in levels if level.casefold() in NO_NUMBER | {"?"}]):
        doubts.append(f"{where} keeps {listed(markers)} as a level; list it in 'missing' if it means no value.")
    spellings: dict[str, list[str]] = {}
    for level in levels:
        spellings.setdefault(" ".join(folded(level).rstrip(".").split()), []).append(level)
    if alike := next((group for group in spellings.values() if len(group) > 1), None):
        doubts.append(f"{where} keeps {listed(alike)} as different levels; spell them alike if they are one.")
    return doubts
