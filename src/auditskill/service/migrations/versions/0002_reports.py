"""The reports that the pages made, so that each has an address. They hold no excerpts."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "reports",
        sa.Column("certificate_id", sa.Text, primary_key=True),
        sa.Column("tested_at", sa.Text, nullable=False, index=True),
        sa.Column("body", sa.Text, nullable=False),
    )
