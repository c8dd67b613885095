"""Celery's events, which show operators each part that a worker runs.

SQL chooses the part, which need not be the one whose message woke the worker. So the events are sent here, and not by
Celery for its messages.
"""

import logging
import time
from collections import deque
from enum import StrEnum
from typing import Any

from celery import Celery

from sepset import __version__
from sepset.jobs.broker import task_of
from sepset.jobs.claims import Claim
from sepset.jobs.records import MERGE, SPLIT

FLUSH_SECONDS = 0.25
HEARTBEAT_SECONDS = 2.0
MAX_UNSENT = 1000

log = logging.getLogger(__name__)


class Outcome(StrEnum):
    """How an attempt at a part ended, by the name of Celery's event."""

    DONE = "task-succeeded"
    FAILED = "task-failed"
    HANDED_BACK = "task-retried"
    DROPPED = "task-revoked"


class Events:
    """Only `publish` touches the broker, so no part waits for it. While it is away, the oldest events are lost."""

    def __init__(self, worker: str) -> None:
        self._worker = worker
        self._unsent: deque[tuple[str, dict[str, Any]]] = deque(maxlen=MAX_UNSENT)

    def began(self, claim: Claim) -> None:
        job, step = claim.job, {SPLIT: "split", MERGE: "merge"}.get(claim.number, claim.number)
        names = {"job": job.id, "analysis": job.analysis, "step": step}
        self._add("task-received", claim, name=task_of(job.analysis), args="()", kwargs=repr(names))
        self._add("task-started", claim)

    def ended(self, claim: Claim, outcome: Outcome, seconds: float) -> None:
        self._add(outcome, claim, runtime=seconds)

    def publish(self, app: Celery) -> None:
        """Send the events and the worker's heartbeats, for ever."""
        while True:
            try:
                with app.connection_for_write() as connection:
                    connection.ensure_connection(max_retries=0)
                    options = {"buffer_while_offline": False, "buffer_group": ["task"]}
                    self._send_through(app.events.Dispatcher(connection, self._worker, **options))
            except Exception as error:
                log.debug("Celery's events cannot be sent: %s", error)
            time.sleep(HEARTBEAT_SECONDS)

    def _send_through(self, dispatcher: Any) -> None:
        while True:
            dispatcher.send("worker-heartbeat", freq=HEARTBEAT_SECONDS, sw_ident="sepset", sw_ver=__version__)
            for _ in range(round(HEARTBEAT_SECONDS / FLUSH_SECONDS)):
                while self._unsent:
                    kind, facts = self._unsent.popleft()
                    dispatcher.send(kind, **facts)
                dispatcher.flush()
                time.sleep(FLUSH_SECONDS)

    def _add(self, kind: str, claim: Claim, **facts: Any) -> None:
        self._unsent.append((str(kind), {"uuid": claim.id, "timestamp": time.time(), **facts}))
