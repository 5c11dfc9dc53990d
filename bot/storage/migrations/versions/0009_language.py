"""The language that a server has named."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("guilds", sa.Column("language", sa.Text()))
