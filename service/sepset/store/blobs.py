"""Bytes of any size, in chunks, so that neither a row nor a transaction is ever large."""

import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select, update

from sepset.problems import NotFound, Unavailable
from sepset.store.database import Database, Now
from sepset.store.tables.blobs import blobs, chunks

CHUNK_BYTES = 4 << 20
ABANDONED_SECONDS = 3600

Pieces = Iterable[bytes | memoryview]


@dataclass(frozen=True)
class Staged:
    """A blob whose last chunk waits for the transaction that will refer to it. A small one is only that chunk."""

    id: str
    size: int
    written: int
    tail: bytes

    def commit(self, connection: Connection, holder: str) -> str:
        """Make the blob whole and return its id. `holder` names what it belongs to, for `drop_held`."""
        if not self.written:
            connection.execute(insert(blobs).values(id=self.id, holder=holder, size=self.size, created=Now()))
        elif not connection.execute(
            update(blobs).where(blobs.c.id == self.id).values(holder=holder, size=self.size)
        ).rowcount:
            raise Unavailable("Storing took so long that it was given up; try again.")
        connection.execute(insert(chunks), {"blob_id": self.id, "number": self.written, "data": self.tail})
        return self.id


def stage(database: Database, pieces: Pieces) -> Staged:
    """Write all but the last chunk, each in a transaction of its own."""
    blob_id, written, pending = uuid.uuid4().hex, 0, bytearray()
    for piece in pieces:
        rest = memoryview(piece).cast("B") if len(piece) else b""
        while len(pending) + len(rest) > CHUNK_BYTES:
            room = CHUNK_BYTES - len(pending)
            pending += rest[:room]
            with database.writing() as connection:
                if not written:
                    connection.execute(insert(blobs).values(id=blob_id, size=0, created=Now()))
                connection.execute(insert(chunks), {"blob_id": blob_id, "number": written, "data": pending})
            written, pending, rest = written + 1, bytearray(), rest[room:]
        pending += rest
    return Staged(blob_id, written * CHUNK_BYTES + len(pending), written, bytes(pending))


def read(database: Database, blob_id: str) -> tuple[Iterator[bytes], int]:
    """Return a blob's chunks, fetched as they are wanted, and its size."""

    def fetch(number: int) -> tuple[bytes, int]:
        query = select(chunks.c.data, blobs.c.size).join(blobs).where(blobs.c.id == blob_id, chunks.c.number == number)
        with database.reading() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise NotFound("The stored content has just been deleted.")
        return row.data, row.size

    first, size = fetch(0)

    def each() -> Iterator[bytes]:
        yield first
        for number in range(1, -(-size // len(first)) if first else 0):
            yield fetch(number)[0]

    return each(), size


def drop(connection: Connection, blob_id: str) -> None:
    connection.execute(delete(blobs).where(blobs.c.id == blob_id))


def drop_held(connection: Connection, holder: str) -> None:
    connection.execute(delete(blobs).where(blobs.c.holder == holder))


def drop_abandoned(connection: Connection) -> None:
    """Delete what was staged long ago and never committed."""
    connection.execute(delete(blobs).where(blobs.c.holder.is_(None), blobs.c.created < Now() - ABANDONED_SECONDS))
