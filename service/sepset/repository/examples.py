"""Storing the shipped examples."""

from contextlib import suppress
from io import BytesIO

from sepset.examples import CHILDREN_DESCRIPTION, children_data, shipped
from sepset.problems import Conflict, Stale
from sepset.repository.changes import Intent
from sepset.repository.collections import DATASETS, MODELS, Collection, Content
from sepset.repository.entries import edit
from sepset.repository.preconditions import ONLY_IF_NEW
from sepset.repository.pushes import push
from sepset.repository.tokens import ADMIN
from sepset.store.database import Database
from sepset_core.datasets.reading import ReadOptions, read_dataset
from sepset_core.models import build_model


def store_examples(database: Database) -> None:
    """Store each example whose name is free, so that a team's own model of that name is left alone."""
    for name, example in shipped().items():
        _store(database, MODELS, name, build_model(example["document"]), example["description"])
    data = read_dataset(BytesIO(children_data().read_bytes()), ReadOptions()).dataset
    _store(database, DATASETS, "children", data, CHILDREN_DESCRIPTION)


def _store(database: Database, collection: Collection[Content], name: str, content: Content, description: str) -> None:
    with suppress(Stale, Conflict):
        push(database, collection, name, content, Intent(ADMIN, preconditions=ONLY_IF_NEW))
        edit(database, collection, name, Intent(ADMIN), description, ["example"])
