"""Rows of observations as arrays, with equal rows merged."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Integers
from sepset_core.datasets import Column
from sepset_core.inference.families import Codes

SECONDS_PER_MERGED_VALUE, SECONDS_PER_MERGED_ROW = 1.5e-9, 6e-8
LEAST_VARIANCE = 1e-10
"""In a likelihood, the noise has at least this share of its column's variance, so that an exact fit stays finite."""


class Standardized(NamedTuple):
    """A row of `values` for each column, less its center and over its scale. NaN stays where a value is missing."""

    values: Floats
    centers: Floats
    scales: Floats


def standardized(columns: Sequence[Column], weights: Floats) -> Standardized:
    """Bring continuous columns to a weighted mean of 0 and a variance of 1. A constant one has the scale 1."""
    found = Standardized(np.empty((len(columns), len(weights))), np.zeros(len(columns)), np.ones(len(columns)))
    for place, column in enumerate(columns):
        present = ~column.absent() if column.missing else slice(None)
        own, values = weights[present], found.values[place]
        # Dividing by a power of two is exact, and keeps the squares of very large or small numbers in range.
        unit = math.ldexp(1, math.frexp(column.magnitude)[1] - 1)
        np.divide(column.values, unit, out=values)
        if len(own):
            first = values[present][0]
            center = first + float(own @ (values[present] - first) / own.sum())
            values -= center
            spread = math.sqrt(own @ values[present] ** 2 / own.sum()) or 1 / unit
            values /= spread
            found.centers[place], found.scales[place] = center * unit, spread * unit
    return found


def codes_of(columns: Sequence[Column], rows: int) -> Codes:
    """Return the columns' codes as the rows of one array. A continuous column has no levels, and its codes are 0."""
    codes = np.zeros((len(columns), rows), np.uint8 if all(column.size < 256 for column in columns) else np.uint16)
    for row, column in zip(codes, columns, strict=True):
        if column.levels is not None:
            row[:] = column.values
    return codes


def merged(codes: Codes, sizes: Integers, weights: Floats) -> tuple[Codes, Floats]:
    """Return the distinct cases, and the total weight of each. A code may be as large as its variable's size.

    >>> merged(np.array([[1, 0, 1], [2, 2, 2]]), np.array([2, 2]), np.ones(3))
    (array([[0, 1],
           [2, 2]]), array([1., 2.]))
    """
    keys, span = np.zeros(len(weights), np.int64), 1
    for row, size in zip(codes, sizes.tolist(), strict=True):
        if span * (size + 1) >= 2**63:
            distinct, keys = np.unique(keys, return_inverse=True)
            if (span := len(distinct)) == len(weights):
                return codes, weights
        keys *= size + 1
        keys += row
        span *= size + 1
    distinct, places = np.unique(keys, return_inverse=True)
    chosen = np.empty(len(distinct), np.int64)
    chosen[places] = np.arange(len(places))
    return codes.take(chosen, axis=1), np.bincount(places, weights, len(distinct)).astype(np.float64)
