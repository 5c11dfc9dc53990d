"""A server's leaderboard seasons, such as school terms."""

from sqlalchemy import Column, Double, Integer, Table, Text

from bot.storage.tables._base import id_column, metadata

# The first season has no row: nobody starts or names it.
seasons = Table(
    "seasons",
    metadata,
    id_column("guild_id", key=True),
    Column("number", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("started_at", Double, nullable=False),
)
