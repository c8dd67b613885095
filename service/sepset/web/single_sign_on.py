"""The browser's way to the identity provider and back. The routes lie beside `/sign-in`, for the cookies' path."""

import logging
import secrets

from flask import Blueprint, Flask, current_app, redirect, request
from werkzeug import Response

from sepset.api.framework.context import database, settings
from sepset.api.middleware.access import cookie_name
from sepset.problems import Forbidden, ServiceError
from sepset.repository import people, sessions
from sepset.settings import Settings
from sepset.web.provider import CALLBACK_PATH, Provider
from sepset.web.sessions import set_session_cookie
from sepset_core.errors import shown

ATTEMPT_SECONDS = 15 * 60
SESSION_SECONDS = 12 * 3600
"""Short, since the provider is asked about a person only as they sign in."""

blueprint = Blueprint("single_sign_on", __name__)

log = logging.getLogger(__name__)


def install_single_sign_on(app: Flask, configured: Settings) -> None:
    app.extensions["provider"] = Provider(app, configured)
    app.register_blueprint(blueprint)


@blueprint.get("/sign-in-start")
def start() -> Response:
    attempt = secrets.token_urlsafe(32)
    response = redirect(_provider().authorization_url(attempt))
    # Lax, since the browser comes back from the provider's site.
    response.set_cookie(
        _attempt_cookie(), attempt, ATTEMPT_SECONDS, path=None, secure=_is_secure(), httponly=True, samesite="Lax"
    )
    return response


@blueprint.get(CALLBACK_PATH)
def finish() -> Response:
    person = _provider().person(request.cookies.get(_attempt_cookie(), ""), request.args)
    if (token_hash := people.sign_in(database(), person)) is None:
        raise Forbidden(f"None of the groups of {shown(person.name)} gives a role; they are {shown(person.groups)}.")
    response = redirect("/#/sign-in")
    response.delete_cookie(_attempt_cookie(), path=None)
    set_session_cookie(response, sessions.start(database(), token_hash, SESSION_SECONDS), SESSION_SECONDS, _is_secure())
    return response


@blueprint.errorhandler(ServiceError)
def _explain(error: ServiceError) -> Response:
    """The page words the code itself, so that no link can put text on it. The operator finds the cause in the log."""
    log.warning("A sign-in failed: %s", error.detail)
    return redirect(f"/#/sign-in?refused={error.code}")


@blueprint.after_request
def _forbid_caching(response: Response) -> Response:
    response.cache_control.no_store = True
    return response


def _provider() -> Provider:
    provider: Provider = current_app.extensions["provider"]
    return provider


def _attempt_cookie() -> str:
    return f"{cookie_name()}_attempt"


def _is_secure() -> bool:
    return settings().public_url.startswith("https:")
