"""Whether a match's lobby is all that put a student in a class."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column(
        "match_players", sa.Column("is_new_to_class", sa.Boolean(), nullable=False, server_default=sa.false())
    )
