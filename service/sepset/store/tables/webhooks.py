from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Table, Text

from sepset.store.tables import metadata, partial_index

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("as_admin", Boolean, nullable=False),  # whether an admin's token made it
    Column("created", Double, nullable=False),
)

subscriptions = Table(
    "subscriptions",
    metadata,
    Column("webhook_id", ForeignKey("webhooks.id", ondelete="CASCADE"), primary_key=True),
    Column("type", Text, primary_key=True, index=True),
)

# A message is one event for one webhook.
outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("webhook_id", ForeignKey("webhooks.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("type", Text, nullable=False),
    Column("subject_kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("data", JSON, nullable=False),
    Column("created", Double, nullable=False, index=True),
    Column("tries", Integer, nullable=False),
    Column("due", Double),  # NULL once it is delivered or given up
    partial_index("outbox_pending", "webhook_id", "due", where="due IS NOT NULL"),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("message_id", ForeignKey("outbox.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("attempt", Integer, nullable=False),
    Column("time", Double, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("status", Integer),
    Column("error", Text),
    Column("next_try", Double),
)
