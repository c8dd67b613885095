"""Read a dataset from CSV, TSV or Parquet, gzipped or not."""

import io
from typing import BinaryIO

from sepset_core.datasets.reading.delimited import read_delimited
from sepset_core.datasets.reading.options import ReadOptions
from sepset_core.datasets.reading.parquet import read_parquet
from sepset_core.datasets.reading.table import Reading
from sepset_core.errors import InvalidRequest, TooLarge, in_bytes
from sepset_core.uploads import MAX_DECOMPRESSED_BYTES, unpacking

__all__ = ["ReadOptions", "Reading", "read_dataset"]

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_dataset(file: BinaryIO, options: ReadOptions) -> Reading:
    """Read a seekable file, whose content tells its format. Memory stays near the size of the packed result."""
    with unpacking(file) as content:
        mark = content.read(4)
        content.seek(0)
        if mark in _WORKBOOK_MARKS:
            raise InvalidRequest("The file is a workbook or a zip archive; save the sheet as CSV, and upload that.")
        if mark != b"PAR1":
            return read_delimited(content, options)
        return read_parquet(file if content is file else _in_memory(content), options)


def _in_memory(gzipped: BinaryIO) -> BinaryIO:
    """Parquet is read out of order, and each step back in a gzip stream would unpack it again from its start."""
    content = gzipped.read(MAX_DECOMPRESSED_BYTES + 1)
    if len(content) > MAX_DECOMPRESSED_BYTES:
        raise TooLarge(
            f"The gzipped Parquet file holds more than {in_bytes(MAX_DECOMPRESSED_BYTES)}, which is the limit; "
            "upload it without gzip.",
            limit_bytes=MAX_DECOMPRESSED_BYTES,
        )
    return io.BytesIO(content)
