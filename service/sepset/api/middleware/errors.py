"""Every error leaves as `application/problem+json`."""

import logging

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestEntityTooLarge

from sepset.api.framework.context import settings
from sepset.encoding import to_json
from sepset.problems import InternalError, NotFound, Unavailable, out_of_memory, problem_of
from sepset.store.database import OUTAGES, cause_of
from sepset_core.errors import InvalidRequest, SepsetError, TooLarge, in_bytes, shown

log = logging.getLogger(__name__)


def answer_errors_as_problems(app: Flask) -> None:
    app.register_error_handler(SepsetError, problem_response)
    app.register_error_handler(HTTPException, _http_error)
    for outage in OUTAGES:
        app.register_error_handler(outage, _database_outage)
    app.register_error_handler(MemoryError, lambda _: problem_response(out_of_memory(settings().memory_limit)))
    app.register_error_handler(Exception, _fault)


def problem_response(error: SepsetError, status: int | None = None) -> Response:
    problem = problem_of(error, status)
    response = Response(to_json(problem), problem["status"], content_type="application/problem+json")
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif response.status_code in (429, 503):
        response.headers["Retry-After"] = str(problem.get("retry_after", 1))
    return response


def _http_error(error: HTTPException) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        limit = request.max_content_length or 0
        detail = f"The request is too large; the limit is {in_bytes(limit)}. A file may be uploaded gzipped."
        return problem_response(TooLarge(detail, limit_bytes=limit), 413)
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = problem_response(
            InvalidRequest(f"{shown(request.path)} takes {allowed}, not {request.method}."), 405
        )
        response.headers["Allow"] = allowed
        return response
    if error.code == 404:
        return problem_response(NotFound(f"Nothing is at {shown(request.path)}; /docs lists the routes."))
    return problem_response(InvalidRequest(error.description or "The request is malformed."), error.code)


def _database_outage(error: Exception) -> Response:
    log.warning("The database failed: %s", cause_of(error))
    return problem_response(Unavailable("The database cannot be reached or written to; try again shortly."))


def _fault(error: Exception) -> Response:
    log.error("A request failed", exc_info=error)
    return problem_response(InternalError("The service failed, and its log says why. This is a fault in Sepset."))
