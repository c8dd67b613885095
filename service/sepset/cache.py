"""This process's cache of models, datasets and plans. Keys hold a digest, so an entry is never stale."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache

from sepset import host

CACHE_BYTES = min(1 << 30, host.memory() // 6)


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


Value = TypeVar("Value", bound=Weighed)


def _weight(value: Weighed) -> int:
    # One value larger than the cache may stay, or a large dataset would be read from SQL for every step of a job.
    return min(1024 + value.nbytes, CACHE_BYTES * 3 // 4)


_entries: LRUCache[Hashable, Any] = LRUCache(CACHE_BYTES, getsizeof=_weight)
_lock = threading.Lock()


def recall(key: Hashable) -> Any:
    """Return the value kept under `key`, or None."""
    with _lock:
        return _entries.get(key)


def remember(key: Hashable, build: Callable[[], Value]) -> Value:
    """Return the value kept under `key`, building it if there is none. Threads share it, so it must not change."""
    value: Value | None = recall(key)
    if value is None:
        value = build()
        with _lock:
            _entries[key] = value
    return value
