"""Issuing, listing and revoking tokens."""

from typing import Any

from marshmallow import Schema, fields

from sepset.analyses.fields import Choice, described
from sepset.api.framework.context import database
from sepset.api.framework.routing import Blueprint, page
from sepset.api.framework.schemas import PageQuery, Text, Time, page_of
from sepset.api.middleware.access import caller, requires
from sepset.api.middleware.conditions import conditional
from sepset.repository import tokens
from sepset.repository.tokens import KINDS, Caller, Role

blueprint = Blueprint("tokens", __name__, url_prefix="/v1/tokens", description="Who may call, and in what role.")


class CallerSchema(Schema):
    """Whom a token acts for."""

    name = fields.String(**described("Owns the token's jobs, contracts and schedules, which so outlive the token."))
    role = Choice("What the token may do.", tuple(role.value for role in Role), required=True)


class TokenRequestSchema(CallerSchema):
    """A token to issue."""

    expires = Time(
        "When it stops working; never, if left out. A person's own lasts 90 days at most.", load_default=None
    )


class TokenSchema(CallerSchema):
    """A token, without its secret."""

    id = fields.String(**described("Names the token for revoking it."))
    created = Time("When it was issued.", required=True)
    expires = Time("When it stops working.", required=True, allow_none=True)
    revoked = Time("When it was revoked.", required=True, allow_none=True)
    valid = fields.Boolean(**described("Whether it works now."))
    kind = Choice("An admin issued it, a person's sessions rest on it, or a person issued it.", KINDS, required=True)


class IssuedTokenSchema(TokenSchema):
    """A new token."""

    token = fields.String(**described("The secret. Only its hash is kept, so it is shown this once."))


class TokensQuery(PageQuery):
    name = Text("Only the tokens that act for this name.")
    kind = Choice("Only the tokens of this kind.", KINDS)
    after = Text("List the ids after this one.", load_default="")


@blueprint.post("")
@requires(Role.ADMIN, unless_signed_in=True)
@conditional()
@blueprint.arguments(TokenRequestSchema)
@blueprint.response(201, IssuedTokenSchema)
def issue_token(body: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """Issue a token."""
    token, secret = tokens.issue(database(), body["name"], Role(body["role"]), body["expires"], caller())
    return vars(token) | {"token": secret}, {"Cache-Control": "no-store"}


@blueprint.get("")
@requires(Role.ADMIN, unless_signed_in=True)
@blueprint.arguments(TokensQuery, location="query")
@blueprint.response(200, page_of(TokenSchema))
def list_tokens(query: dict[str, Any]) -> dict[str, Any]:
    """List the issued tokens, expired and revoked ones too."""
    found = tokens.issued(database(), caller(), **query | {"limit": query["limit"] + 1})
    return page(found, query["limit"], lambda last: {"after": last.id})


@blueprint.get("/current")
@blueprint.response(200, CallerSchema)
def describe_caller() -> Caller:
    """Say whom this request's token acts for."""
    return caller()


@blueprint.delete("/<token_id>")
@requires(Role.ADMIN, unless_signed_in=True)
@conditional(lambda token_id: tokens.find(database(), token_id, caller()))
@blueprint.response(204)
def revoke_token(token_id: str) -> None:
    """Revoke a token. Its next request fails. A `sign-in` token takes the person's own tokens with it."""
    tokens.revoke(database(), token_id, caller())
