"""Whether a teacher chose a list's language. For the lists that are there, that is not known."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("word_lists", sa.Column("is_language_chosen", sa.Boolean()))
