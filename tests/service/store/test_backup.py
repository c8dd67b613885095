import gzip
import hashlib
import random

import pytest
from alembic import command
from alembic.migration import MigrationContext
from click.testing import CliRunner
from sqlalchemy import insert, select

from sepset.cli import main
from sepset.repository import aliases, contracts, entries, search, tokens, versions
from sepset.repository.changes import Intent
from sepset.repository.collections import MODELS
from sepset.repository.pushes import push
from sepset.settings import Settings
from sepset.store import backup, blobs
from sepset.store.backup import BackupError, back_up, restore
from sepset.store.database import Database
from sepset.store.migration import migrations_on
from sepset.store.tables import metadata
from sepset.store.tables.jobs import schedules
from sepset_core.models import build_model
from tests.conftest import available
from tests.sketches import arrows

BY_ADMIN = Intent(tokens.ADMIN)


def fill(database):
    for edges in ("A>B B>C", "A>B B>C C>D\0é"):
        push(database, MODELS, "m", build_model(arrows(edges)), BY_ADMIN)
    aliases.move(database, MODELS, "m", "prod", 1, BY_ADMIN)
    entries.edit(database, MODELS, "m", BY_ADMIN, "모델", ["a"])
    contracts.register(database, "m", "billing", {"independent": ["A _||_ D\0é | B"]}, BY_ADMIN)
    tokens.issue(database, "app", tokens.Role.READER, None, tokens.ADMIN)
    schedule = {"id": "s", "owner": "app", "description": "", "cron": "0 0 * * *", "time_zone": "UTC"}
    with database.writing() as connection:
        connection.execute(insert(schedules), schedule | {"work": b"\0", "seed": 2**62, "created": 0.1})


def contents(database):
    with database.reading() as connection:
        ordered = [select(table).order_by(*table.primary_key) for table in metadata.sorted_tables]
        return [connection.execute(query).all() for query in ordered]


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_backup_restores_whole_in_either_database_and_work_goes_on(database, kind, tmp_path, monkeypatch):
    monkeypatch.setattr(blobs, "CHUNK_BYTES", 16)
    fill(database)
    counts = back_up(database, file := tmp_path / "backup")
    assert file.stat().st_mode & 0o777 == 0o600
    with available(kind) as settings:
        copy = Database(Settings(home=tmp_path / "copy", **settings))
        assert restore(copy, file) == counts and contents(copy) == contents(database)
        for version in versions.history(copy, MODELS, "m", 10, 10):
            assert hashlib.sha256(b"".join(blobs.read(copy, version.blob_id)[0])).hexdigest() == version.digest
        push(copy, MODELS, "new", build_model(arrows("A>B")), BY_ADMIN)
        assert search.matching(copy, MODELS, search.Filter(variables=["a"]), 10) == ["m", "new"]
        with pytest.raises(BackupError, match="not empty"):
            restore(copy, file)
        copy.engine.dispose()


def test_a_backup_is_one_snapshot_and_holds_up_no_writer(database, tmp_path, monkeypatch):
    fill(database)
    before, write_frame = contents(database), backup._write_frame

    def push_and_write(*arguments):
        push(database, MODELS, "busy", build_model(arrows(f"A>{random.random()}")), BY_ADMIN)
        write_frame(*arguments)

    monkeypatch.setattr(backup, "_write_frame", push_and_write)
    back_up(database, tmp_path / "backup")
    restore(copy := Database(Settings(home=tmp_path / "copy")), tmp_path / "backup")
    assert contents(copy) == before != contents(database)


def test_a_backup_of_an_earlier_revision_is_migrated(database, tmp_path):
    old = Database(Settings(home=tmp_path / "old"))
    with old.writing() as connection:
        command.upgrade(migrations_on(connection), "0001")
        connection.exec_driver_sql("INSERT INTO tokens VALUES ('id', 'hash', 'app', 'reader', 0, NULL, NULL)")
    back_up(old, tmp_path / "backup")
    restore(database, tmp_path / "backup")
    assert [token.name for token in tokens.issued(database, tokens.ADMIN, "", 10)] == ["app"]
    with database.reading() as connection:
        assert MigrationContext.configure(connection).get_current_revision() > "0001"


def test_the_commands_refuse_what_is_missing_damaged_or_too_new(tmp_path):
    def sepset(home, *arguments):
        environment = {"SEPSET_HOME": str(tmp_path / home), "SEPSET_DATABASE_URL": None}
        result = CliRunner().invoke(main, [*arguments], env=environment, catch_exceptions=False)
        return result.exit_code, result.output

    file = tmp_path / "backup"
    assert "no repository" in sepset("home", "backup", str(file))[1] and not file.exists()
    sepset("home", "migrate")
    fill(Database(Settings(home=tmp_path / "home")))
    assert sepset("home", "backup", str(file))[0] == 0
    whole = file.read_bytes()
    later = gzip.compress(gzip.decompress(whole).replace(b"\xa4000", b"\xa4999", 1))
    flipped = whole[:200] + bytes([whole[200] ^ 1]) + whole[201:]
    for content, cause in {
        b"": "whole",
        b"text": "whole",
        whole[:-9]: "whole",
        flipped: "whole",
        later: "later",
    }.items():
        file.write_bytes(content)
        status, output = sepset("copy", "restore", str(file))
        assert status == 2 and cause in output
    file.write_bytes(whole)
    assert "versions: 2" in sepset("copy", "restore", str(file))[1]
