"""Storing the shipped examples."""

from contextlib import suppress

from sepset.examples import shipped
from sepset.problems import Conflict, Stale
from sepset.repository.changes import Intent
from sepset.repository.collections import MODELS
from sepset.repository.entries import edit
from sepset.repository.preconditions import ONLY_IF_NEW
from sepset.repository.pushes import push
from sepset.repository.tokens import ADMIN
from sepset.store.database import Database
from sepset_core.models import build_model


def store_examples(database: Database) -> None:
    """Store each example whose name is free, so that a team's own model of that name is left alone."""
    for name, example in shipped().items():
        with suppress(Stale, Conflict):
            push(database, MODELS, name, build_model(example["document"]), Intent(ADMIN, preconditions=ONLY_IF_NEW))
            edit(database, MODELS, name, Intent(ADMIN), example["description"], ["example"])
