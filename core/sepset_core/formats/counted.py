"""Files that are one run of numbers, in which counts say what follows."""

import re
from itertools import islice

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.errors import InvalidModel
from sepset_core.formats.scanner import malformed, numbers_in


class Counted:
    """Reads all the numbers at once, and works out a line only for an error."""

    def __init__(self, text: str, first_line: int) -> None:
        self._text, self._first_line = text, first_line
        self._numbers = numbers_in(text, first_line)
        self._view = np.frombuffer(self._numbers)
        self.at = 0

    @property
    def left(self) -> int:
        return len(self._numbers) - self.at

    def whole(self, what: str, least: int, most: int) -> int:
        if self.at == len(self._numbers):
            raise self.fault(f"the file ends before {what}")
        number = self._numbers[self.at]
        if not (least <= number <= most and number.is_integer()):
            rule = f"{least:,}" if least == most else f"a whole number from {least:,} to {most:,}"
            raise self.fault(f"{what} is {number:.15g}, but must be {rule}")
        self.at += 1
        return int(number)

    def block(self, what: str, count: int) -> Floats:
        if self.left < count:
            raise self.fault(f"{what} should have {count:,} numbers, but the file ends after {self.left:,}")
        self.at += count
        return self._view[self.at - count : self.at]

    def finish(self, what: str) -> None:
        if self.at < len(self._numbers):
            raise self.fault(f"numbers go on after {what}; check the counts")

    def line_of(self, place: int) -> int:
        words = re.finditer(r"[^\s,]+", self._text)
        word = next(islice(words, max(min(place, len(self._numbers) - 1), 0), None), None)
        return self._first_line + self._text.count("\n", 0, word.start() if word else 0)

    def fault(self, problem: str, place: int | None = None) -> InvalidModel:
        return malformed(self.line_of(self.at if place is None else place), problem)
