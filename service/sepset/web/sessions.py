"""Starting, describing and ending a browser's session."""

from flask import Blueprint, Response, request
from marshmallow import Schema, ValidationError, fields, validates_schema
from werkzeug import Response as AnyResponse
from werkzeug.exceptions import UnsupportedMediaType

from sepset.analyses.running import load
from sepset.api.framework.context import database, settings
from sepset.api.framework.routing import json_body, json_response
from sepset.api.middleware.access import (
    authenticated,
    caller,
    cookie_name,
    csrf_token,
    refuse_other_sites,
    session_secret,
)
from sepset.api.middleware.conditions import conditional
from sepset.repository import sessions
from sepset.repository.tokens import Caller, hash_of

MAX_BODY_BYTES = 4096

blueprint = Blueprint("session", __name__)


class SignIn(Schema):
    token = fields.String()
    code = fields.String()

    @validates_schema
    def _has_one(self, credentials: dict[str, str], **_: object) -> None:
        if len(credentials) != 1:
            raise ValidationError("Sign in with either a 'token' or a 'code'.")


@blueprint.get("/sign-in")
def describe_ways() -> Response:
    return json_response({"has_provider": bool(settings().oidc_issuer)})


@blueprint.post("/sign-in")
def sign_in() -> Response:
    refuse_other_sites()
    request.max_content_length = MAX_BODY_BYTES
    if not request.is_json:  # a form on another site cannot send that media type
        raise UnsupportedMediaType("Signing in takes a body of the type application/json.")
    given = load(SignIn(), json_body())
    if "token" in given:
        token_hash = hash_of(given["token"].strip())
    else:
        token_hash = sessions.redeem_code(database(), given["code"])
    signed_in = authenticated(token_hash)
    secret = sessions.start(database(), token_hash)
    response = _described(signed_in, secret)
    # Behind a proxy that ends TLS, only the browser's Origin says that the page came over HTTPS.
    secure = (request.origin or request.url).startswith("https:")
    set_session_cookie(response, secret, sessions.SESSION_SECONDS, secure)
    return response


@blueprint.get("/session")
def describe() -> Response:
    return _described(caller(), session_secret())


@blueprint.delete("/session")
@conditional()
def sign_out() -> Response:
    sessions.end(database(), session_secret())
    response = Response(status=204)
    response.delete_cookie(cookie_name(), path=None)
    return response


def set_session_cookie(response: AnyResponse, secret: str, seconds: int, secure: bool) -> None:
    # With no path, the browser keeps the cookie for this route's folder: the service's prefix, whatever that is.
    response.set_cookie(cookie_name(), secret, seconds, path=None, secure=secure, httponly=True, samesite="Strict")


def _described(signed_in: Caller, secret: str) -> Response:
    who = {"name": signed_in.name, "role": signed_in.role, "by_provider": signed_in.sign_in_id is not None}
    response = json_response(who | {"csrf": csrf_token(secret)})
    response.cache_control.no_store = True
    return response
