"""Reading a model from a request: a JSON document, or a file in any format."""

from typing import Any

from flask import Response, request
from marshmallow import Schema, fields

from sepset.analyses.fields import Choice, described
from sepset.api.framework.routing import Blueprint, json_body, json_response, uploaded_file
from sepset.api.framework.schemas import Text
from sepset_core.formats import READABLE, read_model
from sepset_core.models import Model, build_model

blueprint = Blueprint(
    "documents", __name__, url_prefix="/v1/documents", description="Convert a file without storing it."
)

DOCUMENT = {"$ref": "#/components/schemas/ModelDocument"}
FILE_BODY = {
    "multipart/form-data": {
        "schema": {
            "type": "object",
            "properties": {"file": {"type": "string", "format": "binary"}},
            "required": ["file"],
            "additionalProperties": False,
        }
    }
}
MODEL_BODY = {"required": True, "content": {"application/json": {"schema": DOCUMENT}, **FILE_BODY}}


class FileQuery(Schema):
    format = Choice("The file's format, where its name does not say.", READABLE)
    encoding = Text("The file's text encoding, where it would be misjudged.", most=50)
    table_order = Choice(
        "The order of an XDSL or UAI file's numbers, where it would be misjudged.", ("standard", "pyagrum")
    )


class ReadDocumentSchema(Schema):
    """A file as a model document."""

    document = fields.Raw(required=True, metadata={"description": "The model, in normal form.", "allOf": [DOCUMENT]})
    warnings = fields.List(fields.String(), **described("What was odd in the model, though not wrong."))


def posted_model(query: dict[str, Any]) -> Model:
    options = {option: query.get(option) for option in ("format", "encoding", "table_order")}
    if request.mimetype == "multipart/form-data":
        file = uploaded_file()
        return read_model(file.read(), file.filename or "", **options)
    if "format" in query:
        return read_model(request.get_data(cache=False), "", **options)
    return build_model(json_body())


@blueprint.post("")
@blueprint.doc(requestBody=MODEL_BODY)
@blueprint.arguments(FileQuery, location="query")
@blueprint.response(200, ReadDocumentSchema)
def read_document(query: dict[str, Any]) -> Response:
    """Read a file or a document, and return the document in normal form."""
    model = posted_model(query)
    return json_response({"document": model.document(), "warnings": model.warnings})
