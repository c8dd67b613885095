"""Who is calling. Every path is closed unless it is listed as open here."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Flask, g, request

from sepset.api.context import database
from sepset.problems import Unauthorized
from sepset.repository.tokens import Caller, Role, authenticate, hash_of

OPEN_PATHS = ("/healthz", "/readyz", "/openapi.json", "/docs")

View = Callable[..., Any]


def guard(app: Flask, admin_token: str) -> None:
    admin_hash = hash_of(admin_token)

    @app.before_request
    def identify() -> None:
        if request.path in OPEN_PATHS or request.path.startswith("/docs/"):
            return
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise Unauthorized("This needs a token; send the header 'Authorization: Bearer TOKEN'.")
        g.caller = authenticate(database(), hash_of(token.strip()), admin_hash)


def caller() -> Caller:
    found: Caller = g.caller
    return found


def requires(role: Role) -> Callable[[View], View]:
    """Put this just under the route, so that the role is checked before the body is read."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(*arguments: Any, **named: Any) -> Any:
            caller().require(role)
            return view(*arguments, **named)

        checked.__doc__ = f"{inspect.getdoc(view)}\n\nNeeds the role `{role}`."
        return checked

    return decorate
