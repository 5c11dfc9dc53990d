"""Units, reversed games, cells played as written, readings and answers that a teacher kept."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def upgrade() -> None:
    for table in ("decks", "games"):
        op.add_column(table, _flag("as_written"))
        op.add_column(table, _flag("is_reversed"))
    op.add_column("games", sa.Column("units", sa.Text()))
    op.add_column("rounds", sa.Column("reading", sa.Text()))
    op.add_column("rounds", sa.Column("also", sa.JSON(none_as_null=True)))
    op.add_column("daily_words", sa.Column("units", sa.Text()))
    op.add_column("daily_words", _flag("is_reversed"))
    op.add_column("homework", sa.Column("part", sa.Text()))
    op.add_column("matches", sa.Column("part", sa.Text()))
    op.create_index("ix_running_games_guild_id", "running_games", ["guild_id"])
