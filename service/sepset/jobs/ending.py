"""How jobs end, and how they are deleted."""

import hashlib
import logging
from bisect import bisect_left
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, or_, select, update
from sqlalchemy.dialects import postgresql, sqlite

from sepset.analyses.definition import Json
from sepset.encoding import to_json
from sepset.jobs import quotas, retention, runs, sketches
from sepset.jobs.records import BATCH, COLUMNS, ROW_BYTES, SCRATCH, UPDATE_JOB, Answer, Job, State, find, lock
from sepset.problems import Conflict, ServiceError
from sepset.references import parse_reference
from sepset.repository.outbox import Subject, announce
from sepset.repository.tokens import Caller
from sepset.store.database import Database, Now, after_commit
from sepset.store.tables.blobs import blobs
from sepset.store.tables.jobs import job_totals, jobs, parts, retained_versions

BUCKET_SECONDS = (0.01, 0.1, 1, 10, 60, 600, 3600, 21_600)

DROP_PARTS = delete(parts).where(parts.c.job_id == bindparam("job"))
_HELD = blobs.c.holder == bindparam("job")
_DROP_SCRATCH = delete(blobs).where(_HELD, blobs.c.name.startswith(SCRATCH))
_SUCCEED = UPDATE_JOB.values(
    state=State.SUCCEEDED,
    finished=Now(),
    progress=1,
    parts_ended=jobs.c.parts,
    stored_bytes=select(ROW_BYTES + func.coalesce(func.sum(blobs.c.size), 0)).where(_HELD).scalar_subquery(),
).returning(*COLUMNS)
_END_ITEM = UPDATE_JOB.values(
    progress=jobs.c.progress + bindparam("gain") / jobs.c.parts,
    spent=jobs.c.spent + bindparam("seconds"),
    parts_ended=jobs.c.parts_ended + 1,
    parts_failed=jobs.c.parts_failed + bindparam("failed"),
).returning(*COLUMNS)

log = logging.getLogger(__name__)


class DeadlinePassed(ServiceError):
    code, status = "deadline_passed", 422


class Crashed(ServiceError):
    code, status = "crashed", 500


def succeed(connection: Connection, job: Job, answer: Answer) -> Job:
    """End a locked job, in the transaction that stores its result."""
    connection.execute(DROP_PARTS, {"job": job.id})
    connection.execute(_DROP_SCRATCH, {"job": job.id})
    ended = Job(*connection.execute(_SUCCEED, {"job": job.id, "spent": job.spent, **answer._asdict()}).one())
    _account_for_end(connection, ended, 1 - job.progress, 1, ended.stored_bytes - job.stored_bytes, answer)
    return ended


def abort(connection: Connection, job_id: str, error: Json | None = None) -> None:
    """Fail a job with `error`, or else cancel it; for a batch, its open items too. An ended job stays as it is."""
    open_items = (jobs.c.batch_id == job_id) & jobs.c.finished.is_(None)
    sizes = connection.scalars(
        select(jobs.c.stored_bytes).where(open_items).order_by(jobs.c.id).with_for_update()
    ).all()
    job = lock(connection, job_id)
    if job is None or job.ended:
        return
    state = State.FAILED if error else State.CANCELLED
    members = or_(jobs.c.id == job_id, open_items)
    _drop_contents(connection, members)
    connection.execute(
        update(jobs).where(members).values(state=state, error=error, finished=Now(), stored_bytes=ROW_BYTES)
    )
    if job.analysis == BATCH:
        counts = {"parts_ended": job.parts, "parts_failed": job.parts_failed + len(sizes)}
        connection.execute(UPDATE_JOB, {"job": job_id, **counts})
    freed = sum(size - ROW_BYTES for size in (job.stored_bytes, *sizes))
    _account_for_end(
        connection, job._replace(state=state, error=error), 1 - job.progress, 1 + len(sizes), -freed, Answer()
    )


def close_if_complete(connection: Connection, batch: Job) -> Job:
    """A batch succeeds once all its items have ended, however they did."""
    if batch.parts_ended < batch.parts:
        return batch
    return succeed(connection, batch, _batch_answer(connection, batch))


def cancel(database: Database, caller: Caller, job_id: str) -> Job:
    """Return the job as it then is: cancelled, unless it ended first."""
    if not find(database, caller, job_id, to_change=True).ended:
        with database.writing() as connection:
            abort(connection, job_id)
    return find(database, caller, job_id)


def remove(database: Database, caller: Caller, job_id: str) -> None:
    """Delete an ended job with all that it stored."""
    job = find(database, caller, job_id, to_change=True)
    if job.batch_id:
        raise Conflict(f"This job is an item of the batch {job.batch_id}; delete the batch.")
    if not job.ended:
        raise Conflict(f"The job is {job.state}; cancel it first, with POST /v1/jobs/{job.id}/cancel.")
    with database.writing() as connection:
        erase(connection, job.owner, [job.id])


def erase(connection: Connection, owner: str, job_ids: list[str]) -> None:
    members = or_(jobs.c.id.in_(job_ids), jobs.c.batch_id.in_(job_ids))
    _drop_contents(connection, members)
    freed = sum(connection.scalars(delete(jobs).where(members).returning(jobs.c.stored_bytes)))
    quotas.account(connection, owner, 0, -freed)


def _drop_contents(connection: Connection, members: ColumnElement[bool]) -> None:
    ids = select(jobs.c.id).where(members)
    connection.execute(delete(parts).where(parts.c.job_id.in_(ids)))
    connection.execute(delete(blobs).where(blobs.c.holder.in_(ids)))
    if connection.execute(delete(retained_versions).where(retained_versions.c.job_id.in_(ids))).rowcount:
        retention.drop_unneeded(connection)


def _account_for_end(connection: Connection, job: Job, gain: float, closed: int, growth: int, answer: Answer) -> None:
    """Tell the batch, the schedule, the webhooks, the quotas and the totals that `job` has ended."""
    if job.batch_id:
        change = {"job": job.batch_id, "gain": gain, "seconds": job.spent, "failed": int(job.state != State.SUCCEEDED)}
        close_if_complete(connection, Job(*connection.execute(_END_ITEM, change).one()))
    else:
        data = {name: getattr(job, name) for name in ("analysis", "model", "owner", "state", "passed", "error")}
        announce(
            connection, "job.ended", Subject("owner", job.owner), data | {"job": job.id, "schedule": job.schedule_id}
        )
        if job.schedule_id:
            runs.conclude(connection, job, answer)
    quotas.account(connection, job.owner, -closed, growth)
    total = {"analysis": job.analysis, "state": job.state, "bucket": bisect_left(BUCKET_SECONDS, job.spent)}
    counts = {
        "jobs": 1,
        "seconds": job.spent,
        "passed": int(job.passed is True),
        "not_passed": int(job.passed is False),
    }
    connection.execute(_add_to_totals(connection.dialect.name), total | counts)
    facts = {"job": job.id, "analysis": job.analysis, "seconds": round(job.spent, 3)}
    if job.error:
        facts["code"] = job.error["code"]
    after_commit(connection, lambda: log.info("Job %s", job.state, extra=facts))


@cache
def _add_to_totals(dialect: str) -> Any:
    new = sqlite.insert(job_totals) if dialect == "sqlite" else postgresql.insert(job_totals)
    sums = {name: job_totals.c[name] + new.excluded[name] for name in ("jobs", "seconds", "passed", "not_passed")}
    return new.on_conflict_do_update(index_elements=list(job_totals.primary_key), set_=sums)


def _batch_answer(connection: Connection, batch: Job) -> Answer:
    """A batch does not pass if any item did not, or had an error or was cancelled, and so might not have."""
    query = select(*jobs.c["model", "digest", "sketch", "passed", "error"]).where(jobs.c.batch_id == batch.id)
    items = connection.execute(query.order_by(jobs.c.position)).all()
    verdicts = [item.passed for item in items if item.passed is not None] + [False] * batch.parts_failed
    passed = all(verdicts) if verdicts else None
    if not batch.schedule_id:
        return Answer(passed=passed)
    labels = [(parse_reference(item.model or "").name, item.error and item.error["code"]) for item in items]
    answers = [(name, item.digest, code) for (name, code), item in zip(labels, items, strict=True)]
    sketch = sketches.joined(to_json(labels), [item.sketch for item in items if item.sketch])
    return Answer(hashlib.sha256(to_json(answers)).hexdigest(), passed, sketch)
