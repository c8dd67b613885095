"""An analysis or a batch on a cron line, and the history of its runs."""

import logging
import secrets
from datetime import datetime
from functools import cache, partial
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

import orjson
from cronsim import CronSim, CronSimError
from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from sepset.analyses.definition import Json
from sepset.analyses.running import admit, definition_of, prepare
from sepset.jobs import quotas
from sepset.jobs.batches import Drafter
from sepset.jobs.queue import JobQueue
from sepset.jobs.records import is_id, new_id
from sepset.jobs.submission import Draft, JobOptions, encoded, staged_requests, store
from sepset.problems import Conflict, NotFound, RateLimited, problem_of
from sepset.repository.tokens import ADMIN, IS_VALID, Caller, Role
from sepset.repository.versions import resolve
from sepset.store.database import Database, Now, upsert
from sepset.store.tables.jobs import schedule_runs as runs
from sepset.store.tables.jobs import schedules
from sepset.store.tables.repository import tokens
from sepset_core.errors import InvalidRequest, SepsetError, TooLarge, in_bytes, shown, suggestion

MAX_SCHEDULES = 200
"""For each owner."""
MAX_WORK_BYTES = 1 << 20
MAX_RUNS = 1000
"""How much of each schedule's history is kept."""

NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}

RUN_STATES = ("running", "succeeded", "failed", "cancelled", "skipped")

log = logging.getLogger(__name__)


class Schedule(NamedTuple):
    """`work` is the JSON of `{analysis, request}` or `{batch}`. `next_run` is None while it is paused."""

    id: str
    owner: str
    description: str
    cron: str
    time_zone: str
    work: bytes
    seed: int
    created: float
    next_run: float | None
    paused_because: str | None


class ScheduleRun(NamedTuple):
    """`changed` compares the answer with that of the last run before it that had one."""

    due: float
    trigger: str
    state: str
    job: str | None
    model: str | None
    error: Json | None
    digest: str | None
    passed: bool | None
    changed: bool | None


_SCHEDULES = select(*schedules.c[Schedule._fields])
_EARLIER = runs.alias("earlier")
_CHANGED = runs.c.digest != (
    select(_EARLIER.c.digest)
    .where(_EARLIER.c.schedule_id == runs.c.schedule_id, _EARLIER.c.due < runs.c.due, _EARLIER.c.digest.is_not(None))
    .order_by(_EARLIER.c.due.desc())
    .limit(1)
    .scalar_subquery()
)
_RUNS = select(*runs.c["due", "trigger", "state", "job_id", "model", "error", "digest", "passed"], _CHANGED)
# The configured admin token is in no table.
_HAS_TOKEN = (schedules.c.owner == ADMIN.name) | exists().where(tokens.c.name == schedules.c.owner, IS_VALID)


def next_time(cron: str, time_zone: str, after: float) -> float:
    """Return the first time after `after` that the line names. Clock changes are treated as by Debian's cron."""
    if time_zone not in _time_zones():
        hint = suggestion(time_zone, _time_zones())
        raise InvalidRequest(f"{shown(time_zone)} is not an IANA time zone, such as 'Europe/Paris' or 'UTC'.{hint}")
    line = NICKNAMES.get(cron.strip().lower(), cron)
    try:
        if line.lstrip().startswith("@"):
            raise CronSimError("No such nickname")
        if len(line.split()) != 5:
            raise CronSimError("Wrong number of fields")
        times = CronSim(line, datetime.fromtimestamp(after, ZoneInfo(time_zone)))
        return next(time.timestamp() for time in times if time.timestamp() > after)
    except (CronSimError, StopIteration, ValueError) as error:
        raise InvalidRequest(
            f"The cron line {shown(cron)} cannot be used: {str(error).lower() or 'it never comes round'}. "
            "Give the minute, hour, day of the month, month and day of the week, as in '30 2 * * mon-fri', "
            f"or one of {', '.join(NICKNAMES)}."
        ) from None


def create(queue: JobQueue, caller: Caller, cron: str, time_zone: str, description: str, work: Json) -> Schedule:
    """The work is checked now, so that a mistake shows at once and not at night."""
    now, text = _now(queue.database), encoded(work)
    first = next_time(cron, time_zone, now)
    if len(text) > MAX_WORK_BYTES:
        raise TooLarge(
            f"The work holds {in_bytes(len(text))}; a schedule's limit is {in_bytes(MAX_WORK_BYTES)}. "
            "Store the model and name it.",
            limit_bytes=MAX_WORK_BYTES,
        )
    if "batch" in work:
        Drafter(queue).batch(work["batch"])
    else:
        definition, resolver = definition_of(work["analysis"]), partial(resolve, queue.database)
        admit(prepare(definition, work["request"], queue.limits, resolver).analysis.estimate(), queue.limits)
    schedule = Schedule(
        new_id(), caller.name, description, cron, time_zone, text, secrets.randbits(48), now, first, None
    )
    with queue.database.writing() as connection:
        quotas.lock_owner(connection, caller.name)
        count = connection.execute(select(func.count()).where(schedules.c.owner == caller.name)).scalar_one()
        if count >= MAX_SCHEDULES:
            detail = f"You have {MAX_SCHEDULES} schedules, which is the quota; delete one, or join some in a batch."
            raise RateLimited(detail, limit=MAX_SCHEDULES, retry_after=3600)
        connection.execute(insert(schedules), schedule._asdict())
    return schedule


def find(database: Database, caller: Caller, schedule_id: str) -> Schedule:
    found = _all(database, _SCHEDULES.where(schedules.c.id == schedule_id)) if is_id(schedule_id) else []
    if not found or not caller.acts_for(found[0].owner):
        raise NotFound(f"You have no schedule {shown(schedule_id)}; GET /v1/schedules lists those there are.")
    return found[0]


def listing(database: Database, caller: Caller, limit: int, before: str | None = None) -> list[Schedule]:
    """Return the caller's schedules, or for an admin everyone's, newest first."""
    query = _SCHEDULES if caller.role is Role.ADMIN else _SCHEDULES.where(schedules.c.owner == caller.name)
    if before:
        query = query.where(schedules.c.id < before)
    return _all(database, query.order_by(schedules.c.id.desc()).limit(limit))


def history(
    database: Database, schedule: Schedule, limit: int, before: float | None = None, **filters: bool
) -> list[ScheduleRun]:
    """Return a schedule's runs, newest first. `filters` may hold `changed` and `passed`."""
    query = _RUNS.where(runs.c.schedule_id == schedule.id).order_by(runs.c.due.desc()).limit(limit)
    if before is not None:
        query = query.where(runs.c.due < before)
    for name, wanted in filters.items():
        query = query.where({"changed": _CHANGED, "passed": runs.c.passed}[name].is_(wanted))
    with database.reading() as connection:
        return list(map(ScheduleRun._make, connection.execute(query)))


def pause(database: Database, caller: Caller, schedule_id: str) -> Schedule:
    find(database, caller, schedule_id)
    _pause(database, schedules.c.id == schedule_id, f"{caller.name} paused it.")
    return find(database, caller, schedule_id)


def resume(database: Database, caller: Caller, schedule_id: str) -> Schedule:
    """Times that passed during the pause are not made up."""
    schedule = find(database, caller, schedule_id)
    if schedule.next_run is None:
        first = next_time(schedule.cron, schedule.time_zone, _now(database))
        resumed = update(schedules).where(schedules.c.id == schedule_id, _HAS_TOKEN)
        with database.writing() as connection:
            if not connection.execute(resumed.values(next_run=first, paused_because=None)).rowcount:
                raise Conflict(f"The schedule's owner, {schedule.owner}, has no valid token; issue one first.")
    return find(database, caller, schedule_id)


def remove(database: Database, caller: Caller, schedule_id: str) -> None:
    """Delete a schedule and its history. Its jobs stay until they expire."""
    find(database, caller, schedule_id)
    with database.writing() as connection:
        connection.execute(delete(schedules).where(schedules.c.id == schedule_id))


def run_now(queue: JobQueue, caller: Caller, schedule_id: str) -> str:
    """Start a run, even if the schedule is paused, and return its job's id."""
    schedule, now = find(queue.database, caller, schedule_id), _now(queue.database)
    draft = _draft(queue, schedule)
    with queue.database.writing() as connection:
        if not connection.scalar(select(schedules.c.id).where(schedules.c.id == schedule_id).with_for_update()):
            raise NotFound("The schedule has just been deleted.")
        if going := _running_job(connection, schedule):
            raise Conflict(f"A run is still going, as the job {going}; wait for it, or cancel it.", job=going)
        _start(connection, queue, schedule, draft, round(now, 3), "request")
    return draft.id


def fire_due(queue: JobQueue, most: int) -> None:
    """Start one run of each schedule that is due, however many of its times have passed."""
    orphaned = schedules.c.next_run.is_not(None) & ~_HAS_TOKEN
    _pause(queue.database, orphaned, "Its owner has no valid token.")
    due = _SCHEDULES.where(schedules.c.next_run <= Now()).order_by(schedules.c.next_run).limit(most)
    for schedule in _all(queue.database, due):
        try:
            _fire(queue, schedule, _draft(queue, schedule))
        except SepsetError as error:
            try:
                _fire(queue, schedule, error)
            except InvalidRequest as timing:  # such as a time zone that has been withdrawn
                _pause(queue.database, schedules.c.id == schedule.id, timing.detail)


def _fire(queue: JobQueue, schedule: Schedule, work: Draft | SepsetError) -> None:
    assert schedule.next_run is not None
    following = next_time(schedule.cron, schedule.time_zone, max(_now(queue.database), schedule.next_run))
    unfired = update(schedules).where(schedules.c.id == schedule.id, schedules.c.next_run == schedule.next_run)
    with queue.database.writing() as connection:
        # Of all the sweepers that saw this time, only one moves it on.
        if not connection.execute(unfired.values(next_run=following)).rowcount:
            return
        if _running_job(connection, schedule):
            _record(connection, schedule, due=schedule.next_run, trigger="cron", state="skipped")
        elif isinstance(work, SepsetError):
            _record(connection, schedule, due=schedule.next_run, trigger="cron", state="failed", error=problem_of(work))
        else:
            _start(connection, queue, schedule, work, schedule.next_run, "cron")
    log.info("A schedule came due", extra={"schedule": schedule.id})


def _draft(queue: JobQueue, schedule: Schedule) -> Draft:
    # With the same seed each time, a random answer changes only when its model does.
    work, drafter = orjson.loads(schedule.work), Drafter(queue, schedule.seed)
    return drafter.batch(work["batch"]) if "batch" in work else drafter.analysis(work["analysis"], work["request"])


def _start(connection: Connection, queue: JobQueue, schedule: Schedule, draft: Draft, due: float, trigger: str) -> None:
    if _record(connection, schedule, due=due, trigger=trigger, state="running", job_id=draft.id, model=draft.model):
        # A schedule's requests are smaller than a chunk, so staging them takes no transaction of its own.
        with staged_requests(queue, draft) as requests:
            store(connection, queue, draft, requests, JobOptions(schedule.owner, schedule_id=schedule.id))


def _record(connection: Connection, schedule: Schedule, **run: Any) -> bool:
    own = runs.c.schedule_id == schedule.id
    oldest_kept = select(runs.c.due).where(own).order_by(runs.c.due.desc()).offset(MAX_RUNS - 1).limit(1)
    connection.execute(delete(runs).where(own, runs.c.state != "running", runs.c.due <= oldest_kept.scalar_subquery()))
    new = upsert(connection, runs).values(schedule_id=schedule.id, **run).on_conflict_do_nothing()
    return connection.scalar(new.returning(runs.c.due)) is not None


def _running_job(connection: Connection, schedule: Schedule) -> str | None:
    going = select(runs.c.job_id).where(runs.c.schedule_id == schedule.id, runs.c.state == "running")
    job_id: str | None = connection.scalar(going)
    return job_id


def _pause(database: Database, which: ColumnElement[bool], reason: str) -> None:
    with database.writing() as connection:
        connection.execute(update(schedules).where(which).values(next_run=None, paused_because=reason))


def _all(database: Database, query: Any) -> list[Schedule]:
    with database.reading() as connection:
        return [Schedule(*row) for row in connection.execute(query)]


def _now(database: Database) -> float:
    with database.reading() as connection:
        return connection.execute(select(Now())).scalar_one()


@cache
def _time_zones() -> set[str]:
    return available_timezones()
