"""Accepting work: answered at once if it is cheap, queued if it is not, and refused past the limits."""

import hashlib
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import orjson
from sqlalchemy import Connection, Double, bindparam, insert

from sepset import __version__
from sepset.analyses.definition import Analysis, Estimate, Json, Stored
from sepset.analyses.running import LocalRun, admit, prepare
from sepset.jobs import quotas, runs
from sepset.jobs.ending import close_if_complete
from sepset.jobs.fairness import lane_for
from sepset.jobs.queue import JobQueue
from sepset.jobs.records import COLUMNS, JOBS, REQUEST, ROW_BYTES, SPLIT, Job, Sources, State, new_id
from sepset.references import parse_reference
from sepset.repository.names import is_name
from sepset.repository.versions import resolve
from sepset.store import blobs
from sepset.store.database import Now, after_commit
from sepset.store.tables.jobs import jobs, parts
from sepset_core.errors import InvalidRequest, TooLarge, shown

INLINE_SECONDS = 0.2
INLINE_BYTES = 256 << 20
INLINE_TIMEOUT_SECONDS = 10
"""Inline work that proves this much slower than its estimate becomes a job after all."""

Requests = Mapping[str, blobs.Staged]

ADD_PART = insert(parts).values(queued=Now(), progress=0, crashes=0)
_ADD_JOB = insert(jobs).values(created=Now(), deadline=Now() + bindparam("deadline_seconds", type_=Double))
_ADD_AND_RETURN_JOB = _ADD_JOB.returning(*COLUMNS)
_BY_KEY = JOBS.where(jobs.c.owner == bindparam("owner"), jobs.c.idempotency_key == bindparam("key"))

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class JobOptions:
    """`deadline` is in seconds from now. A repeat of `key` must have the same `fingerprint`."""

    owner: str
    deadline: float | None = None
    key: str | None = None
    fingerprint: str | None = None
    schedule_id: str | None = None
    as_of: int | None = None
    """The caller's, which spares a look-up of versions."""


@dataclass(frozen=True)
class Draft:
    """A job that is ready to be stored. `request` has its versions and seed fixed; a batch has `items` instead."""

    analysis: str
    request: bytes = b""
    model: str | None = None
    estimate: float | None = None
    items: Sequence["Draft"] = ()
    error: Json | None = None
    """For a batch's item that is already known to fail."""
    sources: Sources = frozenset()
    id: str = field(default_factory=new_id)


def ask(
    queue: JobQueue, definition: type[Analysis], body: Any, options: JobOptions, as_job: bool | None = None
) -> Json | Job:
    """Return the result if it is cheap, and otherwise a job. `as_job` insists on one or the other."""
    if earlier := repeated(queue, options):
        return earlier
    prepared = prepare(definition, body, queue.limits, partial(resolve, queue.database, as_of=options.as_of))
    estimate = prepared.analysis.estimate()
    admit(estimate, queue.limits)
    if not as_job and is_cheap(estimate):
        try:
            return prepared.run(_InlineRun())
        except _NotInline:
            log.warning("An inline %s proved to need a job", definition.name)
    if as_job is False:
        why = "may have further pages or files" if estimate.needs_job else "is too heavy to answer at once"
        raise TooLarge(
            f"This {why} (about {estimate.seconds:.2g} s, where up to {INLINE_SECONDS} s runs inline), so it needs "
            "a job. Leave out queue=false, or ask for less.",
            needed_seconds=estimate.seconds,
            limit_seconds=INLINE_SECONDS,
        )
    return submit(queue, draft_of(definition.name, prepared.body, estimate.seconds), options)


def is_cheap(estimate: Estimate) -> bool:
    return not estimate.needs_job and estimate.seconds <= INLINE_SECONDS and estimate.memory_bytes <= INLINE_BYTES


def fingerprint_of(*request: Any) -> str:
    return hashlib.sha256(encoded(request, orjson.OPT_SORT_KEYS)).hexdigest()


def encoded(request: Any, option: int = 0) -> bytes:
    try:
        return orjson.dumps(request, option=option)
    except orjson.JSONEncodeError:
        raise InvalidRequest("The request's lists and objects are nested over 250 deep; none needs that.") from None


def draft_of(analysis: str, body: Json, estimate: float | None = None) -> Draft:
    return Draft(analysis, encoded(body), model_named_in(body), estimate)


def model_named_in(body: Json) -> str | None:
    model = body.get("model")
    return model if isinstance(model, str) and all(map(is_name, parse_reference(model))) else None


def repeated(queue: JobQueue, options: JobOptions) -> Job | None:
    """Return the job that an earlier request with the same idempotency key made."""
    if options.key is None:
        return None
    with queue.database.reading() as connection:
        return _by_key(connection, options)


def submit(queue: JobQueue, draft: Draft, options: JobOptions) -> Job:
    with staged_requests(queue, draft) as requests, queue.database.writing() as connection:
        if options.key is not None:
            # Locking the owner lets only one of two simultaneous repeats through.
            quotas.lock_owner(connection, options.owner)
            if earlier := _by_key(connection, options):
                return earlier
        return store(connection, queue, draft, requests, options)


def staged_requests(queue: JobQueue, draft: Draft) -> AbstractContextManager[Requests]:
    return blobs.staging(queue.database, {each.id: [each.request] for each in (draft, *draft.items) if each.request})


def store(connection: Connection, queue: JobQueue, draft: Draft, requests: Requests, options: JobOptions) -> Job:
    """Add a job, or a batch and its items."""
    if options.schedule_id:
        runs.add_sources(connection, options.schedule_id, draft.sources)
    work = [each for each in (draft, *draft.items) if each.request]
    stored = ROW_BYTES * (1 + len(draft.items)) + sum(len(each.request) for each in work)
    quotas.reserve(connection, queue.settings, options.owner, len(work) + bool(draft.items), stored)
    own = {"idempotency_key": options.key, "fingerprint": options.fingerprint, "deadline_seconds": options.deadline}
    job = Job(*connection.execute(_ADD_AND_RETURN_JOB, _row(queue, draft, options) | own).one())
    if draft.items:
        rows = [
            _row(queue, item, options) | {"batch_id": job.id, "position": position, "deadline_seconds": None}
            for position, item in enumerate(draft.items)
        ]
        connection.execute(_ADD_JOB, [row | {"finished": job.created if row["error"] else None} for row in rows])
    if work:
        first_steps = [
            {"job_id": each.id, "number": SPLIT, "owner": options.owner, "lane": lane_for(each.estimate)}
            for each in work
        ]
        connection.execute(ADD_PART, first_steps)
        blobs.commit_all(connection, [(job_id, REQUEST, staged) for job_id, staged in requests.items()])
    after_commit(connection, lambda: log.info("Job accepted", extra={"job": job.id, "analysis": job.analysis}))
    after_commit(connection, lambda: queue.broker.wake(len(work)))
    return close_if_complete(connection, job)


def _row(queue: JobQueue, draft: Draft, options: JobOptions) -> Json:
    failed = sum(item.error is not None for item in draft.items)
    return {
        "id": draft.id,
        "owner": options.owner,
        "analysis": draft.analysis,
        "model": draft.model,
        "state": State.FAILED if draft.error else State.QUEUED,
        "error": draft.error,
        "progress": failed / (len(draft.items) or 1),
        "estimate": draft.estimate,
        "spent": 0,
        "lane": lane_for(draft.estimate),
        "parts": len(draft.items) or 1,
        "parts_ended": failed,
        "parts_failed": failed,
        "claims": 0,
        "engine": __version__,
        "memory_limit": queue.limits.memory_bytes,
        "seconds_limit": queue.limits.seconds,
        "stored_bytes": ROW_BYTES + len(draft.request),
        "schedule_id": options.schedule_id,
    }


def _by_key(connection: Connection, options: JobOptions) -> Job | None:
    row = connection.execute(_BY_KEY, {"owner": options.owner, "key": options.key}).first()
    if row and row.fingerprint != options.fingerprint:
        raise InvalidRequest(
            f"The Idempotency-Key {shown(options.key)} was used for a different request, job {row.id}. "
            "Give each new request a new key."
        )
    return Job(*row) if row else None


class _NotInline(Exception):
    pass


class _InlineRun(LocalRun):
    def __init__(self) -> None:
        super().__init__()
        self._give_up = time.monotonic() + INLINE_TIMEOUT_SECONDS

    def report(self, done: float | None, state: Callable[[], Stored] | None = None) -> None:
        if time.monotonic() > self._give_up:
            raise _NotInline

    def link(self, output: str, **query: Any) -> str:
        raise _NotInline
