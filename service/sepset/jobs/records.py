"""A job as SQL holds it, and finding jobs.

Every transaction that changes a job or its parts locks the job's row first. Further locks follow in this order, so
that no two transactions wait for each other: its batch, its schedule's run, its owner, the totals, its lane.
"""

import time
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from sepset.analyses.definition import Json, Limits
from sepset.problems import Forbidden, NotFound
from sepset.repository.access import READABLE_SCHEDULE, acting_as
from sepset.repository.names import is_id
from sepset.repository.tokens import Caller, Role
from sepset.store.database import Database, Now
from sepset.store.tables.jobs import jobs, schedules
from sepset_core.errors import shown

BATCH = "batch"
"""The `analysis` of a batch."""

SPLIT, MERGE = -1, -2
"""The numbers of a job's first and last steps among its parts."""

REQUEST, RESULT, KEPT, SCRATCH = "request", "result", "kept/", "scratch/"
"""The names of a job's blobs, or their beginnings. Scratch is dropped when the job ends."""

ROW_BYTES = 1024
"""What a job counts for in its owner's stored bytes, beside its blobs."""

Sources = frozenset[tuple[str, str]]
"""The collection and name of each stored model and dataset that some work reads."""


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Job(NamedTuple):
    """`spent` is the workers' time over all parts, and `now` the database's clock when the row was read."""

    id: str
    owner: str
    analysis: str
    model: str | None
    state: str
    error: Json | None
    created: float
    started: float | None
    finished: float | None
    deadline: float | None
    progress: float
    estimate: float | None
    spent: float
    lane: int
    parts: int
    parts_ended: int
    parts_failed: int
    claims: int
    engine: str
    memory_limit: int
    seconds_limit: float
    stored_bytes: int
    fingerprint: str | None
    batch_id: str | None
    position: int | None
    schedule_id: str | None
    passed: bool | None
    as_admin: bool
    now: float

    @property
    def ended(self) -> bool:
        return self.finished is not None

    @property
    def caller(self) -> Caller:
        """Whom its steps act as."""
        return Caller(self.owner, Role.ADMIN if self.as_admin else Role.READER)

    @property
    def limits(self) -> Limits:
        return Limits(self.memory_limit, self.seconds_limit)

    @property
    def seconds_left(self) -> float | None:
        """From the pace so far, or at first from the estimate. It leaves out any wait for a worker."""
        if self.ended:
            return None
        elapsed = self.now - (self.started or self.now)
        if self.progress > 0:
            return elapsed * (1 - self.progress) / self.progress
        return self.estimate - elapsed if self.estimate is not None and self.estimate >= elapsed else None


class Answer(NamedTuple):
    """What is recorded of a result: whether it passed, and for a schedule's history its digest and sketch."""

    digest: str | None = None
    passed: bool | None = None
    sketch: bytes | None = None


COLUMNS = (*jobs.c[Job._fields[:-1]], Now())
JOBS = select(*COLUMNS)
UPDATE_JOB = update(jobs).where(jobs.c.id == bindparam("job"))
_BY_ID = JOBS.where(jobs.c.id == bindparam("job"))
_LOCKED = _BY_ID.with_for_update()
_SHARED = select(schedules.c.id).where(schedules.c.id == bindparam("schedule"), READABLE_SCHEDULE)


def lock(connection: Connection, job_id: str) -> Job | None:
    row = connection.execute(_LOCKED, {"job": job_id}).first()
    return Job(*row) if row else None


def find(database: Database, caller: Caller, job_id: str, to_change: bool = False) -> Job:
    """Another owner's job is not found either, unless its schedule is shared with the caller, who may then read it."""
    with database.reading() as connection:
        row = connection.execute(_BY_ID, {"job": job_id}).first() if is_id(job_id) else None
        if row and caller.acts_for(row.owner):
            return Job(*row)
        with acting_as(caller):
            is_shared = row and connection.scalar(_SHARED, {"schedule": row.schedule_id})
    if row is None or not is_shared:
        raise NotFound(f"You have no job {shown(job_id)}; it may have expired. GET /v1/jobs lists those there are.")
    if to_change:
        raise Forbidden(f"Only the job's owner, {shown(row.owner)}, or an admin may cancel or delete it.")
    return Job(*row)


def wait(database: Database, caller: Caller, job: Job, seconds: float) -> Job:
    """Return the job as soon as it ends, or as it is after `seconds`."""
    start = time.monotonic()
    while not job.ended and (waited := time.monotonic() - start) < seconds:
        time.sleep(min(0.004 + waited / 20, 0.25, seconds - waited))
        job = find(database, caller, job.id)
    return job


def listing(
    database: Database,
    caller: Caller,
    limit: int,
    before: str | None = None,
    owner: str | None = None,
    state: str | None = None,
    analysis: str | None = None,
    passed: bool | None = None,
) -> list[Job]:
    """Return the caller's jobs, or for an admin everyone's, newest first. Batches are listed, and their items not."""
    if owner is not None and not caller.acts_for(owner):
        return []
    wanted = {"owner": owner if caller.is_admin else caller.name, "state": state, "analysis": analysis}
    conditions = [
        jobs.c[column] == value for column, value in (wanted | {"passed": passed}).items() if value is not None
    ]
    query = JOBS.where(jobs.c.batch_id.is_(None), *conditions)
    if before:
        query = query.where(jobs.c.id < before)
    return _all(database, query.order_by(jobs.c.id.desc()).limit(limit))


def items_of(database: Database, batch: Job, after: int, limit: int, state: str | None = None) -> list[Job]:
    """Return a batch's items in order, from the position after `after`."""
    query = JOBS.where(jobs.c.batch_id == batch.id, jobs.c.position > after)
    if state:
        query = query.where(jobs.c.state == state)
    return _all(database, query.order_by(jobs.c.position).limit(limit))


def _all(database: Database, query: Any) -> list[Job]:
    with database.reading() as connection:
        return [Job(*row) for row in connection.execute(query)]
