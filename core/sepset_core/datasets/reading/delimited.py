"""CSV and its relatives, read a block at a time so that the text is never in memory whole."""

import codecs
import io
from collections.abc import Iterator
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
import pyarrow.csv as arrow_csv

from sepset_core.datasets.reading.columns import is_total, tidy, totals_refused
from sepset_core.datasets.reading.layout import Layout, find_layout, is_filler
from sepset_core.datasets.reading.numbers import decimal_mark, marked_cells
from sepset_core.datasets.reading.options import MAX_TEXT_BYTES, ReadOptions, check_dataset_size
from sepset_core.datasets.reading.table import Reading, TableBuilder
from sepset_core.errors import InvalidRequest, shown
from sepset_core.uploads import encoding_of

SAMPLE_BYTES = 4 << 20
MAX_LINE_LENGTH = 1 << 20
BLOCK_LENGTH_PER_COLUMN = 60_000
MAX_BLOCK_LENGTH = 32 << 20
_CODED_TEXT = pa.dictionary(pa.int32(), pa.string())


def read_delimited(file: BinaryIO, options: ReadOptions) -> Reading:
    start = file.read(SAMPLE_BYTES)
    is_whole = len(start) < SAMPLE_BYTES
    encoding = encoding_of(start if is_whole else _whole_characters(start), options.encoding)
    file.seek(0)
    text = io.TextIOWrapper(file, encoding)
    try:
        sample = codecs.getincrementaldecoder(encoding)().decode(start).removeprefix("\ufeff")
        if sample.count("\0", 0, 200) > 3:
            raise InvalidRequest("The file is not a table of text; upload CSV, TSV or Parquet, gzipped or not.")
        return _read(text, find_layout(sample, is_whole, options), options)
    except UnicodeError:
        raise InvalidRequest(
            f"The file starts as {encoding} text but does not go on so; save it as UTF-8, or name its 'encoding'."
        ) from None
    finally:
        text.detach()


def _whole_characters(start: bytes) -> bytes:
    return start[: next((end for end in range(len(start), 0, -4) if start[end - 1] < 128), len(start))]


def _read(text: TextIO, layout: Layout, options: ReadOptions) -> Reading:
    names = [None if layout.has_row_names else layout.names[0], *layout.names[1:]]
    table = TableBuilder(names, options, layout.decimal or ".", first_row=layout.header_end + 1)
    for _ in range(layout.header_end):
        text.readline()
    rows_above, length, last_name, decimal = layout.header_end, 0, "", layout.decimal
    for block in _blocks(text, min(BLOCK_LENGTH_PER_COLUMN * len(names), MAX_BLOCK_LENGTH)):
        length += len(block)
        check_dataset_size(length, MAX_TEXT_BYTES, "bytes of text")
        types = {place: _CODED_TEXT if builder.repeats else pa.string() for place, builder in table.builders.items()}
        cells = _parsed(block, layout, ({0: pa.string()} if layout.has_row_names else {}) | types, rows_above)
        if cells.num_rows:
            rows_above += cells.num_rows
            _check_last_quote(cells.columns[-1][-1].as_py() or "", rows_above)
            columns = [column.chunk(0) for column in cells.columns[layout.has_row_names :]]
            # Until some number has a mark, the rows read the same with either.
            if not decimal and (decimal := decimal_mark(marked_cells(columns), layout.separator)):
                for builder in table.builders.values():
                    builder.decimal = decimal
            table.add(columns)
            if layout.has_row_names and len(row_names := cells.column(0).drop_null()):
                last_name = tidy(row_names[-1].as_py())
    if is_total(last_name):
        raise totals_refused(last_name)
    return table.finish(layout.warnings)


def _blocks(text: TextIO, length: int) -> Iterator[bytes]:
    """Yield whole rows as UTF-8, each with its line end."""
    while block := text.read(length):
        lines = [block, text.readline(MAX_LINE_LENGTH)]
        check_dataset_size(len(lines[1]), MAX_LINE_LENGTH - 1, "characters in one line")
        quotes, spare = (block.count('"') if '"' in block else 0) + lines[1].count('"'), MAX_LINE_LENGTH
        while quotes % 2 and spare > 0 and (line := text.readline(MAX_LINE_LENGTH)):
            lines.append(line)
            quotes, spare = quotes + line.count('"'), spare - len(line)
        block = "".join(lines)
        yield (block if block.endswith("\n") else block + "\n").encode()


def _parsed(block: bytes, layout: Layout, types: dict[int, Any], rows_above: int) -> Any:
    """Split a block into cells of text. Empty lines stay as empty rows, so that rows keep their numbers."""
    faulty = []

    def judge(row: Any) -> str:
        if is_filler(row.text):
            return "skip"
        faulty.append(row)
        return "error"

    try:
        return arrow_csv.read_csv(
            pa.BufferReader(block),
            arrow_csv.ReadOptions(
                column_names=list(map(str, range(len(layout.names)))), use_threads=False, block_size=len(block) + 1
            ),
            arrow_csv.ParseOptions(delimiter=layout.separator, ignore_empty_lines=False, invalid_row_handler=judge),
            arrow_csv.ConvertOptions(
                check_utf8=False,
                column_types={str(place): kind for place, kind in types.items()},
                include_columns=list(map(str, types)),
                null_values=[""],
                strings_can_be_null=True,
            ),
        ).combine_chunks()
    except pa.ArrowInvalid as error:
        if not faulty:
            raise InvalidRequest(f"The rows below row {rows_above} cannot be read: {str(error)[:200]}") from None
        row = faulty[0]
        raise InvalidRequest(
            f"Row {rows_above + row.number} has {row.actual_columns} cells where the header has "
            f"{row.expected_columns}: {shown(row.text)}. Give every row a cell for each column, put a text that holds "
            f"{shown(layout.separator)} in double quotes, and close every quote."
        ) from None


def _check_last_quote(last_cell: str, row: int) -> None:
    if last_cell.endswith("\n") and last_cell.strip():
        raise InvalidRequest(f"Row {row} opens a quote at {shown(last_cell)} and never closes it; close it.")
