"""From blocks of rows, whatever file they came from, to a dataset."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sepset_core.datasets.dataset import Column, Dataset
from sepset_core.datasets.reading.columns import ColumnBuilder
from sepset_core.datasets.reading.options import (
    MAX_COLUMNS,
    MAX_PACKED_BYTES,
    MAX_ROWS,
    ReadOptions,
    check_dataset_size,
)
from sepset_core.errors import InvalidRequest, listed, shown, suggestion
from sepset_core.limits import MAX_NAME_LENGTH

MAX_WARNINGS = 50
_NO_DATA = "The file has no rows of data, or no column that can be a variable."


class Reading(NamedTuple):
    dataset: Dataset
    warnings: list[str]


class TableBuilder:
    """`names` has None for a column that is no variable, and "" for one without a name, which must be empty."""

    def __init__(self, names: Sequence[str | None], options: ReadOptions, decimal: str, first_row: int) -> None:
        check_dataset_size(len(names), MAX_COLUMNS, "columns")
        _check_names([name for name in names if name], options)
        kinds = [options.types.get(name, options.types.get("*")) if name else None for name in names]
        self.builders = {
            place: ColumnBuilder(name, kind, decimal, options.missing, first_row)
            for place, (name, kind) in enumerate(zip(names, kinds, strict=True))
            if name is not None and kind != "ignore"
        }
        self._rows = 0
        if not self.builders:
            raise InvalidRequest("No column is left to read; give at least one a type other than 'ignore'.")

    def add(self, columns: Sequence[Any]) -> None:
        """Take the next rows, as an Arrow array for each of `builders`."""
        self._rows += len(columns[0])
        check_dataset_size(self._rows, MAX_ROWS, "rows")
        for builder, cells in zip(self.builders.values(), columns, strict=True):
            builder.add(cells)
        check_dataset_size(
            sum(builder.nbytes for builder in self.builders.values()), MAX_PACKED_BYTES, "bytes when packed"
        )

    def finish(self, warnings: Sequence[str]) -> Reading:
        if not self._rows:
            raise InvalidRequest(_NO_DATA)
        columns, warnings, packed = [], list(warnings), 0
        for place, builder in self.builders.items():
            column = builder.finish()
            packed += builder.nbytes
            check_dataset_size(packed, MAX_PACKED_BYTES, "bytes when packed")
            if builder.name:
                if column:
                    columns.append(column)
                warnings += builder.warnings
            elif not column or column.missing < self._rows:
                raise InvalidRequest(f"Column {place + 1} has values but no name; name it in the header, or remove it.")
        if all(column.missing == self._rows for column in columns):
            raise InvalidRequest(_NO_DATA)
        _drop_empty_rows(columns)
        if len(warnings) > MAX_WARNINGS:
            warnings[MAX_WARNINGS:] = [f"There are {len(warnings) - MAX_WARNINGS:,} more warnings."]
        return Reading(Dataset(columns), warnings)


def _check_names(names: Sequence[str], options: ReadOptions) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InvalidRequest(f"More than one column is named {listed(repeated)}; give each a name of its own.")
    if len(longest := max(names, key=len, default="")) > MAX_NAME_LENGTH:
        raise InvalidRequest(f"The column name {shown(longest)} is over {MAX_NAME_LENGTH:,} characters; shorten it.")
    if unknown := sorted(options.types.keys() - {"*", *names}):
        hint = suggestion(unknown[0], names) or f" The columns are {listed(names)}."
        raise InvalidRequest(f"'type' names {shown(unknown[0])}, which is no column of the file.{hint}")


def _drop_empty_rows(columns: list[Column]) -> None:
    """Replace the columns one by one, so that only one is ever held twice."""
    if not all(column.missing for column in columns):
        return
    filled = ~columns[0].absent()
    for column in columns[1:]:
        filled |= ~column.absent()
    if filled.all():
        return
    for place, column in enumerate(columns):
        columns[place] = Column(column.name, column.values[filled], column.levels)
