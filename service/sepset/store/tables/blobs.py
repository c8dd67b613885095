from sqlalchemy import BigInteger, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from sepset.store.tables import metadata

blobs = Table(
    "blobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("holder", Text),  # NULL until the blob is whole
    Column("size", BigInteger, nullable=False),
    Column("created", Double, nullable=False),
    Column("name", Text),  # for a holder that finds its blobs by name
    Index("blobs_holder_name_index", "holder", "name"),
)

chunks = Table(
    "chunks",
    metadata,
    Column("blob_id", ForeignKey("blobs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("data", LargeBinary, nullable=False),
)
