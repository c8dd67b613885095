"""An entry as a whole: its description, tags, access list and history, and archiving, restoring and purging it."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Connection, select

from sepset.problems import Conflict, Forbidden
from sepset.references import LATEST
from sepset.repository import audit, guard, versions
from sepset.repository.access import WRITABLE
from sepset.repository.changes import NAMED, Change, Intent, access_of, changing
from sepset.repository.collections import Collection
from sepset.repository.grants import AccessList
from sepset.repository.names import check_name
from sepset.store import blobs
from sepset.store.database import Database, Now
from sepset.store.tables import repository as tables
from sepset_core.errors import shown


def edit(
    database: Database,
    collection: Collection[Any],
    name: str,
    intent: Intent,
    description: str | None = None,
    tags: Sequence[str] | None = None,
) -> None:
    """Replace the description, the tags, or both."""
    edited: dict[str, Any] = {}
    with changing(database, collection, name, intent) as change:
        change.check_preconditions()
        if description is not None:
            edited["description"] = description
            _describe(change, description)
        if tags is not None:
            edited["tags"] = sorted({check_name(tag, "a tag") for tag in tags})
            change.replace(tables.tags, [{"tag": tag} for tag in edited["tags"]])
        if edited:
            change.record("edit", **edited)


def access(database: Database, collection: Collection[Any], name: str) -> tuple[str, AccessList]:
    """Return an entry's creator and its access list."""
    with database.reading() as connection:
        return access_of(connection, _located(connection, collection, name).id)


def set_access(database: Database, collection: Collection[Any], name: str, listed: AccessList, intent: Intent) -> None:
    with changing(database, collection, name, intent, archived=True) as change:
        creator, previous = access_of(change.connection, change.entry_id)
        if not intent.by.acts_for(creator):
            raise Forbidden(f"Only its creator, {shown(creator)}, or an admin may say who has access to {shown(name)}.")
        change.check_preconditions()
        if listed != previous:
            change.set_access(listed)
            change.record("set-access", readers=listed.readers, writers=listed.writers, previous=previous._asdict())


def history(database: Database, collection: Collection[Any], name: str, before: int, limit: int) -> list[audit.Event]:
    """Return an entry's part of the audit trail, newest first, to one who may change the entry."""
    with database.reading() as connection:
        if not _located(connection, collection, name).is_writable:
            raise Forbidden(f"The history of {shown(name)} is for those who may change it.")
    return audit.events(database, before, limit, since_purge=True, collection=collection.name, name=name)


def archive(database: Database, collection: Collection[Any], name: str, intent: Intent) -> None:
    """Hide an entry, and keep all that it has."""
    with changing(database, collection, name, intent, archived=True) as change:
        change.check_preconditions()
        if not change.archived:
            forced = guard.enforce(
                guard.broken_by_removal(guard.guarding(change.connection, collection.name, name)), intent
            )
            change.set(archived=Now())
            change.record("archive", forced=forced)


def restore(database: Database, collection: Collection[Any], name: str, intent: Intent) -> None:
    with changing(database, collection, name, intent, archived=True) as change:
        change.check_preconditions()
        if change.archived:
            change.set(archived=None)
            change.record("restore")


def purge(
    database: Database,
    collection: Collection[Any],
    name: str,
    intent: Intent,
    rescue: Callable[[Change], None] = lambda _: None,
) -> None:
    """Destroy an archived entry. Its name is free again, and a push to it continues the numbering.

    `rescue` may first give some of its blobs another holder.
    """
    with changing(database, collection, name, intent, archived=True) as change:
        change.check_preconditions()
        if not change.archived:
            path = f"/v1/{collection.name}s/{name}"
            raise Conflict(f"{shown(name)} is in use, and a purge cannot be undone; archive it first: DELETE {path}.")
        rescue(change)
        for table in (tables.aliases, tables.tags, tables.variable_index, tables.contracts, tables.versions):
            change.replace(table, [])
        blobs.drop_held(change.connection, change.holder)
        _describe(change, "")
        change.set(archived=None, kind=None, purged=change.latest)
        change.record("purge", last_version=change.latest)


def _located(connection: Connection, collection: Collection[Any], name: str) -> Any:
    versions.require(connection, collection.name, name, LATEST, archived=True)
    query = select(tables.entries.c.id, WRITABLE.label("is_writable")).where(NAMED)
    return connection.execute(query, {"collection": collection.name, "name": name}).one()


def _describe(change: Change, description: str) -> None:
    change.set(description=description, folded=f"{change.name} {description}".casefold())
