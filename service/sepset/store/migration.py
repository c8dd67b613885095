"""Bringing a database up to this release's tables."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, delete, false, func, select
from sqlalchemy.exc import DBAPIError

from sepset.settings import BadSetting
from sepset.store.database import Database, cause_of
from sepset.store.disk import make_shrinkable
from sepset.store.tables.jobs import jobs

_ADVISORY_LOCK = int.from_bytes(b"sepset")
# insufficient_privilege, and invalid_schema_name, which is for a search path with no schema that the role may use.
_NO_RIGHT = ("42501", "3F000")


def migrations_on(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "sepset_migrations:.")
    return config


@contextmanager
def changing_tables(database: Database) -> Iterator[Connection]:
    """A transaction in which to make or alter tables, for one process at a time."""
    database.check_encoding()
    try:
        with database.writing() as connection:
            if not database.embedded:
                connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            yield connection
    except DBAPIError as error:
        if getattr(error.orig, "sqlstate", None) not in _NO_RIGHT:
            raise
        raise BadSetting(
            f"The role in SEPSET_DATABASE_URL may not create or write Sepset's tables: {cause_of(error)}. "
            "Make it the owner of the database and of those tables."
        ) from None


def migrate(database: Database) -> None:
    """Upgrade in one transaction, and fail if the database takes no writes. Several processes may try at once."""
    with changing_tables(database) as connection:
        try:
            command.upgrade(migrations_on(connection), "head")
        except CommandError as error:
            raise BadSetting(
                f"The database was made by a newer release of Sepset, or by another program. {error}"
            ) from None
        # With nothing to upgrade, a read-only database would pass unnoticed.
        connection.execute(delete(jobs).where(false()))
    make_shrinkable(database)
