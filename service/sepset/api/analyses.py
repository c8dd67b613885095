"""A route for each analysis, made from its definition."""

import inspect
from functools import partial
from typing import Any

from flask import Response
from marshmallow import Schema, fields

from sepset.analyses import catalog
from sepset.analyses.definition import Analysis, Limits
from sepset.analyses.running import LocalRun, admit, prepare
from sepset.api.context import database, settings
from sepset.api.routing import Blueprint, json_body, json_response
from sepset.repository.versions import resolve

blueprint = Blueprint("analyses", __name__, url_prefix="/v1/analyses", description="The questions to ask of a model.")


class AskQuery(Schema):
    dry_run = fields.Boolean(load_default=False, metadata={"description": "Return the estimate alone."})


def _add_route(definition: type[Analysis]) -> None:
    def ask(query: dict[str, Any]) -> Response:
        limits = Limits(settings().memory_limit, settings().max_job_seconds)
        prepared = prepare(definition, json_body(), limits, partial(resolve, database()))
        if query["dry_run"]:
            estimate = prepared.analysis.dry_run()
            return json_response(
                {"seconds": estimate.seconds, "memory_bytes": estimate.memory_bytes, **estimate.details}
            )
        admit(prepared.analysis.estimate(), limits)
        return json_response(prepared.run(LocalRun()))

    ask.__doc__ = inspect.getdoc(definition)
    body = {"schema": definition.request_schema, "example": definition.examples[0]}
    view = blueprint.response(200, definition.result_schema)(ask)
    view = blueprint.arguments(AskQuery, location="query")(view)
    view = blueprint.doc(requestBody={"required": True, "content": {"application/json": body}})(view)
    blueprint.add_url_rule(f"/{definition.name}", definition.name, view, methods=["POST"])


for _definition in catalog().values():
    _add_route(_definition)
