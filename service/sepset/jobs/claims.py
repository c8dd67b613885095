"""A worker's hold on one part of a job.

Each claim of a job has a new number. Every later write checks, under the job's lock, that the part still has that
number, so a worker that has lost its part can change nothing.
"""

import logging
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, func, select, update

from sepset import __version__
from sepset.analyses.definition import Json
from sepset.jobs import fairness, runs
from sepset.jobs.ending import DROP_PARTS, Crashed, abort, succeed
from sepset.jobs.queue import JobQueue
from sepset.jobs.records import (
    COLUMNS,
    MERGE,
    REQUEST,
    RESULT,
    SCRATCH,
    SPLIT,
    UPDATE_JOB,
    Answer,
    Job,
    State,
    lock,
)
from sepset.jobs.submission import ADD_PART, Draft, staged_requests, store_items
from sepset.problems import problem_of
from sepset.store.blobs import Pieces, commit_all, staging
from sepset.store.database import Now
from sepset.store.tables.blobs import blobs
from sepset.store.tables.jobs import jobs, parts

MAX_CRASHES = 3
"""How often a part may be seen to kill its worker at one place."""
MAX_LOSSES = 30
"""How often it may lose its worker there for no known cause. A job that takes its whole host down looks like that."""

_UNCLAIMED = {"claim": None, "worker": None, "lease": None, "queued": Now()}
_OF_JOB = parts.c.job_id == bindparam("job")
_HELD = _OF_JOB & (parts.c.claim == bindparam("held"))
_LEASE = Now() + bindparam("lease_seconds")
_RUN = UPDATE_JOB.where(jobs.c.finished.is_(None)).values(
    state=State.RUNNING, started=func.coalesce(jobs.c.started, Now())
)
_BEGIN_CLAIM = _RUN.values(claims=jobs.c.claims + 1).returning(*COLUMNS)
_FIRST_WAITING = select(func.min(parts.c.number)).where(_OF_JOB, parts.c.claim.is_(None)).scalar_subquery()
_TAKE = update(parts).where(_OF_JOB, parts.c.number == _FIRST_WAITING).values(lease=_LEASE).returning(parts.c.number)
_UPDATE_HELD = update(parts).where(_HELD)
_HAND_BACK = _UPDATE_HELD.values(_UNCLAIMED)
_RENEW = _UPDATE_HELD.values(
    lease=_LEASE, progress=case((parts.c.progress < bindparam("done"), bindparam("done")), else_=parts.c.progress)
)
_PARTIAL_PROGRESS = select(func.coalesce(func.sum(parts.c.progress), 0.0)).where(_OF_JOB)
_GAIN = UPDATE_JOB.values(progress=jobs.c.progress + bindparam("gain") / jobs.c.parts)
_DROP_NAMED = delete(blobs).where(blobs.c.holder == bindparam("job"), blobs.c.name == bindparam("name"))

log = logging.getLogger(__name__)


class ClaimLost(Exception):
    """The job has ended, or the part has gone to another worker."""


def description_name(number: int) -> str:
    return f"{SCRATCH}part/{number}"


def result_name(number: int) -> str:
    return f"{SCRATCH}result/{number}"


def checkpoint_name(number: int) -> str:
    return f"{SCRATCH}checkpoint/{number}"


def paused_name(worker: str) -> str:
    return f"{worker} (paused)"


class Claim:
    """Each method is one fenced transaction, and raises `ClaimLost` in place of writing. `job` is as last seen."""

    def __init__(self, queue: JobQueue, job: Job, number: int, worker: str) -> None:
        self.queue, self.job, self.number, self._worker = queue, job, number, worker
        self.id = f"{job.id}-{job.claims}"
        self.progress = 0.0
        self.is_paused = False
        """While its worker does another part, neither that time nor a crash in it is this job's."""
        self._key = {"job": job.id, "held": job.claims}
        self._charged_until = time.monotonic()
        self._used = 0.0
        # A step and its heartbeat share `job`, and the row's lock no longer keeps them apart once a connection is lost.
        self._one_at_a_time = threading.Lock()

    def renew(self) -> bool:
        """Extend the lease and publish the progress. Return whether another lane should have this worker."""
        with self._fenced() as connection:
            self._publish(connection)
        with self.queue.database.reading() as connection:
            waiting = fairness.next_lane(connection, self.queue.analyses)
        return fairness.should_preempt(waiting, self.job.owner, self.job.lane, self._used)

    def set_estimate(self, seconds: float) -> None:
        with self._fenced() as connection:
            self._change(connection, estimate=seconds)
            self._publish(connection)

    def keep(self, name: str, pieces: Pieces, is_checkpoint: bool = False) -> None:
        with self._storing({name: pieces}, replacing=name) as connection:
            if is_checkpoint:
                # Work that gets further each time is unlucky, and not what kills its workers.
                connection.execute(_UPDATE_HELD, self._key | {"crashes": 0})
            self._publish(connection)

    def fan_out(self, descriptions: Sequence[Pieces]) -> None:
        """End the first step, and queue the parts that it described."""
        with self._storing({description_name(n): pieces for n, pieces in enumerate(descriptions)}) as connection:
            connection.execute(DROP_PARTS, {"job": self.job.id})
            self._change(connection, parts=len(descriptions))
            _add_parts(connection, self.job, range(len(descriptions)) or [MERGE])
            self._publish(connection)
        self.queue.broker.wake({self.job.analysis: [self.job.id] * len(descriptions)})

    def fill_batch(self, batch: Draft) -> None:
        """End the only step of a batch that was queued as its description, and queue its items."""
        with staged_requests(self.queue, batch) as requests, self._fenced() as connection:
            connection.execute(DROP_PARTS, {"job": self.job.id})
            connection.execute(_DROP_NAMED, {"job": self.job.id, "name": REQUEST})
            if self.job.schedule_id:
                runs.add_sources(connection, self.job.schedule_id, batch.sources)
            store_items(connection, self.queue, self.job, batch.items, requests)

    def finish_part(self, result: Pieces) -> None:
        """Store a part's result, and queue the merge if it was the last."""
        with self._storing({result_name(self.number): result}, replacing=checkpoint_name(self.number)) as connection:
            connection.execute(delete(parts).where(_HELD), self._key)
            self._change(connection, parts_ended=self.job.parts_ended + 1)
            if self.job.parts_ended == self.job.parts:
                _add_parts(connection, self.job, [MERGE])
            self._publish(connection)

    def finish_job(self, result: Pieces, answer: Answer) -> None:
        with self._storing({RESULT: result}) as connection:
            succeed(connection, self.job, answer)

    def fail(self, error: Json) -> None:
        with self._fenced() as connection:
            self._publish(connection)
            abort(connection, self.job.id, error)

    def hand_back(self) -> None:
        """Queue the part again, with no crash counted."""
        with self._fenced() as connection:
            self._publish(connection)
            connection.execute(_HAND_BACK, self._key)

    @contextmanager
    def _fenced(self) -> Iterator[Connection]:
        with self._one_at_a_time, self.queue.database.writing() as connection:
            job = lock(connection, self.job.id)
            renewal = self._key | {"lease_seconds": self.queue.settings.lease_seconds, "done": self.progress}
            renewal["worker"] = paused_name(self._worker) if self.is_paused else self._worker
            if job is None or not connection.execute(_RENEW, renewal).rowcount:
                raise ClaimLost
            now = time.monotonic()
            seconds, self._charged_until = 0.0 if self.is_paused else now - self._charged_until, now
            self.job = job._replace(spent=job.spent + seconds)
            yield connection
            self._used = fairness.charge(connection, job.owner, self.job.lane, seconds)

    @contextmanager
    def _storing(self, named: Mapping[str, Pieces], replacing: str | None = None) -> Iterator[Connection]:
        with staging(self.queue.database, named) as staged, self._fenced() as connection:
            if replacing:
                connection.execute(_DROP_NAMED, {"job": self.job.id, "name": replacing})
            if staged:
                commit_all(connection, [(self.job.id, name, blob) for name, blob in staged.items()])
            yield connection

    def _change(self, connection: Connection, **values: float) -> None:
        connection.execute(UPDATE_JOB, {"job": self.job.id, **values})
        self.job = self.job._replace(**values)  # type: ignore[arg-type]

    def _publish(self, connection: Connection) -> None:
        """Write the job's progress and time, and move it to a slower lane if it has outgrown its own."""
        job = self.job
        done = job.parts_ended + connection.scalar(_PARTIAL_PROGRESS, {"job": job.id})
        # Only the stored result makes it 1.
        progress = max(job.progress, min(done / (job.parts or 1), 0.999))
        lane = fairness.lane_for(max(job.estimate or 0, job.spent))
        self._change(connection, progress=progress, spent=job.spent, lane=lane)
        if lane != job.lane:
            connection.execute(update(parts).where(_OF_JOB).values(lane=lane), {"job": job.id})
        if job.batch_id:
            connection.execute(_GAIN, {"job": job.batch_id, "gain": progress - job.progress})


def claim_next(queue: JobQueue, worker: str, only_short: bool = False) -> Claim | None:
    """Take the first part of the least served lane, if any waits."""
    while True:
        with queue.database.reading() as connection:
            waiting = fairness.next_lane(connection, queue.analyses)
        if waiting is None or (only_short and not waiting.is_short):
            return None
        try:
            with queue.database.writing() as connection:
                job, number = _take(connection, waiting.job_id, worker, queue.settings.lease_seconds)
        except ClaimLost:
            continue
        return Claim(queue, job, number, worker)


def release_claims(queue: JobQueue, worker: str) -> None:
    """Queue again, with no crash counted, what is claimed for a worker that has begun nothing."""
    for job_id, claim, _ in _claimed(queue, parts.c.worker == worker):
        with queue.database.writing() as connection:
            lock(connection, job_id)
            connection.execute(_HAND_BACK, {"job": job_id, "held": claim})


def reclaim(queue: JobQueue, abandoned: ColumnElement[bool], crashed: bool = False) -> None:
    """Count a loss against each claimed part that is `abandoned`, and queue it again or fail its job.

    If its worker is known to have `crashed` by its own work, that counts as many losses.
    """
    weight = MAX_LOSSES // MAX_CRASHES if crashed else 1
    for job_id, claim, worker in _claimed(queue, abandoned):
        with queue.database.writing() as connection:
            lock(connection, job_id)
            requeue = _UPDATE_HELD.where(abandoned).values(crashes=parts.c.crashes + weight, **_UNCLAIMED)
            losses = connection.scalar(requeue.returning(parts.c.crashes), {"job": job_id, "held": claim})
            if losses is None:  # the claim was renewed or ended meanwhile
                continue
            log.warning("A worker died or fell silent", extra={"job": job_id, "worker": worker, "crashed": crashed})
            if losses >= MAX_LOSSES:
                detail = (
                    "The job ended its worker again and again at the same place, so it was given up. "
                    "The machine may have too little memory for it; the workers' log says more."
                )
                abort(connection, job_id, problem_of(Crashed(detail)))


def _claimed(queue: JobQueue, which: ColumnElement[bool]) -> Sequence[tuple[str, int, str]]:
    query = select(parts.c.job_id, parts.c.claim, parts.c.worker).where(parts.c.claim.is_not(None), which)
    with queue.database.reading() as connection:
        return [tuple(row) for row in connection.execute(query)]


def _take(connection: Connection, job_id: str, worker: str, lease_seconds: float) -> tuple[Job, int]:
    if (row := connection.execute(_BEGIN_CLAIM, {"job": job_id}).first()) is None:
        raise ClaimLost
    job = Job(*row)
    hold = {"job": job_id, "claim": job.claims, "worker": worker, "lease_seconds": lease_seconds}
    if (number := connection.scalar(_TAKE, hold)) is None:
        raise ClaimLost
    if job.batch_id and job.claims == 1:
        connection.execute(_RUN, {"job": job.batch_id})
    if job.engine != __version__:
        _start_over(connection, job)
        return _take(connection, job_id, worker, lease_seconds)
    return job, number


def _start_over(connection: Connection, job: Job) -> None:
    """Forget what another release did, whose plans and checkpoints may mean something else."""
    connection.execute(DROP_PARTS, {"job": job.id})
    connection.execute(delete(blobs).where(blobs.c.holder == job.id, blobs.c.name != REQUEST))
    connection.execute(UPDATE_JOB, {"job": job.id, "engine": __version__, "parts": 1, "parts_ended": 0})
    _add_parts(connection, job, [SPLIT])


def _add_parts(connection: Connection, job: Job, numbers: Sequence[int]) -> None:
    rows = [{"job_id": job.id, "number": number, "owner": job.owner, "lane": job.lane} for number in numbers]
    connection.execute(ADD_PART, rows)
