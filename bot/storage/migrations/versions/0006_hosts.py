"""The setting that keeps starting games to teachers."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "guilds", sa.Column("only_teachers_host", sa.Boolean(), nullable=False, server_default=sa.false())
    )
