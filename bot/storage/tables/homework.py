"""Homework. Its games have the source "homework", and its id as their `parent_id`."""

from sqlalchemy import Column, Double, ForeignKey, Index, Integer, Table, Text

from bot.storage.tables._base import Id, id_column, metadata

OPEN, CLOSED, CANCELLED = "open", "closed", "cancelled"

homework = Table(
    "homework",
    metadata,
    id_column("id", key=True),
    id_column("guild_id"),
    id_column("channel_id"),
    Column("list_name", Text, nullable=False),
    Column("words", Integer, nullable=False),
    Column("mode", Text, nullable=False),
    # The assigned words come first in it. It is cleared at closing.
    Column("deck_id", ForeignKey("decks.id"), index=True),
    Column("due", Double, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("status", Text, nullable=False, default=OPEN),
    Column("remind_at", Double),  # cleared when the reminder goes out
    Column("message_id", Id),
    Column("part", Text),  # which units and which way round, for its title
    Column("season", Integer, nullable=False, server_default="1"),  # when it was set
    Index(None, "guild_id", "channel_id"),
)
