"""Access lists, groups, people's tokens, named and shared schedules, verdicts and webhooks."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _add_access()
    _add_sign_ins()
    _extend_schedules()
    _add_verdicts()
    _add_webhooks()


def _add_access() -> None:
    op.add_column("entries", sa.Column("creator", sa.Text))
    op.add_column("entries", sa.Column("restricted", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute(
        "UPDATE entries SET creator = (SELECT author FROM versions WHERE entry_id = entries.id ORDER BY number LIMIT 1)"
    )
    op.create_table(
        "entry_grants",
        sa.Column("entry_id", sa.Integer, sa.ForeignKey("entries.id"), primary_key=True, autoincrement=False),
        sa.Column("principal", sa.Text, primary_key=True),
        sa.Column("may_change", sa.Boolean, primary_key=True),
    )
    op.add_column("jobs", sa.Column("as_admin", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table("groups", sa.Column("name", sa.Text, primary_key=True))
    op.create_table(
        "members",
        _child_of("groups.name", "group_name", primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("claimed", sa.Boolean, primary_key=True),
    )
    op.create_index("members_name_index", "members", ["name"])


def _add_sign_ins() -> None:
    op.add_column("tokens", sa.Column("subject", sa.Text))
    op.add_column("tokens", sa.Column("parent_id", sa.Text))
    _partial_index("tokens_of_people", "tokens", ["name"], "subject IS NOT NULL AND revoked IS NULL", unique=True)


def _extend_schedules() -> None:
    op.add_column("schedules", sa.Column("name", sa.Text))
    op.add_column("schedules", sa.Column("as_admin", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute(
        "UPDATE schedules SET as_admin = true "
        "WHERE owner = 'admin' OR owner IN (SELECT name FROM tokens WHERE role = 'admin' AND revoked IS NULL)"
    )
    op.create_index("schedules_by_name", "schedules", ["name", "owner"], unique=True)
    op.create_table(
        "schedule_grants",
        _child_of("schedules.id", "schedule_id", primary_key=True),
        sa.Column("principal", sa.Text, primary_key=True),
        sa.Column("may_change", sa.Boolean, primary_key=True),
    )
    op.create_table(
        "schedule_sources",
        _child_of("schedules.id", "schedule_id", primary_key=True),
        sa.Column("entry_id", sa.Integer, primary_key=True, autoincrement=False),
    )


def _add_verdicts() -> None:
    for table in ("jobs", "schedule_runs"):
        op.add_column(table, sa.Column("sketch", sa.LargeBinary))
    for count in ("passed", "not_passed"):
        op.add_column("job_totals", sa.Column(count, sa.BigInteger, nullable=False, server_default="0"))
    op.execute("UPDATE schedule_runs SET passed = false WHERE state = 'failed'")


def _add_webhooks() -> None:
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("owner", "url", "format", "description", "secret")),
        sa.Column("as_admin", sa.Boolean, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
    )
    op.create_index("webhooks_owner_index", "webhooks", ["owner"])
    op.create_table(
        "subscriptions",
        _child_of("webhooks.id", "webhook_id", primary_key=True),
        sa.Column("type", sa.Text, primary_key=True),
    )
    op.create_index("subscriptions_type_index", "subscriptions", ["type"])
    op.create_table(
        "outbox",
        sa.Column("id", sa.Text, primary_key=True),
        _child_of("webhooks.id", "webhook_id", nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("type", "subject_kind", "subject")),
        sa.Column("data", sa.JSON, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("due", sa.Double),
    )
    op.create_index("outbox_webhook_id_index", "outbox", ["webhook_id"])
    op.create_index("outbox_created_index", "outbox", ["created"])
    _partial_index("outbox_pending", "outbox", ["webhook_id", "due"], "due IS NOT NULL")
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Integer, primary_key=True),
        _child_of("outbox.id", "message_id", nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("status", sa.Integer),
        sa.Column("error", sa.Text),
        sa.Column("next_try", sa.Double),
    )
    op.create_index("deliveries_message_id_index", "deliveries", ["message_id"])


def _child_of(parent: str, name: str, **options: Any) -> sa.Column[str]:
    return sa.Column(name, sa.Text, sa.ForeignKey(parent, ondelete="CASCADE"), **options)


def _partial_index(name: str, table: str, columns: list[str], where: str, unique: bool = False) -> None:
    op.create_index(name, table, columns, unique=unique, sqlite_where=sa.text(where), postgresql_where=sa.text(where))
