"""Jobs, their parts, quotas and schedules."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("blobs", sa.Column("name", sa.Text))
    op.drop_index("blobs_holder_index", "blobs")
    op.create_index("blobs_holder_name_index", "blobs", ["holder", "name"])
    op.create_table(
        "installation",
        sa.Column("only", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("id", sa.Text, nullable=False),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("analysis", sa.Text, nullable=False),
        sa.Column("model", sa.Text),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("error", sa.JSON),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("started", sa.Double),
        sa.Column("finished", sa.Double),
        sa.Column("deadline", sa.Double),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("estimate", sa.Double),
        sa.Column("spent", sa.Double, nullable=False),
        sa.Column("lane", sa.Integer, nullable=False),
        sa.Column("parts", sa.Integer, nullable=False),
        sa.Column("parts_ended", sa.Integer, nullable=False),
        sa.Column("parts_failed", sa.Integer, nullable=False),
        sa.Column("claims", sa.Integer, nullable=False),
        sa.Column("engine", sa.Text, nullable=False),
        sa.Column("memory_limit", sa.BigInteger, nullable=False),
        sa.Column("seconds_limit", sa.Double, nullable=False),
        sa.Column("stored_bytes", sa.BigInteger, nullable=False),
        sa.Column("idempotency_key", sa.Text),
        sa.Column("fingerprint", sa.Text),
        sa.Column("batch_id", sa.Text),
        sa.Column("position", sa.Integer),
        sa.Column("schedule_id", sa.Text),
        sa.Column("digest", sa.Text),
        sa.Column("passed", sa.Boolean),
    )
    op.create_index("jobs_by_analysis", "jobs", ["analysis", "id"], **_where("batch_id IS NULL"))
    op.create_index("jobs_by_batch", "jobs", ["batch_id", "position"], **_where("batch_id IS NOT NULL"))
    op.create_index("jobs_by_deadline", "jobs", ["deadline"], **_where("deadline IS NOT NULL AND finished IS NULL"))
    op.create_index("jobs_by_end", "jobs", ["finished"], **_where("batch_id IS NULL AND finished IS NOT NULL"))
    op.create_index(
        "jobs_by_key", "jobs", ["owner", "idempotency_key"], unique=True, **_where("idempotency_key IS NOT NULL")
    )
    op.create_index("jobs_by_owner", "jobs", ["owner", "id"], **_where("batch_id IS NULL"))
    op.create_index("jobs_by_owner_and_analysis", "jobs", ["owner", "analysis", "id"], **_where("batch_id IS NULL"))
    op.create_index("jobs_by_owner_and_state", "jobs", ["owner", "state", "id"], **_where("batch_id IS NULL"))
    op.create_index("jobs_by_state", "jobs", ["state", "id"], **_where("batch_id IS NULL"))
    op.create_table(
        "parts",
        sa.Column("job_id", sa.Text, sa.ForeignKey("jobs.id"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("lane", sa.Integer, nullable=False),
        sa.Column("queued", sa.Double, nullable=False),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("crashes", sa.Integer, nullable=False),
        sa.Column("claim", sa.Integer),
        sa.Column("worker", sa.Text),
        sa.Column("lease", sa.Double),
    )
    op.create_index("parts_claimed", "parts", ["worker"], **_where("claim IS NOT NULL"))
    op.create_index("parts_waiting", "parts", ["owner", "lane", "job_id"], **_where("claim IS NULL"))
    op.create_table(
        "owners",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("open_jobs", sa.Integer, nullable=False),
        sa.Column("stored_bytes", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "lanes",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("lane", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("used", sa.Double, nullable=False),
        sa.Column("used_at", sa.Double, nullable=False),
    )
    op.create_table(
        "job_totals",
        sa.Column("analysis", sa.Text, primary_key=True),
        sa.Column("state", sa.Text, primary_key=True),
        sa.Column("bucket", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("jobs", sa.BigInteger, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
    )
    op.create_table(
        "schedules",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("description", sa.Text, nullable=False),
        sa.Column("cron", sa.Text, nullable=False),
        sa.Column("time_zone", sa.Text, nullable=False),
        sa.Column("work", sa.LargeBinary, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("next_run", sa.Double),
        sa.Column("paused_because", sa.Text),
    )
    op.create_index("schedules_next_run_index", "schedules", ["next_run"])
    op.create_index("schedules_owner_index", "schedules", ["owner"])
    op.create_table(
        "schedule_runs",
        sa.Column("schedule_id", sa.Text, sa.ForeignKey("schedules.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("due", sa.Double, primary_key=True),
        sa.Column("trigger", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("job_id", sa.Text),
        sa.Column("model", sa.Text),
        sa.Column("error", sa.JSON),
        sa.Column("digest", sa.Text),
        sa.Column("passed", sa.Boolean),
    )


def _where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}
