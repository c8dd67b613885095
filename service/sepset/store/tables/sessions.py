from sqlalchemy import Column, Double, Table, Text

from sepset.store.tables import metadata

sessions = Table(
    "sessions",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("token_hash", Text, nullable=False, index=True),  # No foreign key: the admin token is in no table
    Column("expires", Double, nullable=False),
)
