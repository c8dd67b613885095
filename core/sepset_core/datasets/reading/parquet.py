"""Parquet files."""

import uuid
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sepset_core.datasets.reading.options import (
    MAX_PACKED_BYTES,
    MAX_ROWS,
    MAX_TEXT_BYTES,
    ReadOptions,
    check_dataset_size,
)
from sepset_core.datasets.reading.table import Reading, TableBuilder
from sepset_core.datasets.reading.words import tidy
from sepset_core.datasets.writing import TYPE_KEY
from sepset_core.errors import InvalidRequest, shown

BLOCK_CELLS = 4_000_000
_TYPES = ("discrete", "continuous", "text", "weight")


def read_parquet(file: BinaryIO, options: ReadOptions) -> Reading:
    try:
        return _read(file, options)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InvalidRequest(
            f"The Parquet file cannot be read ({str(error)[:200]}); write it again, or if a column holds raw bytes, "
            "upload with type=COLUMN:ignore."
        ) from None


def _read(file: BinaryIO, options: ReadOptions) -> Reading:
    described = pq.ParquetFile(file)
    schema, metadata = described.schema_arrow, described.metadata
    check_dataset_size(metadata.num_rows, MAX_ROWS, "rows")
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    check_dataset_size(sum(group.total_byte_size for group in groups), MAX_TEXT_BYTES, "bytes when unpacked")
    nested = [field.name for field in schema if pa.types.is_nested(getattr(field.type, "storage_type", field.type))]
    names = [None if name in nested or name.startswith("__index_level_") else tidy(name) for name in schema.names]
    declared = {field.name: field.metadata[TYPE_KEY].decode() for field in schema if TYPE_KEY in (field.metadata or ())}
    table = TableBuilder(names, options, 1, {name: type for name, type in declared.items() if type in _TYPES})
    check_dataset_size(metadata.num_rows * len(table.builders), MAX_PACKED_BYTES, "values")
    wanted = [schema.names[place] for place in table.builders]
    reader = pq.ParquetFile(file, metadata=metadata, read_dictionary=wanted, buffer_size=1 << 16, pre_buffer=False)
    for block in reader.iter_batches(max(BLOCK_CELLS // len(wanted), 2_000), columns=wanted, use_threads=False):
        table.add([_text_or_numbers(cells, options) for cells in block.columns])
    return table.finish([f"Column {shown(name)} holds lists or records, and was left out." for name in nested])


def _text_or_numbers(cells: Any, options: ReadOptions) -> Any:
    if cells.type == pa.uuid():
        return pa.array([cell and str(uuid.UUID(bytes=cell)) for cell in cells.storage.to_pylist()], pa.string())
    if isinstance(cells, pa.ExtensionArray):
        return _text_or_numbers(cells.storage, options)
    if pa.types.is_dictionary(cells.type):
        # A file's dictionary may list values that no row has.
        used = cells.indices.dictionary_encode()
        texts = _text_or_numbers(cells.dictionary.take(used.dictionary), options)
        return pa.DictionaryArray.from_arrays(used.indices, texts)
    if pa.types.is_floating(cells.type) or pa.types.is_decimal(cells.type):
        if options.decimal == ",":
            raise InvalidRequest("The Parquet file holds its numbers as numbers; upload it without 'decimal'.")
        # Arrow's own cast of a decimal may miss the nearest float.
        numbers = (cells.cast(pa.string()) if pa.types.is_decimal(cells.type) else cells).cast(pa.float64())
        return pc.if_else(pc.is_nan(numbers), None, numbers)
    return cells if pa.types.is_integer(cells.type) else cells.cast(pa.string())
