"""The purged versions that jobs still need."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "retained_versions",
        sa.Column("job_id", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("collection", sa.Text, primary_key=True),
        sa.Column("reference", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("blob_id", sa.Text, sa.ForeignKey("blobs.id"), nullable=False),
    )
    op.create_index("retained_versions_blob_id_index", "retained_versions", ["blob_id"])
