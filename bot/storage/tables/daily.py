"""When each channel gets its word of the day. Every day's word is a game with the source "daily"."""

from sqlalchemy import JSON, Column, Double, Table, Text, Time

from bot.storage.tables._base import Id, flag_column, id_column, metadata

daily_words = Table(
    "daily_words",
    metadata,
    id_column("channel_id", key=True),
    id_column("guild_id"),
    Column("list_name", Text, nullable=False),
    Column("time", Time, nullable=False),  # in the server's time zone
    Column("weekdays", JSON, nullable=False),  # Monday is 0
    Column("set_at", Double, nullable=False),
    Column("served_at", Double),  # when a day was last handled, even if no word was posted
    Column("game_id", Id),
    Column("units", Text),  # as asked for, and looked up anew each day
    flag_column("is_reversed"),
    Column("mode", Text),  # none for the one that suits the list
)
