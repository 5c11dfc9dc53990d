"""Each class's lobby message, whether a lobby is all that put a student in a class, and who set a list's language.

For the lists that are there, it is not known whether a teacher chose the language.
"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("match_classes", sa.Column("lobby_id", sa.BigInteger().with_variant(sa.Integer, "sqlite")))
    op.add_column(
        "match_players", sa.Column("is_new_to_class", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("word_lists", sa.Column("is_language_chosen", sa.Boolean()))
