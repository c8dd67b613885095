"""Bringing a database up to this release's tables."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, func, select

from sepset.settings import BadSetting
from sepset.store.database import Database

_ADVISORY_LOCK = int.from_bytes(b"sepset")


def migrations_on(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "sepset_migrations:.")
    return config


def migrate(database: Database) -> None:
    """Upgrade in one transaction. Several processes may try at once."""
    with database.writing() as connection:
        if not database.embedded:
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        try:
            command.upgrade(migrations_on(connection), "head")
        except CommandError as error:
            raise BadSetting(f"The database was made by a newer release of Sepset; upgrade this one. {error}") from None
