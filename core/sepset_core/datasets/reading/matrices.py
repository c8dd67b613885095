"""Covariance and correlation matrices, which look like tables of cases and are none."""

import re
from collections.abc import Sequence

import numpy as np

from sepset_core.datasets.dataset import Dataset
from sepset_core.datasets.reading.numbers import is_number
from sepset_core.errors import InvalidRequest

_NO_CASES = (
    "The file holds a matrix of covariances, correlations or the like, and not one row for each case; upload the "
    "cases from which it was computed. If these are cases, upload with type=*:continuous."
)


def refuse_triangle(lines: Sequence[str]) -> None:
    """Refuse lines that hold one number, then two, and so on, below a few of titles and names."""

    def numbers_in(line: str) -> int:
        return sum(map(is_number, re.split(r"[\s,;|]+", line)))

    size = numbers_in(lines[-1]) if lines else 0
    is_small = 3 <= size <= len(lines) <= 2 * size
    if is_small and all(numbers_in(line) == count for count, line in enumerate(lines[-size:], 1)):
        raise InvalidRequest(_NO_CASES)


def refuse_symmetric(dataset: Dataset) -> None:
    """Refuse numbers, not all of them states, in a square that is symmetric or of which one half is left out."""
    columns = [column for column in dataset.columns if all(map(is_number, column.levels or ()))]
    if len(columns) != dataset.rows or dataset.rows < 2 or all(column.levels is not None for column in columns):
        return
    square = np.full((dataset.rows, dataset.rows), np.nan)
    for numbers, column in zip(square, columns, strict=True):
        if column.level_numbers is not None:
            numbers[~column.absent()] = column.numbers(~column.absent())
    if (np.isclose(square, square.T, atol=0) | (np.isnan(square) != np.isnan(square.T))).all():
        raise InvalidRequest(_NO_CASES)
