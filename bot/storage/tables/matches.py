"""Matches between class channels."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Table, Text

from bot.storage.tables._base import Id, flag_column, id_column, metadata

OPEN = ("lobby", "running")

matches = Table(
    "matches",
    metadata,
    id_column("id", key=True),
    id_column("guild_id"),
    Column("key", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("list_name", Text, nullable=False),
    Column("deck_id", ForeignKey("decks.id"), index=True),  # cleared when the match closes
    Column("mode", Text, nullable=False),
    Column("rounds", Integer, nullable=False),
    Column("seconds", Integer, nullable=False),
    Column("speed_bonus", Boolean, nullable=False),
    id_column("seed"),
    Column("due", Double),
    Column("status", Text, nullable=False),  # lobby, running, settled or cancelled
    Column("created_at", Double, nullable=False),
    Column("standings", JSON(none_as_null=True)),  # fixed when the match is settled
    Column("part", Text),  # which units and which way round, for its title
    flag_column("closes_list"),  # to students, while the match is open
    Column("season", Integer, nullable=False, server_default="1"),  # when it was made
)

match_classes = Table(
    "match_classes",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    id_column("channel_id", key=True),
    id_column("guild_id"),
    Column("name", Text, nullable=False),
    Column("game_id", Id),
    Column("told", Boolean, nullable=False),  # whether this class has been sent the match's result
    Column("lobby_id", Id),  # the message, once it has been posted
)

match_players = Table(
    "match_players",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    id_column("user_id", key=True),
    id_column("guild_id"),
    id_column("channel_id"),
    Column("name", Text, nullable=False),
    flag_column("is_new_to_class"),  # joining this match is what put them on the class's own roster
)
