"""How a job is shown, and the headers with which it is asked for and waited on."""

import math
import re
from collections.abc import Callable
from typing import Any

from flask import Response, current_app, g, request
from marshmallow import Schema, fields, validate
from werkzeug.http import parse_list_header, unquote_header_value

from sepset.analyses.fields import Choice, ProblemSchema, Whole, described
from sepset.analyses.running import output_path
from sepset.api.framework.context import database, settings
from sepset.api.framework.routing import json_response
from sepset.api.framework.schemas import Time
from sepset.api.middleware.access import caller
from sepset.api.middleware.bounds import relayed
from sepset.api.middleware.request_log import request_record
from sepset.encoding import to_json
from sepset.jobs import records
from sepset.jobs.queue import JobQueue
from sepset.jobs.records import Job, State
from sepset.jobs.results import can_pass, has_passed, outputs_of, result_of
from sepset.jobs.submission import JobOptions, fingerprint_of
from sepset_core.allowance import OverAllowance
from sepset_core.errors import InvalidRequest, shown

MAX_WAIT_SECONDS = 55
"""By default nginx gives up on an answer after 60 s."""
MAX_RETRY_SECONDS = 30
STATES = tuple(map(str, State))


def _header(name: str, description: str) -> dict[str, Any]:
    return {"in": "header", "name": name, "description": description, "schema": {"type": "string"}}


WAIT = _header(
    "Prefer", f"`wait=N` holds the answer until the job ends, for up to N seconds ({MAX_WAIT_SECONDS} at most)."
)
PREFER = _header("Prefer", f"`respond-async` asks for a job however cheap the work. {WAIT['description']}")
IDEMPOTENCY_KEY = _header("Idempotency-Key", "A repeat of a request with the same key returns the same job.")
PASSED = {
    "Sepset-Passed": {
        "description": "For a result that passes or fails, whether it passed; `null` if nothing could be tested.",
        "schema": {"type": "string", "enum": ["true", "false", "null"]},
    }
}


class DeadlineQuery(Schema):
    deadline = fields.Float(
        validate=validate.Range(0, 1e9, min_inclusive=False),
        metadata={"description": "Fail the job if it has not ended this many seconds from now."},
    )


class Verdict(fields.Boolean):
    def __init__(self) -> None:
        description = "Whether its result passed, if it can pass or fail. A result that did not pass has `succeeded`."
        super().__init__(**described(description, allow_none=True))


class PartsSchema(Schema):
    """The parts that a job has been split into so far, or a batch's items."""

    total = Whole("How many there are.", required=True)
    ended = Whole("How many have ended.", required=True)
    failed = Whole("How many of a batch's ended items failed or were cancelled.", required=True)


class JobSchema(Schema):
    """An analysis that workers run, or a batch of them."""

    id = fields.String(**described("Names the job in `/v1/jobs/{id}`."))
    analysis = fields.String(**described("The analysis, or `batch`."))
    model = fields.String(**described("The stored model, as `name@version`.", allow_none=True))
    owner = fields.String(**described("Whom the token that submitted it acts for."))
    state = Choice("`succeeded`, `failed` and `cancelled` are final.", STATES, required=True)
    passed = Verdict()
    progress = fields.Float(**described("From 0 to 1. It never falls."))
    seconds_left = fields.Float(**described("An estimate, without any wait for a worker.", allow_none=True))
    worker_seconds = fields.Float(**described("The time that workers have spent on it, summed over its parts."))
    parts = fields.Nested(PartsSchema, required=True)
    error = fields.Nested(ProblemSchema, **described("Why it failed.", allow_none=True))
    created = Time("When it was accepted.", required=True)
    started = Time("When a worker first took it.", required=True, allow_none=True)
    finished = Time("When it ended.", required=True, allow_none=True)
    deadline = Time("When it fails if it has not ended.", required=True, allow_none=True)
    expires = Time("When it and its result will be deleted.", required=True, allow_none=True)
    stored_bytes = Whole("What it counts for in its owner's quota.", required=True)
    batch = fields.String(**described("The batch of which it is an item.", allow_none=True))
    position = Whole("Its place in that batch, from 0.", required=True, allow_none=True)
    schedule = fields.String(**described("The schedule that started it.", allow_none=True))
    outputs = fields.Dict(
        fields.String(), fields.String(), **described("The paths of `result` and its other outputs, once it succeeds.")
    )


_TIME = Time("")


def job_queue() -> JobQueue:
    found: JobQueue = current_app.extensions["queue"]
    return found


def job_json(job: Job) -> dict[str, Any]:
    """What `JobSchema` describes."""
    expires = job.finished + settings().retention_seconds if job.finished and not job.batch_id else None
    times = {name: getattr(job, name) for name in ("created", "started", "finished", "deadline")} | {"expires": expires}
    outputs = ["result", *outputs_of(job)] if job.state == State.SUCCEEDED else []
    return {
        "id": job.id,
        "analysis": job.analysis,
        "model": job.model,
        "owner": job.owner,
        "state": job.state,
        "passed": job.passed,
        "progress": min(float(job.progress), 1.0),
        "seconds_left": None if job.seconds_left is None else round(job.seconds_left, 3),
        "worker_seconds": round(job.spent, 3),
        "parts": {"total": job.parts, "ended": job.parts_ended, "failed": job.parts_failed},
        "error": job.error,
        **{name: _TIME.serialize(name, times) for name in times},
        "stored_bytes": job.stored_bytes,
        "batch": job.batch_id,
        "position": job.position,
        "schedule": job.schedule_id,
        "outputs": {name: output_path(job.id, name) for name in outputs},
    }


def job_response(job: Job, status: int = 200) -> Response:
    request_record().facts["job"] = job.id
    response = json_response(job_json(job), status)
    if status == 202:
        response.headers["Location"] = f"/v1/jobs/{job.id}"
    if not job.ended:
        response.headers["Retry-After"] = str(min(math.ceil((job.seconds_left or 1) / 4), MAX_RETRY_SECONDS))
    return response


def result_response(job: Job) -> Response:
    chunks, size = result_of(database(), job)
    response = Response(chunks, content_type="application/json")
    if size is not None:
        response.content_length = size
    if can_pass(job):
        report_passed(response, has_passed(database(), job))
    return response


def report_passed(response: Response, passed: bool | None) -> None:
    response.headers["Sepset-Passed"] = to_json(passed).decode()


def preferences() -> dict[str, str]:
    """Reads `Prefer` as RFC 7240 says: what is not understood is ignored, and of two with one name the first counts."""
    found: dict[str, str] = {}
    for preference in parse_list_header(request.environ.get("HTTP_PREFER", "").lower()):
        name, _, value = preference.partition(";")[0].partition("=")
        found.setdefault(name.strip(), unquote_header_value(value.strip()))
    return found


def accepted(accept: Callable[[], Response | Job]) -> Response | Job:
    """Return what `accept` does, here or in a helper. Its job comes back here, so that waiting holds no helper."""
    try:
        return accept()
    except OverAllowance as need:
        response = relayed(need)
    if response.status_code != 202:
        return response
    return records.find(database(), caller(), request_record().facts["job"])


def awaited(job: Job, usual_seconds: int = 0) -> Job:
    """Return the job once it has ended, if the caller prefers to wait that long."""
    seconds = preferences().get("wait", str(usual_seconds or ""))
    if job.ended or not re.fullmatch(r"[0-9]+(\.[0-9]+)?", seconds):
        return job
    if "permit" not in g or not g.permit.suspend():
        return job
    return records.wait(database(), caller(), job, min(float(seconds), MAX_WAIT_SECONDS))


def job_options(deadline: float | None, *identity: Any) -> JobOptions:
    """`identity` is what a repeat under the same idempotency key must have in common with this request."""
    key = request.environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is not None and not re.fullmatch(r"[ -~]{1,255}", key):
        raise InvalidRequest(f"The Idempotency-Key {shown(key)} must be 1 to 255 ASCII characters, such as a UUID.")
    by, fingerprint = caller(), key and fingerprint_of(*identity)
    return JobOptions(by.name, deadline, key, fingerprint, as_admin=by.is_admin, as_of=by.as_of)
