"""Whether the service is alive, and whether it can take requests."""

from marshmallow import Schema, fields
from sqlalchemy import select

from sepset import __version__
from sepset.api.framework.context import database
from sepset.api.framework.routing import Blueprint
from sepset.store.tables.repository import entries

blueprint = Blueprint("health", __name__, description="Probes, which need no token.")


class HealthSchema(Schema):
    """The service's release."""

    version = fields.String(required=True)


@blueprint.get("/healthz")
@blueprint.doc(security=[])
@blueprint.response(200, HealthSchema)
def alive() -> dict[str, str]:
    """Succeed while the process answers."""
    return {"version": __version__}


@blueprint.get("/readyz")
@blueprint.doc(security=[])
@blueprint.response(200, HealthSchema)
def ready() -> dict[str, str]:
    """Succeed when the kernels are compiled and the database answers. Jobs are accepted with no worker or broker."""
    with database().reading() as connection:
        connection.execute(select(entries.c.id).limit(1))
    return {"version": __version__}
