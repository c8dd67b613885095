"""Immutable, numbered versions of models and datasets."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from sepset.cache import remember
from sepset.problems import NotFound
from sepset.repository.collections import COLLECTIONS, Collection, Content
from sepset.repository.names import check_name, is_name
from sepset.repository.tokens import Caller
from sepset.store import blobs
from sepset.store.database import Database, Now, upsert
from sepset.store.tables.repository import entries, versions
from sepset_core.errors import shown


@dataclass(frozen=True)
class Version:
    name: str
    version: int
    digest: str
    author: str
    created: float
    message: str
    summary: dict[str, Any]
    blob_id: str


_VERSIONS = (
    select(
        entries.c.name,
        versions.c.number,
        *versions.c["digest", "author", "created", "message", "summary", "blob_id"],
    )
    .join(versions)
    .where(entries.c.collection == bindparam("collection"))
)
_NAMED = _VERSIONS.where(entries.c.name == bindparam("name"))
_LATEST = _NAMED.where(versions.c.number == entries.c.latest)
_NUMBERED = _NAMED.where(versions.c.number == bindparam("number"))


def push(
    database: Database, collection: Collection[Content], name: str, content: Content, by: Caller, message: str = ""
) -> tuple[Version, bool]:
    """Store `content` as the next version, unless it is the latest already. Returns it, and whether it is new."""
    check_name(name, f"a {collection.name}")
    digest, summary = content.digest, collection.summarize(content)
    staged = blobs.stage(database, collection.encode(content))
    with database.writing() as connection:
        entry = _lock_entry(connection, collection.name, name)
        latest = _find(connection, collection.name, name, "latest")
        if latest and latest.digest == digest:
            return latest, False
        connection.execute(update(entries).where(entries.c.id == entry.id).values(latest=entry.latest + 1))
        connection.execute(
            insert(versions).values(
                entry_id=entry.id,
                number=entry.latest + 1,
                digest=digest,
                author=by.name,
                created=Now(),
                message=message,
                summary=summary,
                blob_id=staged.commit(connection, f"entry/{entry.id}"),
            )
        )
        pushed = _find(connection, collection.name, name, "latest")
    assert pushed
    remember((collection.name, digest), lambda: content)
    return pushed, True


def find(database: Database, collection: Collection[Any], name: str, ref: str = "latest") -> Version:
    with database.reading() as connection:
        if found := _find(connection, collection.name, name, ref):
            return found
        latest = _find(connection, collection.name, name, "latest")
    if latest is None:
        raise NotFound(f"There is no {collection.name} named {shown(name)}; GET /v1/{collection.name}s lists them.")
    raise NotFound(f"{shown(name)} has no version or alias {shown(ref)}; its latest version is {latest.version}.")


def content_of(database: Database, collection: Collection[Content], version: Version) -> Content:
    key = (collection.name, version.digest)
    return remember(key, lambda: collection.decode(*blobs.read(database, version.blob_id)))


def resolve(database: Database, collection: str, reference: str) -> tuple[Any, dict[str, Any]]:
    """Return what `name`, `name@3` or `name@alias` stands for, and which version that is."""
    name, at, ref = reference.partition("@")
    version = find(database, COLLECTIONS[collection], name, ref if at else "latest")
    source = {"name": version.name, "version": version.version, "digest": version.digest}
    return content_of(database, COLLECTIONS[collection], version), source


def latest_versions(database: Database, collection: Collection[Any], after: str, limit: int) -> list[Version]:
    """Return the latest version of each entry, by name."""
    query = _VERSIONS.where(versions.c.number == entries.c.latest, entries.c.name > after).order_by(entries.c.name)
    with database.reading() as connection:
        return [Version(*row) for row in connection.execute(query.limit(limit), {"collection": collection.name})]


def history(database: Database, collection: Collection[Any], name: str, before: int, limit: int) -> list[Version]:
    """Return an entry's versions, newest first."""
    find(database, collection, name)
    query = _NAMED.where(versions.c.number < before).order_by(versions.c.number.desc()).limit(limit)
    with database.reading() as connection:
        return [Version(*row) for row in connection.execute(query, {"collection": collection.name, "name": name})]


def _find(connection: Connection, collection: str, name: str, ref: str) -> Version | None:
    numbered = ref.isascii() and ref.isdecimal() and len(ref) < 10
    if not is_name(name) or not (numbered or ref == "latest"):
        return None
    key = {"collection": collection, "name": name, "number": int(ref) if numbered else None}
    row = connection.execute(_NUMBERED if numbered else _LATEST, key).first()
    return Version(*row) if row else None


def _lock_entry(connection: Connection, collection: str, name: str) -> Row[int, int]:
    new = upsert(connection, entries).values(collection=collection, name=name, latest=0)
    connection.execute(new.on_conflict_do_nothing())
    query = select(entries.c.id, entries.c.latest).where(entries.c.collection == collection, entries.c.name == name)
    return connection.execute(query.with_for_update()).one()
