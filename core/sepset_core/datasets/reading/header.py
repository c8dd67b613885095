"""Tell a header from the titles above it, and from the units or questions and the cases below it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from sepset_core.datasets.reading.numbers import is_number
from sepset_core.datasets.reading.options import MAX_COLUMNS, check_dataset_size
from sepset_core.datasets.reading.splitting import MAX_TITLE_ROWS, Row, usual_width
from sepset_core.datasets.reading.words import NO_MEASUREMENT, NO_NUMBER, tidied
from sepset_core.errors import InvalidRequest, shown

JUDGED_COLUMNS = 200
_COMMENT_MARKS = ("#", "%")
_YEAR = re.compile(r"(19|20)\d\d")
_RULE = re.compile(r":?---[-:+]*")
_QUALTRICS_ROW = re.compile(r"{.ImportId.:")


class FirstRows:
    """The start of a file, with tidy cells. `width` is the number of cells that most of its rows have."""

    def __init__(self, rows: list[Row]) -> None:
        self.width = usual_width(rows)
        check_dataset_size(self.width, MAX_COLUMNS, "columns")
        self.rows = [row._replace(cells=tidied(row.cells)) for row in rows]
        self._full = [row.cells for row in self.rows if len(row.cells) == self.width]
        columns = zip(*(cells[:JUDGED_COLUMNS] for cells in self._full), strict=True)
        self._tallies = [Counter(filter(None, column)) for column in columns]

    def names(self, row: Row) -> list[str]:
        """Line a header up with the data: R leaves out the first name, and some programs end rows with a separator."""
        names = [row.cells[0].removeprefix("# "), *row.cells[1:]]
        if len(names) == self.width - 1:
            return ["", *names] if self.has_values(-1) else [*names, ""]
        return names if any(names[self.width :]) else names[: self.width]

    def header_place(self) -> int:
        for place, (row, below) in enumerate(pairwise(self.rows[: MAX_TITLE_ROWS + 1])):
            names = self.names(row)
            if len(names) != self.width or any(not names[at] and self.has_values(at) for at in range(1, self.width)):
                continue
            is_comment = row.cells[0].startswith(_COMMENT_MARKS)
            may_be_title = len(row.cells) < self.width or is_comment or below.line > row.last_line + 1
            if self._is_data(names):
                if not may_be_title:
                    break
            elif not may_be_title or self._holds_values(below) or place + 2 == len(self.rows):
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
            is_sparse = 2 * sum(map(bool, row.cells)) <= self.width
            if self._holds_values(row) or not (is_sparse or row.cells[0].startswith(_COMMENT_MARKS)):
                return place
        return 0

    def rest_of_heading(self, header: int) -> int:
        """Count the rows below the header that are plainly no cases: a rule of dashes, or those of Qualtrics."""
        below = [row.cells for row in self.rows[header + 1 : header + 3]]
        if any(below[0]) and all(map(_RULE.fullmatch, filter(None, below[0]))):
            return 1
        return next((count for count, cells in enumerate(below, 1) if _QUALTRICS_ROW.match(cells[0])), 0)

    def refuse_second_header(self, header: int) -> None:
        """Refuse up to three rows of words, such as units or a survey's questions, above rows that are unlike them."""
        names, below = self.names(self.rows[header]), self.rows[header + 1 : header + MAX_TITLE_ROWS]
        line, _, cells = below[0]
        over_numbers = self._words_over_numbers(cells, names)
        like_cases = [self._holds_values(row, names) for row in below]
        like_cases[0] &= over_numbers < 2
        count = like_cases.index(True) if any(like_cases) else 0
        # A word in the first cell alone may be the name of a case that has no values.
        is_wordy = over_numbers or any(cell and cell.casefold() not in NO_NUMBER for cell in cells[1:])
        if is_wordy and len(cells) == self.width and 0 < count <= min(3, len(below) - 5) and all(like_cases[count:]):
            raise InvalidRequest(
                f"Line {line}, {shown(cells)}, looks like units or a second header. Upload with skip_rows={count} to "
                "leave that out, with skip_rows=0 if it is a case, or with the 'header_line' of the names."
            )

    def has_values(self, column: int) -> bool:
        return any(cells[column] for cells in self._full)

    def _holds_values(self, row: Row, names: Sequence[str] = ()) -> bool:
        """Whether some cell, other than one of `names`, is a number or occurs again in its column."""
        cells = zip(row.cells, self._tallies, strict=False)
        is_full = len(row.cells) == self.width
        return is_full and any((tally[cell] > 1 or is_number(cell)) and cell not in names for cell, tally in cells)

    def _words_over_numbers(self, cells: Sequence[str], header: Sequence[str]) -> int:
        """Count the cells that are, but for the header, the only word in a column of numbers."""
        columns = zip(cells, header, self._tallies, strict=False)
        others = [tally.keys() - {cell, name} for cell, name, tally in columns if tally[cell] == 1 and _is_word(cell)]
        return sum(bool(column) and not any(map(_is_word, column)) for column in others)

    def _is_data(self, names: Sequence[str]) -> bool:
        """Whether a would-be header is rather like the rows below it."""
        if self._words_over_numbers(names, names):
            return False
        columns = [(name, tally) for name, tally in zip(names, self._tallies, strict=False) if name]
        numbers = [(name, tally) for name, tally in columns if is_number(name)]
        if _count_up([name for name, _ in numbers]):
            return all(tally[name] > 1 for name, tally in numbers)
        # A year is a name, unless its column has other years.
        if any(list(filter(_YEAR.fullmatch, tally)) != [name] for name, tally in numbers):
            return True
        return 2 * sum(tally[name] > 1 for name, tally in columns) > len(columns)


def _count_up(numbers: Sequence[str]) -> bool:
    """Whether they run 1, 2, 3 or the like, as the names of numbered columns do."""
    return len(numbers) > 1 and all(a.isdigit() and len(a) < 9 and str(int(a) + 1) == b for a, b in pairwise(numbers))


def _is_word(cell: str) -> bool:
    """Whether a cell is neither a number nor a mark for a missing one."""
    return not is_number(cell) and cell.casefold() not in NO_MEASUREMENT
