"""Make small files, and see what is read from them."""

import io

import pyarrow as pa
import pyarrow.parquet as pq

from sepset_core.datasets import TextColumn
from sepset_core.datasets.reading import ReadOptions, read_dataset


def text(rows, separator=",", cell=str, end="\n"):
    return "".join(separator.join(map(cell, row)) + end for row in rows)


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, row_group_size=3)
    return file.getvalue()


def read(content, **options):
    return read_dataset(io.BytesIO(content.encode() if isinstance(content, str) else content), ReadOptions(**options))


def cells(content, **options):
    """Return each column as its texts or numbers, with None where one is missing."""
    dataset = read(content, **options).dataset
    return {column.name: _values(column, dataset.rows) for column in dataset.all_columns}


def _values(column, rows):
    if isinstance(column, TextColumn):
        return [cell or None for cell in column.texts(0, rows)]
    if column.levels is None:
        return [None if value != value else value for value in column.values.tolist()]
    return [(*column.levels, None)[code] for code in column.values]
