"""What a view can reach: the settings and the database of its application."""

from flask import current_app

from sepset.settings import Settings
from sepset.store.database import Database


def settings() -> Settings:
    found: Settings = current_app.extensions["settings"]
    return found


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found
