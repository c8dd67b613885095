"""Connections to SQLite or PostgreSQL, which behave alike above this module."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

from sqlalchemy import URL, Connection, Double, Select, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError, InterfaceError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from sepset.settings import BadSetting, Settings

OLDEST_SQLITE = (3, 35)  # the first with RETURNING
SQLITE_BUSY_SECONDS = 30
SPARE_CONNECTIONS = 4

OUTAGES = (OperationalError, InterfaceError, InternalError, PoolTimeout, sqlite3.OperationalError)
"""The database cannot be reached or written to, and may be again. `InternalError` is for a transaction that PostgreSQL
ended as idle, or refused because the server is now a standby."""

_POSTGRESQL_OPTIONS = {
    # Overrides PGCLIENTENCODING, and any default of the role or the database.
    "client_encoding": "utf8",
    # A prepared statement lives in one server connection, and a pooler may give each transaction another.
    "prepare_threshold": None,
    # Without these, a connection to a host that has vanished hangs for many minutes.
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}


class Database:
    def __init__(self, settings: Settings, idle_seconds: float | None = None) -> None:
        """PostgreSQL ends a transaction that idles for `idle_seconds`, so that a frozen process holds no lock."""
        url = make_url(settings.database_url or URL.create("sqlite", database=str(settings.home / "sepset.sqlite")))
        self.embedded = url.get_backend_name() == "sqlite"
        if self.embedded:
            _check_sqlite(url)
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._compiled: dict[Select[*tuple[Any, ...]], Any] = {}
        self._spares: list[Any] = []
        self._begin = "BEGIN IMMEDIATE" if self.embedded else "BEGIN ISOLATION LEVEL READ COMMITTED"
        if idle_seconds and not self.embedded:
            self._begin += f"; SET LOCAL idle_in_transaction_session_timeout = {idle_seconds * 1000:.0f}"
        # The drivers begin no transaction of their own, so a read is one round trip and `writing` says how to begin.
        self.engine = create_engine(
            url if self.embedded else url.set(drivername="postgresql+psycopg"),
            isolation_level="AUTOCOMMIT",
            connect_args={"timeout": SQLITE_BUSY_SECONDS} if self.embedded else _POSTGRESQL_OPTIONS,
            pool_pre_ping=not self.embedded,
            pool_size=10,
            max_overflow=20,
            hide_parameters=True,
        )
        if self.embedded:
            event.listen(self.engine, "connect", _configure_sqlite)
        event.listen(self.engine, "handle_error", _as_outage, retval=True)
        event.listen(self.engine, "engine_disposed", lambda _: self._spares.clear())
        os.register_at_fork(after_in_child=lambda: self.engine.dispose(close=False))

    def check_encoding(self) -> None:
        """Refuse a database that cannot hold every name. SQLite has only Unicode encodings."""
        if self.embedded:
            return
        with self.reading() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
        if encoding != "UTF8":
            raise BadSetting(
                f"The database's encoding is {encoding}, and Sepset needs UTF8. Point SEPSET_DATABASE_URL at one made "
                "by CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0; pg_dump can move what this one holds."
            )

    def reading(self) -> AbstractContextManager[Connection]:
        """A connection on which each statement stands alone."""
        return self.engine.connect()

    def first(self, query: Select[*tuple[Any, ...]], parameters: dict[str, Any]) -> Sequence[Any] | None:
        """Return the first row of a constant query of text and numbers, in a fraction of the time of `reading`.

        For what every request reads. Neither parameters nor columns are converted.
        """
        if query not in self._compiled:
            self._compiled[query] = query.compile(self.engine)
        compiled = self._compiled[query]
        values = [parameters[name] for name in compiled.positiontup] if compiled.positiontup else parameters
        with suppress(self.engine.dialect.loaded_dbapi.Error):
            return self._first_on_spare(compiled.string, values)
        # The usual way either works, on a new connection, or raises what every other statement would.
        with self.reading() as connection:
            return connection.execute(query, parameters).first()

    def _first_on_spare(self, sql: str, values: Any) -> Sequence[Any] | None:
        """A few connections stay out of the pool for this, since going through it takes longer than the query.

        They are not pinged: a stale one fails, and `first` then goes through the pool.
        """
        try:
            connection = self._spares.pop()
        except IndexError:
            connection = self.engine.raw_connection()
        try:
            rows = connection.dbapi_connection.execute(sql, values).fetchall()
        except BaseException:
            connection.invalidate()
            raise
        if len(self._spares) < SPARE_CONNECTIONS:
            self._spares.append(connection)
        else:
            connection.close()
        return rows[0] if rows else None

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. SQLite has a single writer, so compute nothing inside it."""
        # Taking SQLite's lock at once lets a writer wait its turn; upgrading a read lock would fail instead.
        with self.engine.connect() as connection:
            connection.info["after_commit"] = actions = list[Callable[[], None]]()
            connection.exec_driver_sql(self._begin)
            yield connection
            connection.commit()
        for action in actions:
            action()


def after_commit(connection: Connection, action: Callable[[], None]) -> None:
    """Do something once the transaction has committed, and not at all if it does not."""
    connection.info["after_commit"].append(action)


def cause_of(error: Exception) -> str:
    """The driver's own words on one line, without the statement."""
    words = str(getattr(error, "orig", error)).partition("\nLINE ")[0]
    return " ".join(words.split())


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


class Now(FunctionElement[float]):
    """The database's clock, in seconds since 1970, as every stored time is."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgresql_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


def _as_outage(context: ExceptionContext) -> Exception | None:
    """A lost connection is an outage, whichever error the driver happens to give for it."""
    if context.is_disconnect and isinstance(context.sqlalchemy_exception, DBAPIError):
        return OperationalError(None, None, context.original_exception, connection_invalidated=True)
    return None


def _check_sqlite(url: URL) -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise BadSetting(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Sepset needs {'.'.join(map(str, OLDEST_SQLITE))} or "
            "later. Use a Python with a newer one, or set SEPSET_DATABASE_URL to PostgreSQL."
        )
    if url.host or url.database in (None, "", ":memory:"):
        raise BadSetting("SEPSET_DATABASE_URL names no file for SQLite; write it as sqlite:////PATH.")


def _configure_sqlite(connection: Any, _: Any) -> None:
    # Some builds overwrite whatever is deleted, for which the log needs as much room again. Shrinking removes it.
    for pragma in ("journal_mode = WAL", "foreign_keys = ON", "journal_size_limit = 16777216", "secure_delete = FAST"):
        connection.execute(f"PRAGMA {pragma}")
