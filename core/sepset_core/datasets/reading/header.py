"""Tell a header from the titles above it, and from the units or questions and the cases below it."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from itertools import pairwise

from sepset_core.datasets.reading.numbers import is_number
from sepset_core.datasets.reading.options import MAX_COLUMNS, check_dataset_size
from sepset_core.datasets.reading.splitting import JUDGED_COLUMNS, MAX_TITLE_ROWS, Row, is_triangle
from sepset_core.datasets.reading.table import NO_CASES
from sepset_core.datasets.reading.words import NO_MEASUREMENT, NO_NUMBER, tidy
from sepset_core.errors import InvalidRequest, shown

_COMMENT_MARKS = ("#", "%")


class FirstRows:
    """The start of a file. `width` is the number of cells that most of its rows have."""

    def __init__(self, rows: list[Row]) -> None:
        if is_triangle(rows):
            raise InvalidRequest(NO_CASES)
        widths = Counter(len(row.cells) for row in rows)
        self.rows, self.width = rows, max(widths, key=lambda width: (widths[width], width))
        check_dataset_size(self.width, MAX_COLUMNS, "columns")
        self._full = [row.cells for row in rows if len(row.cells) == self.width]
        columns = zip(*(cells[:JUDGED_COLUMNS] for cells in self._full), strict=True)
        self._tallies = [Counter(filter(None, map(tidy, column))) for column in columns]

    def names(self, row: Row) -> list[str]:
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
            is_comment = row.cells[0].startswith(_COMMENT_MARKS)
            may_be_title = len(row.cells) < self.width or is_comment or below.line > row.last_line + 1
            if self._is_data(names):
                if not may_be_title:
                    break
            elif not may_be_title or self._holds_values(below, []) or place + 2 == len(self.rows):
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
        like_cases[0] &= self._words_over_numbers(below[0].cells, names) < 2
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

    def _holds_values(self, row: Row, names: Sequence[str]) -> bool:
        """Whether some cell, other than one of `names`, is a number or occurs again in its column."""
        cells = zip(map(tidy, row.cells), self._tallies, strict=False)
        is_full = len(row.cells) == self.width
        return is_full and any((tally[cell] > 1 or is_number(cell)) and cell not in names for cell, tally in cells)

    def _words_over_numbers(self, cells: Sequence[str], header: Sequence[str]) -> int:
        """Count the cells that are, but for the header, the only word in a column of numbers."""
        columns = zip(map(tidy, cells), header, self._tallies, strict=False)
        words = [(cell, name, tally) for cell, name, tally in columns if tally[cell] == 1 and not _are_values({cell})]
        return sum(_are_values(tally.keys() - {cell, name}) for cell, name, tally in words)

    def _is_data(self, names: Sequence[str]) -> bool:
        """Whether a would-be header is rather like the rows below it."""
        if self._words_over_numbers(names, names):
            return False
        recurs = [(name, tally[name] > 1) for name, tally in zip(names, self._tallies, strict=False) if name]
        numbers = [name for name, _ in recurs if is_number(name)]
        # Columns may be numbered, or named by their years.
        if len(numbers) > 1 and all(a.isdigit() and len(a) < 9 and str(int(a) + 1) == b for a, b in pairwise(numbers)):
            return all(again for name, again in recurs if name in numbers)
        return bool(numbers) or 2 * sum(again for _, again in recurs) > len(recurs)


def _are_values(cells: Set[str]) -> bool:
    """Whether there are cells, and each is a number or a mark for a missing one."""
    return bool(cells) and all(is_number(cell) or cell.casefold() in NO_MEASUREMENT for cell in cells)
