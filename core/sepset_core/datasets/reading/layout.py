"""Where the table is in a text file: its separator, its header, and the columns that are no variables."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from sepset_core.datasets.reading.columns import NO_NUMBER, tidy
from sepset_core.datasets.reading.numbers import decimal_mark
from sepset_core.datasets.reading.options import MAX_COLUMNS, ReadOptions, check_dataset_size
from sepset_core.errors import InvalidRequest, shown

SEPARATORS = "\t;|,"
SAMPLE_CELLS = 5_000
MAX_TITLE_ROWS = 50
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
_DECIMAL = re.compile(r"[-+−]?\d*[.,]\d+([eE][-+]?\d+)?")
_ROW_NAME_HEADINGS = ("", "Unnamed: 0", "row.names", "rownames")


@dataclass(frozen=True)
class Layout:
    """`names` has one for each cell of a row, and "" for an unnamed one. The data start below line `header_end`."""

    separator: str
    decimal: str | None
    header_end: int
    names: list[str]
    has_row_names: bool
    warnings: list[str]


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]


def is_filler(line: str) -> bool:
    """Whether a line holds nothing: blanks, bare separators, or the fence around a pasted table."""
    return not line.strip(SEPARATORS + ' "\r\n\x1a') or line.startswith("```")


def find_layout(sample: str, is_whole: bool, options: ReadOptions) -> Layout:
    """Infer the layout from the start of a file, which unless it `is_whole` ends anywhere in a line."""
    lines = list(islice(io.StringIO(sample, newline=None), SAMPLE_CELLS))[: None if is_whole else -1]
    hint = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
    separator = options.separator or (hint and hint[1]) or _separator(lines)
    if not re.fullmatch(r"[\t !#-~]", separator):
        raise InvalidRequest(f"Line 1 names the separator {shown(separator)}; save the file with commas or tabs.")
    rows = _rows(lines, separator, (options.header_line or 1 + bool(hint)) - 1, SAMPLE_CELLS)
    if len(rows) < 2:
        raise InvalidRequest("The file has no rows of data; it needs a header with the columns' names, then the rows.")
    table = _Table(rows)
    check_dataset_size(table.width, MAX_COLUMNS, "columns")
    place = 0 if options.header_line else table.header_place()
    header, body = rows[place], [row.cells for row in rows[place + 1 :] if len(row.cells) == table.width]
    names = table.names(header)
    if len(names) != table.width or not body:
        raise InvalidRequest(
            f"The header, line {header.line}, has {len(header.cells)} cells where most rows have {table.width}, "
            f"split at {shown(separator)}; name every column, or upload with another 'separator' or 'header_line'."
        )
    warnings = [f"The header is line {header.line}; what is above it was skipped."] if place else []
    first_cells = [cells[0] for cells in body]
    # A header that is one name short is R's only if the rows are named; otherwise it may lack any one name.
    is_aligned = len(header.cells) >= table.width or (table.width > 2 and len(set(first_cells)) == len(body))
    has_row_names = names[0] in _ROW_NAME_HEADINGS and any(first_cells) and is_aligned
    if has_row_names:
        warnings.append("The first column holds row names, and was left out.")
    decimal = options.decimal or decimal_mark((cell for cells in body for cell in cells[has_row_names:]), separator)
    return Layout(separator, decimal, header.line, names, has_row_names, warnings)


def _rows(lines: list[str], separator: str, start: int, most_cells: int) -> list[_Row]:
    reader, rows, cells_read = csv.reader(islice(lines, start, None), delimiter=separator), [], 0
    try:
        for cells in reader:
            if not is_filler("".join(cells)):
                rows.append(_Row(start + reader.line_num, [tidy(cell) for cell in cells]))
                cells_read += len(cells)
            if cells_read > most_cells and len(rows) > MAX_TITLE_ROWS:
                break
    except csv.Error:
        pass  # The rows so far are the sample. If the fault is real, reading the whole file will name it.
    return rows


def _separator(lines: list[str]) -> str:
    """Return the mark that splits the most lines into the same number of cells."""

    def agreement(separator: str) -> float:
        widths = Counter(len(row.cells) for row in _rows(lines, separator, 0, 0))
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        if width <= 1:
            return 0
        one_short = widths[width - 1] if width > 2 else 0
        return (count + one_short / 2) / widths.total()

    best = max(SEPARATORS, key=agreement)
    words = {len(line.split()) for line in lines[:MAX_TITLE_ROWS] if line.strip()}
    is_spaced = agreement(" ") >= 0.8 or (len(words) == 1 and words != {1})
    return " " if is_spaced and not agreement(best) else best


class _Table:
    """The first rows of a file, from which to tell a header from a title above it and from the data below."""

    def __init__(self, rows: list[_Row]) -> None:
        self._rows = rows
        widths = Counter(len(row.cells) for row in rows)
        self.width = max(widths, key=lambda width: (widths[width], width))

    @cached_property
    def _tallies(self) -> list[Counter[str]]:
        full = (row.cells for row in self._rows if len(row.cells) == self.width)
        return [Counter(cell for cell in column if cell) for column in zip(*full, strict=True)]

    def names(self, row: _Row) -> list[str]:
        """Line a header up with the data: R leaves out the first name, and some programs end rows with a separator."""
        names = [row.cells[0].removeprefix("# "), *row.cells[1:]]
        if len(names) == self.width - 1:
            return ["", *names] if self._tallies[-1] else [*names, ""]
        return names if any(names[self.width :]) else names[: self.width]

    def header_place(self) -> int:
        for place, (row, below) in enumerate(zip(self._rows[:MAX_TITLE_ROWS], self._rows[1:], strict=False)):
            if not self._names_every_column(row):
                continue
            if self._is_data(row):
                break
            may_be_title = len(row.cells) < self.width or row.cells[0].startswith("#") or below.line > row.line + 1
            if not may_be_title or self._holds_values(below) or place + 2 == len(self._rows):
                self._refuse_second_header(place + 1)
                return place
        first = self._rows[0]
        raise InvalidRequest(
            f"Found no header with a name for each of the {self.width} columns; line {first.line} holds "
            f"{shown(first.cells)}. Name every column in one line above the data, or give its number as 'header_line'."
        )

    def _refuse_second_header(self, place: int) -> None:
        row, others = self._rows[place], self._rows[place + 1 : place + MAX_TITLE_ROWS]
        words = [cell for cell in row.cells if cell and cell.casefold() not in NO_NUMBER]
        is_wordy = len(words) > 1 and len(row.cells) == self.width
        if is_wordy and len(others) >= 5 and not self._holds_values(row) and all(map(self._holds_values, others)):
            raise InvalidRequest(
                f"Line {row.line}, {shown(row.cells)}, looks like units or a second header; keep one line of names, "
                "or give its number as 'header_line'."
            )

    def _names_every_column(self, row: _Row) -> bool:
        names = self.names(row)
        if len(names) != self.width:
            return False
        return all(name or not tally for name, tally in zip(names[1:], self._tallies[1:], strict=True))

    def _like_values(self, row: _Row) -> list[bool]:
        """Say of each filled cell whether it is a number, or occurs again in its column."""
        pairs = zip(self.names(row), self._tallies, strict=False)
        return [tally[cell] > 1 or bool(_NUMBER.fullmatch(cell)) for cell, tally in pairs if cell]

    def _holds_values(self, row: _Row) -> bool:
        return len(row.cells) == self.width and any(self._like_values(row))

    def _is_data(self, row: _Row) -> bool:
        names = [cell for cell in row.cells if cell]
        if names in ([str(start + place) for place in range(len(names))] for start in (0, 1)):
            return False
        return all(self._like_values(row)) or 2 * sum(bool(_DECIMAL.fullmatch(name)) for name in names) >= len(names)
