"""The mode that a channel's word of the day is played in."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("daily_words", sa.Column("mode", sa.Text()))
