"""A dataset as CSV or Parquet, written a block of rows at a time."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from sepset_core.datasets.dataset import Column, Dataset, TextColumn

TYPE_KEY = b"sepset.type"
"""Under this key a Parquet field says what kind of column it is, so that the file reads back as the same dataset."""
BLOCK_CELLS = 2_000_000


def parquet_pieces(parts: Iterable[Dataset]) -> Iterator[bytes]:
    """Write datasets with the same columns, one below the other."""
    return _pieces(parts, pq.ParquetWriter, None)


def csv_pieces(parts: Iterable[Dataset], escaped: Callable[[str], str]) -> Iterator[bytes]:
    """Every name, level and text is passed through `escaped`. Numbers keep every digit."""
    return _pieces(parts, arrow_csv.CSVWriter, escaped)


def _pieces(parts: Iterable[Dataset], writer_of: Any, escaped: Callable[[str], str] | None) -> Iterator[bytes]:
    batches, sink = (batch for dataset in parts for batch in _batches(dataset, escaped)), io.BytesIO()
    first = next(batches)
    with writer_of(pa.PythonFile(sink, "w"), first.schema) as writer:
        for batch in chain([first], batches):
            writer.write_batch(batch)
            yield sink.getvalue()
            sink.seek(0)
            sink.truncate()
    yield sink.getvalue()


def _batches(dataset: Dataset, escaped: Callable[[str], str] | None) -> Iterator[Any]:
    columns = dataset.stored_columns
    readers = [_reader(column, escaped) for column in columns]
    types = ["weight" if column is dataset.weight_column else column.type for column in columns]
    schema = pa.schema(
        pa.field(escaped(column.name) if escaped else column.name, read(0, 0).type, metadata={TYPE_KEY: type})
        for column, read, type in zip(columns, readers, types, strict=True)
    )
    step = max(BLOCK_CELLS // len(columns), 1_000)
    for start in range(0, dataset.rows, step):
        yield pa.record_batch([read(start, start + step) for read in readers], schema=schema)


def _reader(column: Column | TextColumn, escaped: Callable[[str], str] | None) -> Callable[[int, int], Any]:
    """Return a function from a range of rows to their Arrow array, with nulls where values are missing."""

    def strings(texts: Any) -> Any:
        return pa.array([(escaped(text) if escaped else text) or None for text in texts], pa.large_string())

    if isinstance(column, TextColumn):
        return lambda start, stop: strings(column.texts(start, stop))
    values = column.values
    if column.levels is None:
        return lambda start, stop: pa.array(values[start:stop], from_pandas=True)
    levels = strings(column.levels)
    return lambda start, stop: pa.DictionaryArray.from_arrays(
        pa.array(values[start:stop], pa.int32(), mask=values[start:stop] == len(levels)), levels
    )
