"""Sharing the server's threads, so that no owner can take the service from the others.

An owner may hold as many threads as are still free, so one alone gets half and some are always left. Only a few of its
requests work at once, and the rest wait in line. Polling and cancelling have a line of their own.
"""

import threading
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from flask import Flask, g, request

from sepset.api.middleware.request_log import exchange
from sepset.problems import RateLimited

SERVER_THREADS = 256
LINE_SECONDS = 10
LIGHT_ENDPOINTS = ("jobs.poll", "jobs.cancel")


@dataclass
class _Share:
    """Each queue holds a token for every request that may still start work."""

    heavy: SimpleQueue[None]
    light: SimpleQueue[None]
    threads: int = 0


class Turns:
    def __init__(self, at_once: int, threads: int = SERVER_THREADS) -> None:
        self.at_once, self.free = at_once, threads
        self.lock = threading.Lock()
        self._shares: dict[str, _Share] = {}

    def share_of(self, owner: str) -> _Share:
        if owner not in self._shares:
            self._shares.setdefault(owner, _Share(_tokens(self.at_once), _tokens(self.at_once)))
        return self._shares[owner]


class Turn:
    """One request's hold on a thread, and on its owner's right to work."""

    def __init__(self, turns: Turns, owner: str, light: bool) -> None:
        self._turns, self._share = turns, turns.share_of(owner)
        self._line = self._share.light if light else self._share.heavy
        self._working = False
        with turns.lock:
            if self._share.threads >= turns.free:
                raise RateLimited(f"You have {self._share.threads} requests open already; wait for some to end.")
            self._share.threads += 1
            turns.free -= 1

    def start(self) -> None:
        try:
            self._line.get(timeout=LINE_SECONDS)
        except Empty:
            raise RateLimited(
                f"{self._turns.at_once} of your requests may work at once, and this one waited {LINE_SECONDS} s for "
                "its turn. Send fewer at a time, or use a batch.",
                limit=self._turns.at_once,
            ) from None
        self._working = True

    def stand_aside(self) -> bool:
        """Stop working in order to wait for a job. False if that would leave too few threads for other requests."""
        if 2 * self._share.threads > self._turns.free:
            return False
        self._stop()
        return True

    def end(self) -> None:
        self._stop()
        with self._turns.lock:
            self._share.threads -= 1
            self._turns.free += 1

    def _stop(self) -> None:
        if self._working:
            self._working = False
            self._line.put(None)


def share_threads(app: Flask, at_once: int) -> None:
    """Install this after whatever identifies the caller. A turn lasts until the answer's last byte is sent."""
    app.extensions["turns"] = turns = Turns(at_once)

    @app.before_request
    def take_turn() -> None:
        if caller := g.get("caller"):
            g.turn = turn = Turn(turns, caller.name, request.endpoint in LIGHT_ENDPOINTS)
            exchange().at_end.append(turn.end)
            turn.start()


def _tokens(count: int) -> SimpleQueue[None]:
    """A semaphore, which unlike the standard one is written in C."""
    tokens: SimpleQueue[None] = SimpleQueue()
    for _ in range(count):
        tokens.put(None)
    return tokens
