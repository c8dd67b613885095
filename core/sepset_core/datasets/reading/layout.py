"""Where the table is in a text file: its separator, its header, and the rows and columns that are no data."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from sepset_core.datasets.reading.numbers import is_number
from sepset_core.datasets.reading.options import ALIGNED, MAX_COLUMNS, ReadOptions, check_dataset_size
from sepset_core.datasets.reading.table import NO_CASES
from sepset_core.datasets.reading.words import NO_MEASUREMENT, NO_NUMBER, tidy
from sepset_core.errors import InvalidRequest, shown

SEPARATORS = "\t;|,"
SAMPLE_CELLS = 5_000
MAX_TITLE_ROWS = 50
JUDGED_COLUMNS = 200
_ALIGNED_CELL = re.compile(r'"(?>[^"]++|"")*+"(?![^ \t])|[^ \t]+')
_COMMENT_MARKS = ("#", "%")
_ROW_NAME_HEADINGS = ("", "Unnamed: 0", "row.names", "rownames")


@dataclass(frozen=True)
class Layout:
    """`names` has one for each cell of a row, and "" for an unnamed one. The data start below line `header_end`."""

    separator: str
    header_end: int
    names: list[str]
    has_row_names: bool
    warnings: list[str]


class _Row(NamedTuple):
    """It takes the lines from `line` to `last_line`."""

    line: int
    last_line: int
    cells: list[str]


def is_filler(line: str) -> bool:
    """Whether a line holds nothing: blanks, bare separators, Netica's comment, or the fence around a pasted table."""
    return not line.strip(SEPARATORS + ' "\r\n\x1a') or line.startswith(("```", "//"))


def with_single_spaces(line: str) -> str:
    """Return a line of aligned columns with one space between its cells."""
    return " ".join(_ALIGNED_CELL.findall(line.removesuffix("\n"))) + "\n"


def find_layout(sample: str, is_whole: bool, options: ReadOptions) -> Layout:
    """Infer the layout from the start of a file, which unless it `is_whole` ends anywhere in a line."""
    most_lines = SAMPLE_CELLS + (options.header_line or 0)
    lines = list(islice(io.StringIO(sample), most_lines))[: None if is_whole else -1]
    hint = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
    start = (options.header_line or 1 + bool(hint)) - 1
    separator = options.separator or (hint and hint[1]) or _separator(lines[start:], options)
    if separator != ALIGNED and not re.fullmatch(r"[\t !#-~]", separator):
        raise InvalidRequest(f"Line 1 names the separator {shown(separator)}; save the file with commas or tabs.")
    rows = _rows(lines, start, separator, options, SAMPLE_CELLS)
    if len(rows) < (1 if options.header_line == 0 else 2):
        raise InvalidRequest("The file has no rows of data; it needs a header with the columns' names, then the rows.")
    return (_without_header if options.header_line == 0 else _below_header)(_Table(rows), separator, options)


def _without_header(table: "_Table", separator: str, options: ReadOptions) -> Layout:
    titles = table.titles() if options.skip_rows is None else options.skip_rows
    start = table.rows[min(titles, len(table.rows) - 1)].line
    # A separator at the end of each row makes no column.
    spare = len(options.names or ()) < table.width and not table.has_values(-1)
    names = _renamed([f"V{place + 1}" for place in range(table.width - spare)], options) + [""] * spare
    warnings = [f"The data start at line {start}; what is above it was skipped."] if titles else []
    return Layout(separator, start - 1, names, False, warnings)


def _below_header(table: "_Table", separator: str, options: ReadOptions) -> Layout:
    place = 0 if options.header_line else table.header_place()
    header, body = table.rows[place], [row.cells for row in table.rows[place + 1 :] if len(row.cells) == table.width]
    names = table.names(header)
    if len(names) != table.width or not body:
        raise InvalidRequest(
            f"The header, line {header.line}, has {len(header.cells)} cells where most rows have {table.width}, "
            f"split at {shown(separator)}; name every column, or upload with another 'separator' or 'header_line'."
        )
    names = _renamed(names, options)
    warnings = [f"The header is line {header.line}; what is above it was skipped."] if place else []
    skipped = table.qualtrics_rows(place) if options.skip_rows is None else options.skip_rows
    if options.skip_rows is None and skipped:
        warnings.append(f"The {skipped} rows that Qualtrics puts below the header were skipped.")
    elif options.skip_rows is None and not options.header_line:
        table.refuse_second_header(place)
    first_cells = [tidy(cells[0]) for cells in body]
    # A header that is one name short is R's only if the rows are named; otherwise it may lack any one name.
    is_aligned = len(header.cells) >= table.width or (table.width > 2 and len(set(first_cells)) == len(body))
    has_row_names = names[0] in _ROW_NAME_HEADINGS and any(first_cells) and is_aligned
    if has_row_names:
        warnings.append("The first column holds row names, and was left out.")
    return Layout(separator, table.rows[place : place + skipped + 1][-1].last_line, names, has_row_names, warnings)


def _renamed(names: list[str], options: ReadOptions) -> list[str]:
    if options.names is None:
        return names
    if options.header_line is None:
        raise InvalidRequest("With 'names', give 'header_line' too: 0 if the file has no header, or else its line.")
    if len(options.names) != len(names):
        raise InvalidRequest(f"'names' lists {len(options.names)} columns, but the file has {len(names)}.")
    return list(map(tidy, options.names))


def _rows(lines: Sequence[str], start: int, separator: str, options: ReadOptions, most_cells: int = 0) -> list[_Row]:
    reader = csv.reader(
        map(with_single_spaces, lines[start:]) if separator == ALIGNED else lines[start:],
        delimiter=" " if separator == ALIGNED else separator,
        quoting=csv.QUOTE_NONE if options.quotes == "none" else csv.QUOTE_MINIMAL,
    )
    rows, cells_read, line = [], 0, start + 1
    try:
        for cells in reader:
            if not is_filler("".join(cells)):
                rows.append(_Row(line, start + reader.line_num, cells))
                cells_read += len(cells)
            line = start + reader.line_num + 1
            if cells_read > most_cells and len(rows) > MAX_TITLE_ROWS + (options.skip_rows or 0):
                break
    except csv.Error:
        pass  # The rows so far are the sample. If the fault is real, reading the whole file will name it.
    return rows


def _separator(lines: list[str], options: ReadOptions) -> str:
    """Return the mark that splits the most lines into the same number of cells."""

    def agreement(separator: str) -> float:
        widths = Counter(len(row.cells) for row in _rows(lines, 0, separator, options))
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        if width <= 1:
            return 0
        one_short = widths[width - 1] if width > 2 else 0
        return (count + one_short / 2) / widths.total()

    best, share = max(((separator, agreement(separator)) for separator in SEPARATORS), key=lambda pair: pair[1])
    start = [line for line in lines[:MAX_TITLE_ROWS] if not is_filler(line)]
    padded = sum(bool(re.search(r"^ |  | $|\t\t", line)) for line in start)
    if not share:
        spaces = max([ALIGNED, " "] if padded else [" "], key=agreement)
        is_triangle = len(start) > 3 and _is_triangle(_rows(lines, 0, ALIGNED, options))
        return spaces if agreement(spaces) >= 0.6 or is_triangle else best
    # Tabs too may only line the columns up, by themselves or along with spaces.
    if best == "\t" and (share < 1 or padded == len(start)) and agreement(ALIGNED) == 1:
        return ALIGNED
    return best


def _is_triangle(rows: Sequence[_Row]) -> bool:
    """Whether the last rows are half a matrix, each with one number more than the row above."""
    widths = [sum(map(is_number, map(tidy, row.cells[:JUDGED_COLUMNS]))) for row in rows[-3:]]
    return len({len(row.cells) for row in rows[-3:]}) == 3 and widths == [widths[0], widths[0] + 1, widths[0] + 2]


class _Table:
    """The first rows of a file, from which to tell a header from a title above it and from the data below."""

    def __init__(self, rows: list[_Row]) -> None:
        if _is_triangle(rows):
            raise InvalidRequest(NO_CASES)
        widths = Counter(len(row.cells) for row in rows)
        self.rows, self.width = rows, max(widths, key=lambda width: (widths[width], width))
        check_dataset_size(self.width, MAX_COLUMNS, "columns")
        self._full = [row.cells for row in rows if len(row.cells) == self.width]
        columns = zip(*(cells[:JUDGED_COLUMNS] for cells in self._full), strict=True)
        self._tallies = [Counter(filter(None, map(tidy, column))) for column in columns]

    def names(self, row: _Row) -> list[str]:
        """Line a header up with the data: R leaves out the first name, and some programs end rows with a separator."""
        names = [tidy(row.cells[0]).removeprefix("# "), *map(tidy, row.cells[1:])]
        if len(names) == self.width - 1:
            return ["", *names] if self.has_values(-1) else [*names, ""]
        return names if any(names[self.width :]) else names[: self.width]

    def header_place(self) -> int:
        for place, (row, below) in enumerate(pairwise(self.rows[: MAX_TITLE_ROWS + 1])):
            names = self.names(row)
            if len(names) != self.width or any(not names[at] and self.has_values(at) for at in range(1, self.width)):
                continue
            if self._is_data(names):
                break
            is_comment = row.cells[0].startswith(_COMMENT_MARKS)
            may_be_title = len(row.cells) < self.width or is_comment or below.line > row.last_line + 1
            if not may_be_title or self._holds_values(below, []) or place + 2 == len(self.rows):
                return place
        first = self.rows[0]
        raise InvalidRequest(
            f"Found no header with a name for each of the {self.width} columns; line {first.line} holds "
            f"{shown(first.cells)}. If the file has none, upload with header_line=0, and perhaps names=a,b,c. "
            "Otherwise name every column in one line above the data, or give its number as 'header_line'."
        )

    def titles(self) -> int:
        """Count the comments and titles above data that have no header."""
        for place, row in enumerate(self.rows[:MAX_TITLE_ROWS]):
            is_sparse = 2 * sum(map(bool, map(tidy, row.cells))) <= self.width
            if self._holds_values(row, []) or not (is_sparse or row.cells[0].startswith(_COMMENT_MARKS)):
                return place
        return 0

    def qualtrics_rows(self, header: int) -> int:
        """Count the rows of questions and their identifiers that Qualtrics exports below the header."""
        below = enumerate(self.rows[header + 1 : header + 3], 1)
        return next((count for count, row in below if re.match("{.ImportId.:", row.cells[0])), 0)

    def refuse_second_header(self, header: int) -> None:
        """Refuse up to three rows of words, such as units or a survey's questions, above rows that are unlike them."""
        names, below = self.names(self.rows[header]), self.rows[header + 1 : header + MAX_TITLE_ROWS]
        like_cases = [self._holds_values(row, names) for row in below]
        count = like_cases.index(True) if any(like_cases) else 0
        words = [cell for cell in map(tidy, below[0].cells) if cell and cell.casefold() not in NO_NUMBER]
        is_wordy = len(words) > 1 and len(below[0].cells) == self.width
        if is_wordy and 0 < count <= min(3, len(below) - 5) and all(like_cases[count:]):
            raise InvalidRequest(
                f"Line {below[0].line}, {shown(below[0].cells)}, looks like units or a second header. Upload with "
                f"skip_rows={count} to leave that out, with skip_rows=0 if it is a case, or with the 'header_line' of "
                "the names."
            )

    def has_values(self, column: int) -> bool:
        return any(tidy(cells[column]) for cells in self._full)

    def _holds_values(self, row: _Row, names: Sequence[str]) -> bool:
        """Whether some cell, other than one of `names`, is a number or occurs again in its column."""
        cells = zip(map(tidy, row.cells), self._tallies, strict=False)
        is_full = len(row.cells) == self.width
        return is_full and any((tally[cell] > 1 or is_number(cell)) and cell not in names for cell, tally in cells)

    def _is_data(self, names: Sequence[str]) -> bool:
        """Whether a would-be header is rather like the rows below it."""
        cells = [(cell, tally) for cell, tally in zip(names, self._tallies, strict=False) if cell]
        if any(_are_values([*tally.keys() - {cell}]) and not _are_values([cell]) for cell, tally in cells):
            return False
        recurring, numbers = (
            sum(tally[cell] > 1 for cell, tally in cells),
            [cell for cell, _ in cells if is_number(cell)],
        )
        # Columns may be numbered, or named by their years.
        if len(numbers) > 1 and all(a.isdigit() and len(a) < 9 and str(int(a) + 1) == b for a, b in pairwise(numbers)):
            return all(tally[cell] > 1 for cell, tally in cells if is_number(cell))
        return bool(numbers) or 2 * recurring > len(cells)


def _are_values(cells: Sequence[str]) -> bool:
    """Whether there are cells, and each is a number or a mark for a missing one."""
    return bool(cells) and all(is_number(cell) or cell.casefold() in NO_MEASUREMENT for cell in cells)
