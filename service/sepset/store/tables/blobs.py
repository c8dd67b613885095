from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, LargeBinary, Table, Text

from sepset.store.tables import metadata

blobs = Table(
    "blobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("holder", Text, index=True),  # NULL until the blob is whole
    Column("size", BigInteger, nullable=False),
    Column("created", Double, nullable=False),
)

chunks = Table(
    "chunks",
    metadata,
    Column("blob_id", ForeignKey("blobs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("data", LargeBinary, nullable=False),
)
