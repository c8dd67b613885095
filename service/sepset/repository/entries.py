"""An entry as a whole: its description and tags, and archiving, restoring and purging it."""

from collections.abc import Sequence
from typing import Any

from sepset.problems import Conflict
from sepset.repository import guard
from sepset.repository.changes import Change, Intent, changing
from sepset.repository.collections import Collection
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


def purge(database: Database, collection: Collection[Any], name: str, intent: Intent) -> None:
    """Destroy an archived entry. Its name is free again, and a push to it continues the numbering."""
    with changing(database, collection, name, intent, archived=True) as change:
        change.check_preconditions()
        if not change.archived:
            path = f"/v1/{collection.name}s/{name}"
            raise Conflict(f"{shown(name)} is in use, and a purge cannot be undone; archive it first: DELETE {path}.")
        for table in (tables.aliases, tables.tags, tables.variable_index, tables.contracts, tables.versions):
            change.replace(table, [])
        blobs.drop_held(change.connection, change.holder)
        _describe(change, "")
        change.set(archived=None, kind=None, purged=change.latest)
        change.record("purge", last_version=change.latest)


def _describe(change: Change, description: str) -> None:
    change.set(description=description, folded=f"{change.name} {description}".casefold())
