"""Find the columns of a dataset that statements speak of."""

from collections.abc import Sequence

import numpy as np

from sepset_core.arrays import Indices
from sepset_core.datasets.dataset import Column, Dataset
from sepset_core.errors import InvalidRequest, shown
from sepset_core.numbered import NumberedStatements
from sepset_core.statement import Statement


def numbered_by_column(dataset: Dataset, statements: Sequence[Statement]) -> NumberedStatements:
    """Return the statements with each name replaced by the place of its column."""

    def number(names: list[str]) -> Indices:
        places = columns_named(dataset, {name: name for name in dict.fromkeys(names)})
        return np.fromiter(map(places.__getitem__, names), np.int32, len(names))

    return NumberedStatements.of(statements, number)


def columns_named(dataset: Dataset, names: dict[str, str]) -> dict[str, int]:
    """Return the column of each variable, given the column's name. No two variables may have the same."""
    places = {variable: dataset.index(name) for variable, name in names.items()}
    owners: dict[int, str] = {}
    for variable, place in places.items():
        if owners.setdefault(place, variable) != variable:
            raise InvalidRequest(
                f"Both {shown(owners[place])} and {shown(variable)} stand for the column "
                f"{shown(dataset.columns[place].name)}; use one name for each column."
            )
    return places


def with_levels(columns: Sequence[Column], places: Sequence[int]) -> list[Column]:
    """Return the columns, with those at `places` made discrete if they repeat a few numbers."""
    changed = list(columns)
    for place in places:
        changed[place] = columns[place].counted()
    return changed
