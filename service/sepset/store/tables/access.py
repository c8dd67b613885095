from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from sepset.store.tables import metadata

groups = Table("groups", metadata, Column("name", Text, primary_key=True))

members = Table(
    "members",
    metadata,
    Column("group_name", ForeignKey("groups.name", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True, index=True),
    Column("claimed", Boolean, primary_key=True),  # by the identity provider, and not listed by an admin
)

# A principal is a name, `group:NAME` or `*`.
entry_grants = Table(
    "entry_grants",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("principal", Text, primary_key=True),
    Column("may_change", Boolean, primary_key=True),
)

schedule_grants = Table(
    "schedule_grants",
    metadata,
    Column("schedule_id", ForeignKey("schedules.id", ondelete="CASCADE"), primary_key=True),
    Column("principal", Text, primary_key=True),
    Column("may_change", Boolean, primary_key=True),
)

# Every model and dataset that a schedule has read, of which its history and its jobs may tell.
schedule_sources = Table(
    "schedule_sources",
    metadata,
    Column("schedule_id", ForeignKey("schedules.id", ondelete="CASCADE"), primary_key=True),
    Column("entry_id", Integer, primary_key=True, autoincrement=False),  # No foreign key: it would wait for a push
)
