from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from sepset.store.tables import metadata, partial_index

# A model or dataset. Its row outlives a purge, so that `latest` never hands out a number twice.
entries = Table(
    "entries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("collection", Text, nullable=False),
    Column("name", Text().with_variant(Text(collation="C"), "postgresql"), nullable=False),
    Column("latest", Integer, nullable=False),
    Column("purged", Integer, nullable=False),  # the versions up to this one are gone
    Column("revision", Integer, nullable=False),  # counts every change
    Column("kind", Text),
    Column("archived", Double),
    Column("description", Text, nullable=False),
    Column("folded", Text, nullable=False),  # the name and description without case, for search
    Column("creator", Text),
    Column("restricted", Boolean, nullable=False, server_default=false()),  # to its creator and its grants
    UniqueConstraint("collection", "name"),
)

versions = Table(
    "versions",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("digest", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("message", Text, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("blob_id", ForeignKey("blobs.id"), nullable=False, index=True),
)

aliases = Table(
    "aliases",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("number", Integer, nullable=False),
)

tags = Table(
    "tags",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("tag", Text, primary_key=True, index=True),
)

variable_index = Table(
    "variable_index",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("shard", Integer, primary_key=True, autoincrement=False, index=True),
    Column("hashes", LargeBinary, nullable=False),
)

contracts = Table(
    "contracts",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("owner", Text, primary_key=True),
    Column("guards", Text, nullable=False),
    Column("terms", JSON, nullable=False),
    Column("updated", Double, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False, index=True),
    Column("role", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("expires", Double),
    Column("revoked", Double),
    Column("subject", Text),  # the identity provider's, on the token behind a person's sessions
    Column("parent_id", Text),  # that token, on one that the person issued
    partial_index("tokens_of_people", "name", where="subject IS NOT NULL AND revoked IS NULL", unique=True),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("time", Double, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("collection", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Column("alias", Text),
    Column("forced", JSON(none_as_null=True)),
    Index(None, "name", "id"),
)
