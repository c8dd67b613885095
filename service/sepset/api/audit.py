"""Reading the audit trail."""

from typing import Any

from marshmallow import Schema, fields

from sepset.analyses.fields import Choice, described
from sepset.api.framework.context import database
from sepset.api.framework.routing import Blueprint, page
from sepset.api.framework.schemas import NewestFirstQuery, Text, Time, page_of
from sepset.api.middleware.access import requires
from sepset.repository.audit import ACTIONS, events
from sepset.repository.collections import COLLECTIONS
from sepset.repository.tokens import Role

blueprint = Blueprint("audit", __name__, url_prefix="/v1/audit", description="Who changed what.")

_SUBJECTS = (*COLLECTIONS, "token", "group", "schedule", "webhook")


class OverriddenClauseSchema(Schema):
    """A clause that a forced change broke."""

    owner = fields.String(**described("Whose contract it is in."))
    clause = fields.String(**described("The clause, in words."))


class EventSchema(Schema):
    """One change to the repository."""

    id = fields.Integer(**described("Rises in the order in which changes were committed."))
    time = Time("When the change was made.", required=True)
    actor = fields.String(**described("The name that the token acts for."))
    action = Choice("What was done.", ACTIONS, required=True)
    collection = Choice("What it was done to.", _SUBJECTS, required=True)
    name = fields.String(**described("Its name or id, or a token's owner."))
    alias = fields.String(**described("The alias that was set or removed.", allow_none=True))
    details = fields.Dict(**described("The new values, and the `message` that came with them."))
    forced = fields.List(
        fields.Nested(OverriddenClauseSchema), **described("What an admin forced the change past.", allow_none=True)
    )


class AuditQuery(NewestFirstQuery):
    actor = Text("Only changes by this name.")
    action = Choice("Only this action.", ACTIONS)
    collection = Choice("Only changes to this kind of thing.", _SUBJECTS)
    name = Text("Only changes to the thing of this name.")
    forced = fields.Boolean(metadata={"description": "Only changes that were, or were not, forced past a contract."})


@blueprint.get("")
@requires(Role.ADMIN)
@blueprint.arguments(AuditQuery, location="query")
@blueprint.response(200, page_of(EventSchema))
def list_events(query: dict[str, Any]) -> dict[str, Any]:
    """List the changes, newest first."""
    limit = query.pop("limit")
    return page(events(database(), limit=limit + 1, **query), limit, lambda last: {"before": last.id})
