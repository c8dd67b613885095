"""Which of a dataset's columns become variables."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from sepset_core.datasets.dataset import Column, Dataset, TextColumn
from sepset_core.errors import InvalidRequest, TooLarge, listed, shown
from sepset_core.learning.structure._discrete import MAX_STATES

MAX_COLUMNS = 5_000
REASONS = IDENTIFIER, CONSTANT, TOO_MANY_STATES = "identifier", "constant", "too-many-states"

_FEWEST_IDENTIFIED_ROWS = 20


class Choice(NamedTuple):
    """The names of the columns that are kept, and the reason for each that is left out."""

    kept: list[str]
    left_out: dict[str, str]


def choose_columns(dataset: Dataset, names: Sequence[str] | None, binned: Collection[str]) -> Choice:
    """Choose among the named columns, or among all. One that is named is left out only if it is constant."""
    columns = dataset.all_columns
    if names is not None:
        columns = tuple(dataset.columns[place] for place in dict.fromkeys(map(dataset.index, names)))
    if len(columns) > MAX_COLUMNS:
        raise TooLarge(
            f"There are {len(columns):,} columns; the limit is {MAX_COLUMNS:,}. Choose some with 'columns'.",
            limit=MAX_COLUMNS,
        )
    choice = Choice([], {})
    for column in columns:
        if isinstance(column, TextColumn):
            choice.left_out[column.name] = IDENTIFIER
        elif _is_constant(column):
            choice.left_out[column.name] = CONSTANT
        elif column.name in binned:
            choice.kept.append(column.name)
        elif names is None and dataset.weights is None and _is_identifier(column):
            choice.left_out[column.name] = IDENTIFIER
        elif column.size <= MAX_STATES:
            choice.kept.append(column.name)
        elif names is None:
            choice.left_out[column.name] = TOO_MANY_STATES
        else:
            raise too_many_states(column)
    if not choice.kept:
        others = f": {listed(choice.left_out)} are constant or identify rows" if choice.left_out else ""
        raise InvalidRequest(f"There is no column to learn from{others}.")
    return choice


def too_many_states(column: Column) -> InvalidRequest:
    return InvalidRequest(f"{shown(column.name)} has {column.size:,} states; a search takes up to {MAX_STATES}.")


def _is_constant(column: Column) -> bool:
    values = column.values[~column.absent()] if column.missing else column.values
    return not len(values) or bool(values.min() == values.max())


def _is_identifier(column: Column) -> bool:
    """Every row has a level of its own; or a whole number of its own, and those ascend or leave none out."""
    values = column.values
    if column.missing or len(values) < _FEWEST_IDENTIFIED_ROWS:
        return False
    if column.levels is not None:
        return column.size >= len(values) == len(np.unique(values))
    if (values[:_FEWEST_IDENTIFIED_ROWS] % 1).any() or (values % 1).any():
        return False
    return bool((values[1:] > values[:-1]).all() or (np.diff(np.sort(values)) == 1).all())
