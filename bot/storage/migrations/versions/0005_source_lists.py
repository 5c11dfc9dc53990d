"""The saved list that each game's words came from, so that practice can follow its edits."""

import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("games", sa.Column("source_list", sa.Text()))
    connection = op.get_bind()
    saved = {tuple(row) for row in connection.execute(sa.text("SELECT guild_id, key FROM word_lists"))}
    played = connection.execute(sa.text("SELECT DISTINCT guild_id, list_name FROM games")).all()
    # Any other game may have been on a file, so its words stay as they were played.
    for guild_id, name in played:
        key = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
        if (guild_id, key) in saved:
            connection.execute(
                sa.text("UPDATE games SET source_list = :name WHERE guild_id = :guild AND list_name = :name"),
                {"guild": guild_id, "name": name},
            )
