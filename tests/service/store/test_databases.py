"""Databases that cannot work are refused in one line, and those behind a pooler or restarted go on working."""

import contextlib
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from sqlalchemy import make_url

from sepset.settings import BadSetting, Settings
from sepset.store.backup import back_up
from sepset.store.database import Database
from sepset.store.migration import migrate
from tests.service.jobs.private_servers import PrivatePgbouncer, PrivatePostgresql, missing_program, small_disk
from tests.serving import free_port, fresh_name, running, serving
from tests.sketches import arrows

COMMANDS = ["serve", "worker", "migrate", "backup", "restore"]
WRITERS = [command for command in COMMANDS if command != "backup"]
WITH_OLD_SQLITE = [
    sys.executable,
    "-c",
    "import sqlite3; sqlite3.sqlite_version_info = (3, 34, 1); from sepset.cli import main; main()",
]


@pytest.fixture(scope="module")
def postgresql():
    if missing := missing_program(["initdb", "pgbouncer"]):
        pytest.skip(f"needs {missing}")
    with small_disk() as disk, PrivatePostgresql(disk) as server:
        yield server


@pytest.fixture
def new_database(postgresql):
    """Makes a database and returns its URL."""
    name = fresh_name()

    def create(encoding="UTF8"):
        execute(postgresql.url, f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
        return make_url(postgresql.url).set(database=name)

    yield create
    execute(postgresql.url, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="module")
def a_backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    migrate(database := Database(Settings(home=folder)))
    back_up(database, folder / "backup")
    database.engine.dispose()
    return folder / "backup"


@pytest.fixture
def refusal(tmp_path, a_backup):
    """Runs a command that must fail, and returns its one line."""

    def run(command, database_url="", **options):
        arguments = {"serve": ["--port", str(free_port())], "backup": [tmp_path / "backup"], "restore": [a_backup]}
        options |= {"home": tmp_path, "database_url": database_url}
        with running(command, *arguments.get(command, []), **options) as process:
            assert process.wait(120) > 0
        (line,) = (tmp_path / "log").read_text().splitlines()
        (tmp_path / "log").unlink()
        return line

    return run


def execute(url, *statements):
    with psycopg.connect(str(url), autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


def migrated(home, url):
    migrate(database := Database(Settings(home=home, database_url=str(url))))
    database.engine.dispose()
    return database


def as_new_role(url):
    execute(url, f"CREATE ROLE {url.database} LOGIN", "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    return url.set(username=url.database)


@pytest.mark.parametrize("command", COMMANDS)
def test_an_old_sqlite_is_refused_before_anything_is_stored(command, refusal, tmp_path):
    assert "needs 3.35" in refusal(command, program=WITH_OLD_SQLITE)
    assert not (tmp_path / "sepset.sqlite").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_that_is_no_database_is_refused_and_left_alone(command, refusal, tmp_path):
    (file := tmp_path / "sepset.sqlite").write_text("some notes\n" * 100)
    assert f"in {tmp_path}: file is not a database" in refusal(command)
    assert file.read_text() == "some notes\n" * 100


@pytest.mark.parametrize("url", ["sqlite://", "sqlite:///:memory:", "sqlite://folder/file"])
def test_sqlite_needs_a_file(url, tmp_path):
    with pytest.raises(BadSetting, match="names no file"):
        Database(Settings(home=tmp_path, database_url=url))


def test_a_read_only_sqlite_or_a_missing_folder_is_refused(refusal, tmp_path):
    migrated(tmp_path, "")
    # Root may write to a file whatever its mode.
    assert "readonly" in refusal("migrate", f"sqlite:///file:{tmp_path}/sepset.sqlite?mode=ro&uri=true")
    assert "unable to open" in refusal("migrate", f"sqlite:///{tmp_path}/missing/sepset.sqlite")


@pytest.mark.parametrize("command", ["migrate", "restore"])
def test_another_programs_table_is_left_alone(command, refusal, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "sepset.sqlite")) as other:
        other.execute("CREATE TABLE jobs (salary)")
        assert "jobs already exists" in refusal(command)
        assert other.execute("SELECT salary FROM jobs").fetchall() == []


@pytest.mark.parametrize(("command", "encoding"), [*((each, "SQL_ASCII") for each in COMMANDS), ("migrate", "LATIN1")])
def test_postgresql_must_be_in_utf8(command, encoding, refusal, new_database):
    assert f"encoding is {encoding}, and Sepset needs UTF8" in refusal(command, new_database(encoding))


@pytest.mark.parametrize("command", WRITERS)
def test_a_role_that_may_not_create_tables_is_refused(command, refusal, new_database):
    line = refusal(command, as_new_role(new_database()))
    assert "may not create" in line and "permission denied for schema public." in line


def test_a_role_needs_only_the_rights_that_its_command_uses(refusal, new_database, tmp_path):
    migrated(tmp_path, owner := new_database())
    role = as_new_role(owner)
    assert "permission denied" in refusal("backup", role)
    execute(owner, f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role.username}")
    back_up(reader := Database(Settings(home=tmp_path, database_url=str(role))), tmp_path / "backup")
    reader.engine.dispose()
    assert "permission denied for table jobs" in refusal("migrate", role)
    execute(owner, f"GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {role.username}")
    migrated(tmp_path, role)


def test_a_read_only_postgresql_is_refused(refusal, new_database, tmp_path):
    migrated(tmp_path, url := new_database())
    execute(url, f"ALTER DATABASE {url.database} SET default_transaction_read_only = on")
    assert "read-only" in refusal("worker", url)


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_the_environments_defaults_for_a_session_are_overridden(encoding, new_database, tmp_path, monkeypatch):
    url = new_database()
    with monkeypatch.context() as patch:
        patch.setenv("PGCLIENTENCODING", encoding)
        patch.setenv("PGOPTIONS", "-c default_transaction_isolation=serializable")
        database = migrated(tmp_path, url)
        with database.writing() as connection:
            row = connection.exec_driver_sql("SELECT '모델', length('모델'), current_setting('transaction_isolation')")
            assert row.one() == ("모델", 2, "read committed")
    database.engine.dispose()


def read_at_once(api, name, times):
    paths = [f"/v1/models/{name}/versions/1", "/v1/models", "/v1/jobs", "/readyz"] * (times // 4)
    with ThreadPoolExecutor(4) as threads:
        return set(threads.map(lambda path: api.http.get(path).status_code, paths))


def test_everything_works_through_pgbouncer_in_transaction_mode(postgresql, tmp_path):
    with PrivatePgbouncer(postgresql) as pooler, serving(tmp_path, workers=1, database_url=pooler.url) as api:
        name = api.push(arrows("A>B B>C"))
        assert read_at_once(api, name, 200) == {200}
        request = {"model": name, "variables": ["A"]}
        assert api.result(api.submit("blanket", **request)) == api.ask("blanket", **request)
        with running("backup", tmp_path / "backup", home=tmp_path, database_url=pooler.url) as backup:
            assert backup.wait(120) == 0
    assert "prepared statement" not in (tmp_path / "log").read_text()


def test_no_request_fails_once_postgresql_has_restarted(postgresql, new_database, tmp_path):
    with serving(tmp_path, workers=0, database_url=new_database()) as api:
        name = api.push(arrows("A>B"))
        for first_request in (lambda: api.get("/readyz"), lambda: api.push(arrows("A>C"), name)):
            assert read_at_once(api, name, 40) == {200}
            postgresql.stop()
            postgresql.start()
            first_request()
        assert read_at_once(api, name, 40) == {200}
