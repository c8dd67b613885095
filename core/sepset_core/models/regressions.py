"""The table of a continuous variable: a linear regression for each state of its discrete parents."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Ragged
from sepset_core.errors import InvalidModel, listed, shown
from sepset_core.limits import MAX_TABLE_ENTRIES, check_size
from sepset_core.models.checks import finite_numbers, number_rows
from sepset_core.models.model import Document
from sepset_core.variables import Variables

REQUIRED_FIELDS, OPTIONAL_FIELDS = ["variable", "variance"], ["parents", "intercept", "coefficients"]
_PLAIN_NUMBERS = {int, float}


def read_mixed_tables(tables: Sequence[Any], scopes: Ragged[np.int32], variables: Variables) -> Ragged[np.float64]:
    """Return the numbers of each variable's table, laid out as in `ConditionalGaussians`."""
    continuous, sizes = variables.continuous, variables.sizes
    if (wrong := np.flatnonzero(continuous[scopes.items] & ~continuous[scopes.owners])).size:
        child, parent = variables.names[scopes.owners[wrong[0]]], variables.names[scopes.items[wrong[0]]]
        raise InvalidModel(
            f"The discrete {shown(child)} has the continuous parent {shown(parent)}, which no table can express; "
            "give the parent 'states' and 'cuts', or reverse the edge.",
            table=child,
        )
    shapes = list(variables.shapes(scopes))
    given, total = [], 0
    for variable, (table, shape) in enumerate(zip(tables, shapes, strict=True)):
        if shape[-1]:
            given.append(table["probabilities"])
            continue
        switches = [size for size in shape if size]
        shapes[variable] = [math.prod(switches), len(shape) - len(switches) + 1]
        total += math.prod(shapes[variable])
        check_size(total, MAX_TABLE_ENTRIES, "table entries")
        parents = [parent for parent, size in zip(table.get("parents", ()), shape, strict=False) if not size]
        given.append(_read_regression(table, parents, switches))
    values = number_rows(given, shapes, lambda variable: f"The table of {shown(variables.names[variable])}")
    _check_numbers(values, np.bincount(scopes.owners, sizes[scopes.items] == 0).astype(np.int64) + 1, variables)
    return values


def regression_fields(values: Floats, parents: Sequence[str]) -> Document:
    """Return the fields of a table in normal form, from its numbers and the names of its continuous parents."""
    width = len(parents) + 2
    if len(values) == width:
        intercept, *slopes, variance = values.tolist()
    else:
        columns = values.reshape(-1, width).T
        intercept, *slopes, variance = (float(each[0]) if (each == each[0]).all() else each.copy() for each in columns)
    fields = {"intercept": intercept, "coefficients": dict(zip(parents, slopes, strict=True)), "variance": variance}
    if not parents:
        del fields["coefficients"]
    return fields


def _read_regression(table: Document, parents: Sequence[str], switches: Sequence[int]) -> list[float] | Floats:
    name, coefficients = table["variable"], table.get("coefficients", {})
    if not isinstance(coefficients, dict) or coefficients.keys() != set(parents):
        raise InvalidModel(
            f"The 'coefficients' of {shown(name)} must have a number for each continuous variable in its 'parents' "
            f"({listed(parents) or 'none'}) and for no other, not {shown(coefficients)}.",
            table=name,
        )
    row = [table.get("intercept", 0.0), *map(coefficients.__getitem__, parents), table["variance"]]
    if not switches and _PLAIN_NUMBERS.issuperset(map(type, row)):
        return row
    rows = np.empty((math.prod(switches), len(row)))
    fields = ["'intercept'", *(f"coefficient of {shown(parent)}" for parent in parents), "'variance'"]
    for column, value, field in zip(rows.T, row, fields, strict=True):
        shape = switches if isinstance(value, (list, tuple, np.ndarray)) else []
        column[:] = finite_numbers(value, shape or [1], f"In the table of {shown(name)}, the {field}")
    return rows


def _check_numbers(values: Ragged[np.float64], widths: Any, variables: Variables) -> None:
    """`widths` has the length of a row of each continuous variable."""
    owners = values.owners
    is_variance = (np.arange(len(owners)) - values.starts[owners] + 1) % widths[owners] == 0
    is_bad = variables.continuous[owners] & (~np.isfinite(values.items) | (is_variance & (values.items < 0)))
    if is_bad.any():
        name, number = variables.names[owners[is_bad.argmax()]], values.items[is_bad.argmax()]
        raise InvalidModel(
            f"The table of {shown(name)} holds {number:g}; its numbers must be finite, and no variance negative.",
            table=name,
        )
