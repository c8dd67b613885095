import csv
import io

import numpy as np
import pytest

from sepset_core.datasets import Column, Dataset, TextColumn, writing
from tests.core.datasets.files import read

ROWS = 2_500
_RANDOM = np.random.default_rng(0)
DATA = Dataset(
    [
        TextColumn.of("id", [f"00{row}" if row % 9 else "" for row in range(ROWS)]),
        Column("region", _RANDOM.integers(0, 5, ROWS, np.uint8), ("EU", "NA", 'a, "b"\nc', "eu")),
        Column("x", np.where(_RANDOM.random(ROWS) < 0.1, np.nan, _RANDOM.normal(size=ROWS) * 1e-7)),
        Column("dose", _RANDOM.integers(0, 2, ROWS).astype(float)),
    ],
    Column("n", _RANDOM.integers(1, 9, ROWS).astype(float)),
)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(writing, "BLOCK_CELLS", 1)


def test_parquet_reads_back_as_the_same_dataset():
    assert read(b"".join(writing.parquet_pieces([DATA]))).dataset.digest == DATA.digest


def test_csv_does_when_it_is_told_the_types():
    content = b"".join(writing.csv_pieces([DATA], str))
    assert read(content, weight="n", types={"region": "discrete", "dose": "continuous"}).dataset.digest == DATA.digest


def test_every_text_of_a_csv_is_escaped():
    content = b"".join(writing.csv_pieces([DATA], lambda text: text and f"<{text}>")).decode()
    header, *rows = csv.reader(io.StringIO(content))
    assert header == ["<id>", "<region>", "<x>", "<dose>", "<n>"]
    assert {cell[:1] for row in rows for cell in row[:2]} == {"<", ""}


def test_a_csv_of_plain_words_has_no_quotes_and_any_other_keeps_them():
    for content in (b"A,B\nx,1.5\ny,2.5\n", b'"A","B"\n"x,z",1.5\n"y",2.5\n'):
        assert b"".join(writing.csv_pieces([read(content).dataset], str)) == content


def test_long_whole_numbers_get_no_exponent():
    codes = Column("code", np.array([4006381333931, np.nan, -(2.0**53)]))
    data = Dataset([codes, Column("sum", np.array([1e10, 0.5, 1])), Column("mass", np.array([1e30, 2, 3]))])
    lines = b"".join(writing.csv_pieces([data], str)).decode().splitlines()
    assert lines[1:] == ["4006381333931,1e+10,1e+30", ",0.5,2", "-9007199254740992,1,3"]
    assert read(b"".join(writing.parquet_pieces([data]))).dataset.digest == data.digest
