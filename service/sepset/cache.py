"""This process's cache of models, datasets and plans. Keys hold a digest, so an entry is never stale."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache

CACHE_BYTES = 1 << 30


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


Value = TypeVar("Value", bound=Weighed)

_entries: LRUCache[Hashable, Any] = LRUCache(CACHE_BYTES, getsizeof=lambda value: 1024 + value.nbytes)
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
        if _entries.getsizeof(value) <= CACHE_BYTES:
            with _lock:
                _entries[key] = value
    return value
