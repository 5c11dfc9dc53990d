"""The message that is each class's lobby."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("match_classes", sa.Column("lobby_id", sa.BigInteger().with_variant(sa.Integer, "sqlite")))
