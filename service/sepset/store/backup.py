"""The whole database as one file, which either kind of database can restore, in this release or any later one.

The file is gzipped frames, each a length and MessagePack: a header that names the migration revision, and then batches
of rows, parents' tables first. A restore rebuilds that revision's tables, fills them, and migrates from there.
"""

import gzip
import importlib
import os
import pkgutil
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ormsgpack
from alembic import command
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import JSON, Connection, MetaData, Table, Text, cast, column, func, insert, literal, select, table

from sepset import __version__
from sepset.store import tables
from sepset.store.database import Database
from sepset.store.migration import changing_tables, migrations_on

MAGIC = b"sepset backup 1\n"
# A restored copy needs a broker queue of its own, and nobody is signed in to it.
LEFT_OUT = ("installation", "sessions")

_LENGTH_BYTES = 8
_ROWS_AT_ONCE, _CHUNKS_AT_ONCE = 500, 4


class BackupError(Exception):
    pass


def back_up(database: Database, path: Path) -> Counter[str]:
    """Write one snapshot while the service goes on, and return how many rows each table had."""
    database.check_encoding()
    counts: Counter[str] = Counter()
    with database.reading() as connection, tempfile.TemporaryDirectory(dir=path.parent) as folder:
        connection.exec_driver_sql("BEGIN" if database.embedded else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        revision = MigrationContext.configure(connection).get_current_revision()
        if revision is None:
            raise BackupError("The database holds no repository; check SEPSET_HOME and SEPSET_DATABASE_URL.")
        _check_known(connection, revision, "The database")
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as raw:
            with gzip.GzipFile(fileobj=raw, mode="wb", compresslevel=1) as file:
                file.write(MAGIC)
                _write_frame(file, {"revision": revision, "release": __version__})
                for batch in _batches(connection):
                    _write_frame(file, batch)
                    counts[batch["table"]] += len(batch["rows"])
            raw.flush()
            os.fsync(raw)
        draft.replace(path)
    return counts


def restore(database: Database, path: Path) -> Counter[str]:
    """Fill an empty database in one transaction, and return how many rows each table got."""
    _verify(path)
    frames, counts = _frames(path), Counter[str]()
    header = next(frames)
    with changing_tables(database) as connection:
        _check_known(connection, header["revision"], f"The backup, made by Sepset {header['release']},")
        _clear(connection)
        command.upgrade(migrations_on(connection), header["revision"])
        for batch in frames:
            # Columns without types pass values through as they are, JSON's text among them.
            target = table(batch["table"], *map(column, batch["columns"]))
            connection.execute(insert(target), [dict(zip(batch["columns"], row, strict=True)) for row in batch["rows"]])
            counts[batch["table"]] += len(batch["rows"])
        if not database.embedded:
            _analyze_and_reset_sequences(connection)
        command.upgrade(migrations_on(connection), "head")
    return counts


def _check_known(connection: Connection, revision: str, what: str) -> None:
    scripts = ScriptDirectory.from_config(migrations_on(connection)).walk_revisions()
    if revision not in {script.revision for script in scripts}:
        raise BackupError(f"{what} is from a later release than this one, {__version__}; upgrade Sepset first.")


def _reflected(connection: Connection) -> list[Table]:
    """Return Sepset's tables as this database has them, parents first. It may be at an earlier revision."""
    for module in pkgutil.iter_modules(tables.__path__, f"{tables.__name__}."):
        importlib.import_module(module.name)
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in tables.metadata.tables)
    return found.sorted_tables


def _batches(connection: Connection) -> Iterator[dict[str, Any]]:
    for source in _reflected(connection):
        if source.name in LEFT_OUT:
            continue
        query = select(*(cast(each, Text) if isinstance(each.type, JSON) else each for each in source.c))
        size = _CHUNKS_AT_ONCE if source.name == "chunks" else _ROWS_AT_ONCE
        for rows in connection.execute(query.execution_options(yield_per=size)).partitions():
            yield {"table": source.name, "columns": source.c.keys(), "rows": list(map(tuple, rows))}


def _clear(connection: Connection) -> None:
    """Drop the tables that a first start made, provided that nothing has been stored in them."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is None:  # any tables are another program's, whatever their names
        return
    _check_known(connection, revision, "The database")
    present = _reflected(connection)
    for each in present:
        if each.name not in LEFT_OUT and connection.scalar(select(literal(1)).select_from(each).limit(1)):
            raise BackupError(
                f"The database is not empty (it has {each.name}), and a restore overwrites nothing; "
                "point SEPSET_HOME or SEPSET_DATABASE_URL at a new one."
            )
    for each in reversed(present):
        each.drop(connection)
    command.stamp(migrations_on(connection), "base", purge=True)


def _analyze_and_reset_sequences(connection: Connection) -> None:
    """Tell the planner of the new rows, and move each sequence past them."""
    for each in _reflected(connection):
        connection.exec_driver_sql(f"ANALYZE {connection.dialect.identifier_preparer.format_table(each)}")
        if (serial := each.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(each.name, serial.name)
            connection.execute(select(func.setval(sequence, func.max(serial))))


def _write_frame(file: gzip.GzipFile, value: Any) -> None:
    packed = ormsgpack.packb(value)
    file.write(len(packed).to_bytes(_LENGTH_BYTES))
    file.write(packed)


def _verify(path: Path) -> None:
    """Read to the checksum at the end, before anything in the file is trusted."""
    try:
        with gzip.open(path) as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise gzip.BadGzipFile("it holds something else")
            file.seek(0, os.SEEK_END)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise BackupError(f"{path} is not a whole backup of Sepset ({error}); nothing was changed.") from None


def _frames(path: Path) -> Iterator[Any]:
    with gzip.open(path) as file:
        file.seek(len(MAGIC))
        while length := file.read(_LENGTH_BYTES):
            yield ormsgpack.unpackb(file.read(int.from_bytes(length)))
