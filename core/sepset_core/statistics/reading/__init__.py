"""Read a dataset from CSV, TSV or Parquet, gzipped or not."""

from typing import BinaryIO

from sepset_core.errors import InvalidRequest
from sepset_core.statistics.reading.delimited import read_delimited
from sepset_core.statistics.reading.options import ReadOptions
from sepset_core.statistics.reading.parquet import read_parquet
from sepset_core.statistics.reading.table import Reading
from sepset_core.uploads import unpacking

__all__ = ["ReadOptions", "Reading", "read_dataset"]

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_dataset(file: BinaryIO, options: ReadOptions) -> Reading:
    """Read a seekable file, whose content tells its format. Memory stays near the size of the packed result."""
    with unpacking(file) as content:
        mark = content.read(4)
        content.seek(0)
        if mark in _WORKBOOK_MARKS:
            raise InvalidRequest("The file is a workbook or a zip archive; save the sheet as CSV, and upload that.")
        return read_parquet(content, options) if mark == b"PAR1" else read_delimited(content, options)
