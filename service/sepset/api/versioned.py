"""The routes that models and datasets share."""

from typing import Any

from marshmallow import Schema, fields, validate

from sepset.api.access import caller
from sepset.api.context import database
from sepset.api.routing import Blueprint, page
from sepset.api.schemas import PageQuery, Text, Time, page_of
from sepset.repository import versions
from sepset.repository.collections import Collection, Content
from sepset.repository.versions import Version


class VersionSchema(Schema):
    """One immutable version."""

    name = fields.String(required=True)
    version = fields.Integer(required=True)
    digest = fields.String(required=True, metadata={"description": "The SHA-256 of the content's canonical form."})
    author = fields.String(required=True)
    created = Time("When the version was pushed.", required=True)
    message = fields.String(required=True)
    summary = fields.Dict(required=True, metadata={"description": "A few facts about the content."})


class PushQuery(Schema):
    message = Text("Why this version was made.", load_default="")


class EntriesQuery(PageQuery):
    after = Text("List the names after this one.", load_default="")


class HistoryQuery(PageQuery):
    before = fields.Integer(
        load_default=2**31 - 1,
        validate=validate.Range(1, 2**31 - 1),
        metadata={"description": "List the versions before this one."},
    )


VersionPage = page_of(VersionSchema)


def push(collection: Collection[Content], name: str, content: Content, query: dict[str, Any]) -> tuple[Any, int]:
    """Store a version for the caller; return its fields, and 201 if it is new or else 200."""
    version, is_new = versions.push(database(), collection, name, content, caller(), query["message"])
    return vars(version), 201 if is_new else 200


def versioned_blueprint(collection: Collection[Any], description: str) -> Blueprint:
    """Return a blueprint with the shared routes; the collection's own module adds pushing and reading a version."""
    plural = f"{collection.name}s"
    blueprint = Blueprint(plural, __name__, url_prefix=f"/v1/{plural}", description=description)

    @blueprint.get("")
    @blueprint.arguments(EntriesQuery, location="query")
    @blueprint.response(200, VersionPage)
    def list_all(query: dict[str, Any]) -> dict[str, Any]:
        """List the latest version of each, by name."""
        found = versions.latest_versions(database(), collection, query["after"], query["limit"] + 1)
        return page(found, query["limit"], lambda last: {"after": last.name})

    @blueprint.get("/<name>")
    @blueprint.response(200, VersionSchema)
    def describe(name: str) -> Version:
        """Describe the latest version."""
        return versions.find(database(), collection, name)

    @blueprint.get("/<name>/versions")
    @blueprint.arguments(HistoryQuery, location="query")
    @blueprint.response(200, VersionPage)
    def list_versions(query: dict[str, Any], name: str) -> dict[str, Any]:
        """List the versions, newest first."""
        found = versions.history(database(), collection, name, query["before"], query["limit"] + 1)
        return page(found, query["limit"], lambda last: {"before": last.version})

    return blueprint
