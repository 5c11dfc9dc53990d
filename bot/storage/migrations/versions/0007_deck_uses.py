"""Indexes that tell whether a deck is still in use, which is now asked whenever a game ends."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for table in ("running_games", "homework", "matches"):
        op.create_index(f"ix_{table}_deck_id", table, ["deck_id"])
