"""Repair the totals of a database whose upgrade to 0004 took students' own games for counted ones."""

from alembic import op

from bot.storage.migrations.counted_games import reconcile

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    reconcile(op.get_bind())
