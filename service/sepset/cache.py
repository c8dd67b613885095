"""This process's cache of models, datasets and plans. Keys hold a digest, so an entry is never stale."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from sepset import host

CACHE_BYTES = min(1 << 30, host.memory() // 6)


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


Value = TypeVar("Value", bound=Weighed)


def _new_entries(size: int) -> LRUCache[Hashable, Any]:
    # One value larger than the cache may stay, or a large dataset would be read from SQL for every step of a job.
    return LRUCache(size, getsizeof=lambda value: min(1024 + value.nbytes, size * 3 // 4))


_entries = _new_entries(CACHE_BYTES)
_loading: WeakValueDictionary[Hashable, "threading.RLock"] = WeakValueDictionary()
_lock = threading.Lock()


def start_afresh(size: int) -> None:
    """Forget everything, and keep up to `size` bytes from now on."""
    global _entries
    _entries = _new_entries(size)


def recall(key: Hashable) -> Any:
    """Return the value kept under `key`, or None."""
    with _lock:
        return _entries.get(key)


def remember(key: Hashable, build: Callable[[], Value]) -> Value:
    """Return the value kept under `key`, building it once if there is none. Threads share it, so it must not change."""
    value: Value | None = recall(key)
    if value is None:
        with loading(key):
            if (value := recall(key)) is None:
                value = build()
                with _lock:
                    _entries[key] = value
    return value


def loading(key: Hashable) -> "threading.RLock":
    """Return the lock by which threads take turns to load one thing."""
    with _lock:
        return _loading.setdefault(key, threading.RLock())
