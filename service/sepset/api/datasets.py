"""Uploading and describing datasets."""

from typing import Any, BinaryIO, cast

from flask import Response, request
from marshmallow import Schema, ValidationError, fields, validate

from sepset.analyses.fields import Choice, Names, Whole
from sepset.api.documents import FILE_BODY
from sepset.api.framework.context import database
from sepset.api.framework.routing import json_response, uploaded_file
from sepset.api.framework.schemas import Text
from sepset.api.middleware.access import requires
from sepset.api.middleware.conditions import (
    CONDITIONAL_CHANGE,
    CONDITIONAL_READ,
    PushQuery,
    checks_own_conditions,
    tagged,
)
from sepset.api.versioned import VersionSchema, push, versioned_blueprint
from sepset.repository import versions
from sepset.repository.collections import DATASETS
from sepset.repository.names import check_name
from sepset.repository.tokens import Role
from sepset_core.datasets.dataset import Column, Dataset
from sepset_core.errors import listed, shown

blueprint = versioned_blueprint(DATASETS, "Datasets, each a series of immutable versions.")

MAX_FILE_BYTES = 16 << 30
MAX_LISTED_LEVELS = 1_000
TYPES = ("discrete", "continuous", "ignore")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


class TypeOverride(fields.String):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        column, colon, kind = value.rpartition(":")
        if not colon or kind not in TYPES:
            raise ValidationError(f"{shown(value)} must be COLUMN:TYPE, where the type is one of {listed(TYPES)}.")
        return column, kind


class DatasetPushQuery(PushQuery):
    type = fields.List(
        TypeOverride(),
        load_default=list,
        metadata={
            "description": "`COLUMN:discrete`, `COLUMN:continuous` or `COLUMN:ignore`, once for each column whose type "
            "is not to be inferred. `*` stands for all the others."
        },
    )
    missing = fields.List(
        fields.String(),
        metadata={
            "description": "A text that means no value, as an empty cell does; may be repeated. By default `NA` and "
            "the like mean none among numbers, and are levels among words."
        },
    )
    separator = Choice("What separates the cells, where it would be misjudged.", tuple(SEPARATORS))
    decimal = Choice("The decimal mark, where the file leaves it open.", tuple(DECIMAL_MARKS))
    encoding = Text("The file's text encoding, where it would be misjudged.", most=50)
    header_line = fields.Integer(
        validate=validate.Range(1, 10_000), metadata={"description": "The line with the columns' names, from 1."}
    )


class DatasetColumnSchema(Schema):
    """One column of a dataset."""

    name = fields.String(required=True, metadata={"description": "Its name in the header."})
    type = Choice("How it is tested.", TYPES[:2], required=True)
    levels = Names(f"The values of a discrete column, in order; the first {MAX_LISTED_LEVELS:,} if there are more.")
    level_count = Whole("How many levels it has.")
    missing = Whole("How many rows have no value in it.", required=True)


class DatasetVersionSchema(VersionSchema):
    """A version with its columns."""

    rows = Whole("How many rows it has.", required=True)
    columns = fields.List(
        fields.Nested(DatasetColumnSchema), required=True, metadata={"description": "In the file's order."}
    )


class PushedDatasetSchema(DatasetVersionSchema):
    """A version as just uploaded."""

    warnings = Names("What was skipped, read as missing, or kept although it looks like a slip.", required=True)


@blueprint.post("/<name>/versions")
@requires(Role.WRITER)
@checks_own_conditions
@blueprint.doc(requestBody={"required": True, "content": FILE_BODY}, **CONDITIONAL_CHANGE)
@blueprint.arguments(DatasetPushQuery, location="query")
@blueprint.response(201, PushedDatasetSchema)
@blueprint.alt_response(200, schema=PushedDatasetSchema, description="The latest version has this content already.")
def push_version(query: dict[str, Any], name: str) -> tuple[dict[str, Any], int]:
    """Store a CSV, TSV or Parquet file, gzipped or not, as the dataset's next version."""
    # pyarrow starts a thread and takes 40 MB as it loads, so it stays out of the process that forks the workers.
    from sepset_core.datasets.reading import ReadOptions, read_dataset

    check_name(name, "a dataset")
    request.max_content_length = MAX_FILE_BYTES
    options = ReadOptions(
        types=dict(query["type"]),
        missing=query.get("missing"),
        separator=SEPARATORS.get(query.get("separator", "")),
        decimal=DECIMAL_MARKS.get(query.get("decimal", "")),
        encoding=query.get("encoding"),
        header_line=query.get("header_line"),
    )
    dataset, warnings = read_dataset(cast(BinaryIO, uploaded_file().stream), options)
    pushed, status = push(DATASETS, name, dataset, query)
    return pushed | _contents(dataset) | {"warnings": warnings}, status


@blueprint.get("/<name>/versions/<ref>")
@blueprint.doc(**CONDITIONAL_READ)
@blueprint.response(200, DatasetVersionSchema)
def read_version(name: str, ref: str) -> Response:
    """Describe a version's columns. `ref` is a number, an alias or `latest`."""
    version = versions.find(database(), DATASETS, name, ref)

    def answer() -> Response:
        dataset = versions.content_of(database(), DATASETS, version)
        return json_response(VersionSchema().dump(version) | _contents(dataset))

    return tagged(version.tag, answer)


def _contents(dataset: Dataset) -> dict[str, Any]:
    return {"rows": dataset.rows, "columns": [_described_column(column) for column in dataset.columns]}


def _described_column(column: Column) -> dict[str, Any]:
    described = {"name": column.name, "type": "continuous", "missing": column.missing}
    if column.levels is None:
        return described
    return described | {"type": "discrete", "levels": column.levels[:MAX_LISTED_LEVELS], "level_count": column.size}
