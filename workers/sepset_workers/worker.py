"""A Celery worker process. Woken by a message, it takes parts from SQL until none waits.

The pool is Celery's `solo`, one part to a process: a busy process then holds no message that an idle one could use,
and ending it is a sure way to stop a part. The supervisor puts a new one in its place.
"""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from sepset.jobs.broker import TASK
from sepset.jobs.claims import Claim, ClaimLost, claim_next, reclaim, release_claims
from sepset.jobs.queue import JobQueue
from sepset.logs import LogContext
from sepset.store.database import OUTAGES, cause_of
from sepset.store.tables.jobs import parts
from sepset_workers.attempt import Attempt
from sepset_workers.steps import RequestCache, run_part

WATCH_SECONDS = 0.1
LOOK_SECONDS = 1
RECONNECT_SECONDS = 2
HAND_BACK_SECONDS = 5
"""How long a step has after SIGTERM to save a checkpoint, before its part is handed back without one."""

log = logging.getLogger(__name__)


class Worker:
    """A process that replaces a dead one takes its `name`, and so knows that the parts held under it are lost."""

    def __init__(self, queue: JobQueue, name: str) -> None:
        self._queue, self._name = queue, name
        self._attempt: Attempt | None = None
        self._claim_in_doubt = False
        self._busy = threading.Lock()
        self._stopping = threading.Event()

    def run(self, ready: Callable[[], None]) -> None:
        # A handler would run only between kernels, and in the middle of whatever the main thread was doing.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        threading.Thread(target=self._stop_on_signal, daemon=True).start()
        reclaim(self._queue, parts.c.worker == self._name)
        app = self._queue.broker.app
        app.set_current()
        for duty in (self._watch, self._look_for_work):
            threading.Thread(target=duty, daemon=True).start()

        @app.task(name=TASK, shared=False)
        def wake() -> None:
            self.work()

        # Celery gives up on a broker that answers with errors. Ending the process would count against its part.
        while True:
            controller = app.WorkController(
                hostname=self._name,
                pool_cls="solo",
                concurrency=1,
                use_eventloop=False,  # with this pool, that loop misses a connection that is lost during a task
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            )
            ready()
            controller.start()
            time.sleep(RECONNECT_SECONDS)

    def work(self) -> None:
        requests = RequestCache(self._queue.database)
        with self._busy:
            try:
                while not self._stopping.is_set() and (claim := self._claim()):
                    self._run(claim, requests)
            except OUTAGES as outage:
                log.debug("The database failed: %s", cause_of(outage))  # the sweeper warns, once

    def _claim(self) -> Claim | None:
        """A claim whose answer was lost may have committed, and would lapse as a crash of a part that never ran."""
        if self._claim_in_doubt:
            release_claims(self._queue, self._name)
        self._claim_in_doubt = True
        claim = claim_next(self._queue, self._name)
        self._claim_in_doubt = False
        return claim

    def _look_for_work(self) -> None:
        """Makes up for lost messages and an absent broker, which so cost only a moment's delay."""
        while True:
            try:
                self.work()
            except Exception:
                log.exception("A worker's loop failed")
            time.sleep(LOOK_SECONDS)

    def _run(self, claim: Claim, requests: RequestCache) -> None:
        self._attempt = attempt = Attempt(claim, self._stopping)
        with LogContext(job=claim.job.id):
            try:
                run_part(attempt, requests)
            except ClaimLost:
                log.info("A part was dropped, since its job has ended or another worker has it")
            finally:
                self._attempt = None

    def _watch(self) -> None:
        try:
            while not (attempt := self._attempt) or attempt.watch():
                time.sleep(WATCH_SECONDS)
            log.warning("Ending this worker to stop its part", extra={"job": attempt.claim.job.id})
        except Exception:
            log.exception("The watch on a part failed")
        os._exit(1)

    def _stop_on_signal(self) -> None:
        signal.sigwait([signal.SIGTERM])
        self._stopping.set()
        if not self._busy.acquire(timeout=HAND_BACK_SECONDS) and (attempt := self._attempt):
            with suppress(ClaimLost, *OUTAGES):
                attempt.claim.hand_back()
        os._exit(0)
