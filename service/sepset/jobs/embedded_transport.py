"""A kombu transport over one SQLite table, for Celery without Redis.

kombu's own will not do: the filesystem transport loses messages in a race, and the SQLAlchemy one polls once a second
and never deletes a row.
"""

import sqlite3
from functools import cached_property
from queue import Empty
from typing import Any

from filelock import FileLock
from kombu.transport import virtual
from kombu.utils import json


class Channel(virtual.Channel):
    do_restore = False

    @cached_property
    def _file(self) -> sqlite3.Connection:
        path = self.connection.client.transport_options["file"]
        # Switching to WAL does not wait for another process that is doing the same.
        with FileLock(f"{path}.lock"):
            file = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            file.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, queue TEXT NOT NULL, body TEXT NOT NULL)"
            )
        return file

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        self._file.execute("INSERT INTO messages (queue, body) VALUES (?, ?)", (queue, json.dumps(message)))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        oldest = "SELECT id, body FROM messages WHERE queue = ? ORDER BY id LIMIT 1"
        while row := self._file.execute(oldest, (queue,)).fetchone():
            if self._file.execute("DELETE FROM messages WHERE id = ? AND body = ?", row).rowcount:
                return json.loads(row[1])
        raise Empty

    def _get_many(self, queues: list[str], timeout: float | None = None) -> None:
        """An idle worker then polls with one query, and not with one for each of its queues."""
        for (queue,) in self._file.execute("SELECT queue FROM messages GROUP BY queue ORDER BY min(id)").fetchall():
            if queue in queues:
                return self.connection._deliver(self._get(queue), queue)  # type: ignore[no-any-return]
        raise Empty

    def _size(self, queue: str) -> int:
        return int(self._file.execute("SELECT count(*) FROM messages WHERE queue = ?", (queue,)).fetchone()[0])

    def _purge(self, queue: str) -> int:
        return self._file.execute("DELETE FROM messages WHERE queue = ?", (queue,)).rowcount


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "sqlite"
    polling_interval = 0.02
    connection_errors = (*virtual.Transport.connection_errors, sqlite3.OperationalError)
