import hashlib

import msgpack
import numpy as np
import pytest

from sepset_core.datasets.dataset import Column, Dataset, TextColumn
from sepset_core.errors import InvalidRequest, UnknownVariable
from tests.core.statistics.samples import dataset


def stored(data):
    return b"".join(data.canonical())


def test_the_canonical_form_is_the_documented_one():
    data = Dataset([Column("é", np.array([1, 0, 2], np.uint8), ("no", "yes")), Column("x", np.array([0.5, np.nan, 2]))])
    header = msgpack.packb(
        {"columns": [{"levels": ["no", "yes"], "name": "é"}, {"levels": None, "name": "x"}], "rows": 3}
    )
    numbers = bytes.fromhex("000000000000e03f 000000000000f87f 0000000000000040")
    pieces = [len(header).to_bytes(8, "little") + header, b"\1\0\2", numbers]
    expected = b"".join(piece + bytes(-len(piece) % 64) for piece in pieces)
    assert stored(data) == expected
    assert data.digest == hashlib.sha256(expected).hexdigest()


@pytest.mark.parametrize("levels", [1, 255, 256, 1000])
def test_a_stored_dataset_comes_back_the_same_and_immutable(levels):
    data = dataset(a=np.arange(1001) % (levels + 1) - 1, b=np.linspace(0, 1, 1001))
    form = stored(data)
    again = Dataset.from_canonical([form[:5], form[5:]], len(form))
    assert (again.digest, again.columns[0].missing) == (data.digest, data.columns[0].missing)
    assert not any(column.values.flags.writeable for column in again.columns)


def test_a_name_may_differ_in_case_unless_that_is_ambiguous():
    data = dataset(Größe=[1], ab=[1], AB=[1], wet_grass=[1])
    assert [data.index(name) for name in ("GRÖSSE", "ab", "AB", "Wet Grass", "wet.grass")] == [0, 1, 2, 3, 3]
    with pytest.raises(UnknownVariable, match="Did you mean"):
        data.index("Ab")


def test_only_a_column_that_repeats_its_numbers_can_be_counted():
    repeating, varied = dataset(a=[2.0, 0.5, np.nan, 2.0, 0.5], b=[1.0, 2, 3, 4, 5]).columns
    assert (repeating.counted().levels, repeating.counted().values.tolist()) == (("0.5", "2"), [1, 0, 2, 1, 0])
    assert varied.counted().levels is None


def test_texts_and_weights_are_stored_and_are_no_variables():
    columns = [TextColumn.of("id", ["é1", "", "c"]), Column("x", np.array([0.5, 1, 2])), TextColumn.of("no", [""] * 3)]
    form = b"".join(Dataset(columns, Column("n", np.array([2, 0.5, 1]))).canonical())
    data = Dataset.from_canonical([form], len(form))
    assert (data.column("ID").texts(0, 3), data.column("id").missing) == (["é1", "", "c"], 1)
    assert (data.index("x"), data.weights.tolist(), data.cases, data.rows) == (0, [2, 0.5, 1], 3.5, 3)
    for name in ("id", "n"):
        with pytest.raises(InvalidRequest, match="is no variable"):
            data.index(name)
