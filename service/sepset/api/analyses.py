"""A route for each analysis, made from its definition."""

import inspect
from functools import partial
from typing import Any

from flask import Response, request
from marshmallow import Schema, fields

from sepset.analyses import catalog
from sepset.analyses.definition import Analysis, Json
from sepset.analyses.fields import MAX_ITEMS, Choice, ProblemSchema, described
from sepset.analyses.running import load
from sepset.api.framework import polling
from sepset.api.framework.polling import DeadlineQuery, JobSchema, job_queue
from sepset.api.framework.routing import Blueprint, json_response, json_text
from sepset.jobs.asking import ask, dry_run
from sepset.jobs.records import Job
from sepset.parsing import outlined, parsed, weight_of
from sepset.trials import LOADING_BYTES
from sepset_core.errors import InvalidRequest

blueprint = Blueprint("analyses", __name__, url_prefix="/v1/analyses", description="The questions to ask of a model.")


class AskQuery(DeadlineQuery):
    dry_run = fields.Boolean(metadata={"description": "Return the estimate alone."})
    queue = fields.Boolean(metadata={"description": "With `false`, answer at once or refuse; never make a job."})


class EstimateSchema(Schema):
    """The answer to a dry run, without figures if only a worker can load the request. An analysis may add members."""

    class Meta:
        unknown = "include"

    seconds = fields.Float(**described("About how long the work takes on one thread.", allow_none=True))
    memory_bytes = fields.Integer(**described("About how much memory its largest part needs.", allow_none=True))
    runs = Choice("What would become of the request.", ("inline", "job", "refused"), required=True)
    refusal = fields.Nested(ProblemSchema, metadata={"description": "Why it would be refused."})


_QUERY = AskQuery()


def _answer(definition: type[Analysis]) -> Response:
    query = load(_QUERY, request.args.to_dict()) if request.query_string else {}
    if query.get("dry_run"):
        return json_response(dry_run(job_queue(), definition, _body()))
    preferences = polling.preferences()
    as_job = _as_job("respond-async" in preferences, query.get("queue", True))
    outcome = polling.accepted(partial(_ask, definition, query.get("deadline"), as_job))
    if not isinstance(outcome, Job):
        return outcome
    job = polling.awaited(outcome)
    if as_job or not job.ended or "wait" not in preferences:
        return polling.job_response(job, 202)
    response = polling.result_response(job)
    response.headers["Content-Location"] = f"/v1/jobs/{job.id}/result"
    return response


def _ask(definition: type[Analysis], deadline: float | None, as_job: bool | None) -> Response | Job:
    body = _body()
    outcome = ask(job_queue(), definition, body, polling.job_options(deadline, definition.name, body), as_job)
    if isinstance(outcome, Job):
        return outcome
    response = json_response(outcome)
    if definition.passed:
        polling.report_passed(response, definition.passed(outcome))
    return response


def _body() -> Any:
    """A body that is too heavy to load for a caller who waits goes to a worker mostly unparsed."""
    text = json_text()
    return outlined(text, MAX_ITEMS) if weight_of(text) > LOADING_BYTES else parsed(text)


def _as_job(prefers_job: bool, may_queue: bool) -> bool | None:
    """Return whether the request must become a job, or None if its cost is to decide."""
    if prefers_job and not may_queue:
        raise InvalidRequest("'Prefer: respond-async' asks for a job, and queue=false forbids one; leave one out.")
    if prefers_job:
        return True
    return None if may_queue else False


def _add_route(definition: type[Analysis]) -> None:
    def view() -> Response:
        return _answer(definition)

    def answer(description: str, schema: Any) -> Json:
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    view.__doc__ = inspect.getdoc(definition)
    body = {"schema": definition.request_schema, "example": definition.examples[0]}
    result = answer("The result, or a dry run's estimate.", {"anyOf": [definition.result_schema, EstimateSchema]})
    if definition.passed:
        result["headers"] = polling.PASSED
    documented = blueprint.doc(
        parameters=[{"in": "query", "schema": AskQuery}, polling.PREFER, polling.IDEMPOTENCY_KEY],
        requestBody={"required": True, "content": {"application/json": body}},
        responses={
            200: result,
            202: answer("A job, at the path in `Location`.", JobSchema),
        },
    )(view)
    blueprint.add_url_rule(f"/{definition.name}", definition.name, documented, methods=["POST"])


for _definition in catalog().values():
    _add_route(_definition)
