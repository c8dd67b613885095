"""Storing the shipped examples."""

from sepset.examples import shipped
from sepset.problems import NotFound
from sepset.repository import versions
from sepset.repository.collections import MODELS
from sepset.repository.tokens import ADMIN
from sepset.store.database import Database
from sepset_core.models import build_model


def store_examples(database: Database) -> None:
    """Store each example whose name is free, so that a team's own model of that name is left alone."""
    for name, example in shipped().items():
        try:
            versions.find(database, MODELS, name)
        except NotFound:
            versions.push(database, MODELS, name, build_model(example["document"]), ADMIN, example["description"])
