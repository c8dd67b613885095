"""How an entry is changed: under its lock, on the caller's conditions, and with a record in the audit trail."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, Table, bindparam, delete, insert, select, update

from sepset.problems import NotFound, Unavailable
from sepset.repository import audit
from sepset.repository.collections import Collection
from sepset.repository.names import is_name
from sepset.repository.preconditions import UNCONDITIONAL, Preconditions, Tags
from sepset.repository.tokens import Caller, Role
from sepset.store.database import Database, upsert
from sepset.store.tables.repository import entries, versions
from sepset_core.errors import shown

ATTEMPTS = 20

Facts = TypeVar("Facts")
Verdict = TypeVar("Verdict")

NAMED = (entries.c.collection == bindparam("collection")) & (entries.c.name == bindparam("name"))
IS_LATEST = (versions.c.entry_id == entries.c.id) & (versions.c.number == entries.c.latest)

_LOCK = select(entries.c.id).where(NAMED).with_for_update()
_STATE = select(entries.c.id, entries.c.latest, entries.c.revision, entries.c.archived, versions.c.digest)
_STATE = _STATE.outerjoin(versions, IS_LATEST).where(NAMED)
_ADVANCE = update(entries).where(entries.c.id == bindparam("entry")).values(revision=entries.c.revision + 1)


@dataclass(frozen=True)
class Intent:
    """Who makes a change, why, and on what conditions. `force` goes past contracts."""

    by: Caller
    message: str = ""
    force: bool = False
    preconditions: Preconditions = UNCONDITIONAL

    def __post_init__(self) -> None:
        if self.force:
            self.by.require(Role.ADMIN)


@dataclass(frozen=True)
class Change:
    """A transaction that holds an entry's lock. `digest` is the latest version's, and None if there is no version."""

    connection: Connection
    intent: Intent
    collection: str
    name: str
    entry_id: int
    latest: int
    revision: int
    archived: float | None
    digest: str | None

    @property
    def holder(self) -> str:
        """What the entry's blobs belong to."""
        return f"entry/{self.entry_id}"

    def check_preconditions(self) -> None:
        """Raise `Stale` unless the caller's conditions hold of the entry as a whole."""
        tags = None
        if self.digest:
            tags = [self.digest, version_tag(self.latest, self.digest), entity_tag(self.revision)]
        self.intent.preconditions.check_change(f"the latest version of {shown(self.name)}", tags)

    def check_preconditions_of(self, what: str, tags: Tags) -> None:
        """Raise `Stale` unless they hold of one of the entry's aliases or contracts."""
        self.intent.preconditions.check_change(what, tags, parent_tag=entity_tag(self.revision))

    def replace(self, table: Table, rows: list[dict[str, Any]]) -> None:
        """Put these rows in place of all that the entry has in `table`."""
        self.connection.execute(delete(table).where(table.c.entry_id == self.entry_id))
        if rows:
            self.connection.execute(insert(table), [row | {"entry_id": self.entry_id} for row in rows])

    def set(self, **columns: Any) -> None:
        self.connection.execute(update(entries).where(entries.c.id == self.entry_id).values(columns))

    def record(
        self, action: str, alias: str | None = None, forced: list[dict[str, Any]] | None = None, **details: Any
    ) -> None:
        """End the change by writing it down."""
        self.connection.execute(_ADVANCE, {"entry": self.entry_id})
        if self.intent.message:
            details["message"] = self.intent.message
        actor = self.intent.by.name
        audit.record(self.connection, actor, action, self.collection, self.name, details, alias, forced or None)


def entity_tag(revision: int) -> str:
    """Names the state of a whole entry: its versions, description, tags, aliases and contracts."""
    return f"revision-{revision}"


def version_tag(number: int, digest: str) -> str:
    """The digest alone would not do, since a change that is undone gives a new version an old digest."""
    return f"{number}-{digest}"


def missing(collection: str, name: str, archived: bool = False) -> NotFound:
    if archived:
        return NotFound(
            f"The {collection} {shown(name)} is archived; POST /v1/{collection}s/{name}/restore undoes that."
        )
    return NotFound(f"There is no {collection} named {shown(name)}; GET /v1/{collection}s lists them.")


@contextmanager
def changing(
    database: Database,
    collection: Collection[Any],
    name: str,
    intent: Intent,
    create: bool = False,
    archived: bool = False,
) -> Iterator[Change]:
    """Lock an entry. It must have a version unless `create` is set, and be in use unless `archived` is."""
    if not is_name(name):
        raise missing(collection.name, name)
    key = {"collection": collection.name, "name": name}
    with database.writing() as connection:
        if connection.execute(_LOCK, key).first() is None:
            if not create:
                raise missing(collection.name, name)
            connection.execute(_new_entry(connection, key))
            connection.execute(_LOCK, key)
        # A statement that waited for the lock would still see other tables as they were before, so this is a second.
        change = Change(connection, intent, collection.name, name, *connection.execute(_STATE, key).one())
        if not create and (not change.digest or (change.archived and not archived)):
            raise missing(collection.name, name, archived=bool(change.archived))
        yield change


@contextmanager
def changing_validated(
    database: Database,
    collection: Collection[Any],
    name: str,
    intent: Intent,
    read: Callable[[Connection], Facts],
    validate: Callable[[Facts], Verdict],
    create: bool = False,
) -> Iterator[tuple[Change, Verdict]]:
    """Lock an entry optimistically: validate what `read` gives first, and start again if that has since changed.

    Validating may take seconds, for which no transaction should stay open.
    """
    for _ in range(ATTEMPTS):
        with database.reading() as connection:
            facts = read(connection)
        verdict = validate(facts)
        with changing(database, collection, name, intent, create) as change:
            if read(change.connection) == facts:
                yield change, verdict
                return
    raise Unavailable(f"{shown(name)} changed {ATTEMPTS} times while its contracts were checked; try again.")


def _new_entry(connection: Connection, key: dict[str, str]) -> Executable:
    blank = {"latest": 0, "purged": 0, "revision": 0, "description": "", "folded": key["name"].casefold()}
    return upsert(connection, entries).values(key | blank).on_conflict_do_nothing()
