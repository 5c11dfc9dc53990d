"""Students whom a teacher has taken off a class's roster."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("members", sa.Column("removed_at", sa.Double()))
