import importlib
import pkgutil

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select

from sepset.problems import NotFound
from sepset.store import blobs, tables
from sepset.store.migration import migrate
from sepset.store.packing import pack, unpack
from sepset.store.tables.blobs import chunks


def count_chunks(database):
    with database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(chunks))


def test_the_migrations_make_the_declared_tables_and_can_run_again(database):
    for module in pkgutil.iter_modules(tables.__path__, f"{tables.__name__}."):
        importlib.import_module(module.name)
    migrate(database)
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_blobs_of_every_size_come_back(database, monkeypatch):
    monkeypatch.setattr(blobs, "CHUNK_BYTES", 10)
    for size in (0, 1, 9, 10, 11, 20, 35):
        data = bytes(range(size))
        staged = blobs.stage(database, [data[:3], b"", memoryview(data[3:])])
        with database.writing() as connection:
            staged.commit(connection, "holder")
        pieces, stored_size = blobs.read(database, staged.id)
        assert (b"".join(pieces), stored_size) == (data, size)
    with database.writing() as connection:
        blobs.drop_held(connection, "holder")
    assert count_chunks(database) == 0


def test_a_failed_transaction_leaves_only_what_the_sweep_removes(database, monkeypatch):
    monkeypatch.setattr(blobs, "CHUNK_BYTES", 10)
    monkeypatch.setattr(blobs, "ABANDONED_SECONDS", -1)
    staged = blobs.stage(database, [bytes(25)])
    with pytest.raises(ZeroDivisionError), database.writing() as connection:
        staged.commit(connection, "holder")
        raise ZeroDivisionError
    assert count_chunks(database) == 2
    with database.writing() as connection:
        blobs.drop_abandoned(connection)
    with pytest.raises(NotFound):
        blobs.read(database, staged.id)


def test_packed_arrays_keep_their_type_shape_and_alignment():
    arrays = [np.arange(6).reshape(2, 3).T, np.zeros(0), np.array([True]), np.array([2**64 - 1], np.uint64)]
    pieces = [bytes(piece) for piece in pack({"arrays": arrays, "rest": (np.float64(2), b"x", None)})]
    value = unpack(pieces, sum(map(len, pieces)))
    assert value["rest"] == [2.0, b"x", None]
    for restored, array in zip(value["arrays"], arrays, strict=True):
        np.testing.assert_array_equal(restored, array, strict=True)
        assert restored.flags.writeable and (not restored.size or restored.ctypes.data % 64 == 0)
