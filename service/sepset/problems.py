"""The service's own errors, and the RFC 9457 form in which every error reaches a client."""

from http import HTTPStatus
from typing import Any, ClassVar

from sepset_core.errors import SepsetError, TooLarge, in_bytes


class ServiceError(SepsetError):
    status: ClassVar[int]


class Unauthorized(ServiceError):
    code, status = "unauthorized", 401


class Forbidden(ServiceError):
    code, status = "forbidden", 403


class NotFound(ServiceError):
    code, status = "not_found", 404


class Conflict(ServiceError):
    code, status = "conflict", 409


class ContractBroken(ServiceError):
    code, status = "contract_broken", 409


class Stale(ServiceError):
    code, status = "stale", 412


class RateLimited(ServiceError):
    code, status = "rate_limited", 429


class InternalError(ServiceError):
    code, status = "internal_error", 500


class Unavailable(ServiceError):
    code, status = "unavailable", 503


def out_of_memory(limit: int) -> TooLarge:
    return TooLarge(
        f"This needs more memory than it may have; the limit is {in_bytes(limit)}. Ask for less at a time.",
        limit_bytes=limit,
    )


def problem_of(error: SepsetError, status: int | None = None) -> dict[str, Any]:
    """The core's errors all concern what a well-formed request asks for, so they are 422."""
    status = status or (error.status if isinstance(error, ServiceError) else 422)
    return {
        "code": error.code,
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": error.detail,
    } | error.figures
