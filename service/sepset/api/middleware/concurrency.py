"""Limits on each owner's concurrent requests, so that none can take the service from the others.

An owner may hold as many of a process's threads as are still free, so one alone gets half and some are always left.
Only a few of its requests work at once, in all the processes together, and the rest queue. Polling and cancelling
have a queue of their own.
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from flask import Flask, g, request

from sepset.api.middleware.access import PROVIDER_PATHS
from sepset.api.middleware.request_log import request_record
from sepset.api.middleware.tickets import Tickets
from sepset.problems import RateLimited

SERVER_THREADS = 256
MAX_QUEUE_SECONDS = 10
CONTROL_ENDPOINTS = ("jobs.poll", "jobs.cancel")


@dataclass
class _Owner:
    """An owner's semaphores, for work and for controlling jobs, and the threads that its requests hold."""

    work_slots: SimpleQueue[None]
    control_slots: SimpleQueue[None]
    threads: int = 0


class ConcurrencyLimiter:
    """Counts this process's free threads, and lets `at_once` requests of each owner work.

    A request first takes a slot here, which costs the waiting no time, and then its turn among the `processes`.
    """

    def __init__(self, at_once: int, threads: int = SERVER_THREADS, processes: int = 1) -> None:
        self.tickets = Tickets(processes, threads)
        self.at_once, self.free_threads = at_once, threads
        self._lock = threading.Lock()
        self._owners: dict[str, _Owner] = {}

    def admit(self, name: str, control: bool = False) -> "Permit":
        """Count a thread against an owner, or raise `RateLimited` if it has its share."""
        with self._lock:
            if name not in self._owners:
                self._owners[name] = _Owner(_semaphore(self.at_once), _semaphore(self.at_once))
            owner = self._owners[name]
            if owner.threads >= self.free_threads:
                raise RateLimited(f"You have {owner.threads} requests open already; wait for some to end.")
            owner.threads += 1
            self.free_threads -= 1
        return Permit(self, owner, owner.control_slots if control else owner.work_slots, f"{control} {name}")

    def release(self, owner: _Owner) -> None:
        with self._lock:
            owner.threads -= 1
            self.free_threads += 1


@dataclass
class Permit:
    """One request's hold on a thread and, once it has started, on one of its owner's slots."""

    _limiter: ConcurrencyLimiter
    _owner: _Owner
    _slots: SimpleQueue[None]
    _line: str
    _ticket: int | None = None

    def start(self) -> None:
        """Wait for a slot."""
        tickets, at_once, give_up = self._limiter.tickets, self._limiter.at_once, time.monotonic() + MAX_QUEUE_SECONDS
        with suppress(Empty):
            self._slots.get(timeout=MAX_QUEUE_SECONDS)
            self._ticket = tickets.take(self._line)
            if tickets.wait(self._ticket, at_once, give_up):
                return
        self._release_slot()
        raise RateLimited(
            f"{at_once} of your requests may work at once, and this one waited {MAX_QUEUE_SECONDS} s for its turn. "
            "Send fewer at a time, or use a batch.",
            limit=at_once,
        )

    def suspend(self) -> bool:
        """Give up the slot in order to wait for a job. False if that would leave too few threads for other requests."""
        if 2 * self._owner.threads > self._limiter.free_threads:
            return False
        self._release_slot()
        return True

    def release(self) -> None:
        self._release_slot()
        self._limiter.release(self._owner)

    def _release_slot(self) -> None:
        if self._ticket is not None:
            self._limiter.tickets.give_back(self._ticket)
            self._ticket = None
            self._slots.put(None)


def limit_concurrency(app: Flask, limiter: ConcurrencyLimiter) -> None:
    """Install this after whatever identifies the caller. A permit lasts until the answer's last byte is sent."""

    @app.before_request
    def acquire_permit() -> None:
        if request_record().is_relayed:
            return
        if caller := g.get("caller"):
            g.permit = permit = limiter.admit(caller.name, request.endpoint in CONTROL_ENDPOINTS)
            request_record().on_close.append(permit.release)
            permit.start()
        elif request.method == "POST" or request.path in PROVIDER_PATHS:
            # Signing in waits for a body or for the provider. So callers with no token share one owner's threads.
            request_record().on_close.append(limiter.admit("").release)


def _semaphore(count: int) -> SimpleQueue[None]:
    """A queue of free slots, which unlike `threading.Semaphore` is written in C."""
    slots: SimpleQueue[None] = SimpleQueue()
    for _ in range(count):
        slots.put(None)
    return slots
