"""A server's settings, lists and people."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from bot.storage.tables._base import Id, flag_column, id_column, metadata

guilds = Table(
    "guilds",
    metadata,
    id_column("guild_id", key=True),
    Column("teacher_role_id", Id),
    Column("default_list", Text),
    Column("channel_ids", JSON, nullable=False),
    Column("time_zone", Text, nullable=False),
    Column("speed_bonus", Boolean, nullable=False),
    Column("season", Integer, nullable=False),
    Column("retention_days", Integer),
    Column("removed_at", Double),
    flag_column("only_teachers_host"),
    Column("language", Text),
)

# Immutable and named by a hash of its content, so that editing a list never changes a running game.
decks = Table(
    "decks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("language", Text, nullable=False),
    Column("strict", Boolean, nullable=False),
    Column("kind", Text, nullable=False),
    Column("size", Integer, nullable=False),  # any entries past this many are never dealt
    Column("entries", LargeBinary, nullable=False),
    flag_column("as_written"),
    flag_column("is_reversed"),
)

word_lists = Table(
    "word_lists",
    metadata,
    id_column("guild_id", key=True),
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("deck_id", ForeignKey("decks.id"), nullable=False, index=True),
    flag_column("is_closed"),  # to students
    Column("is_language_chosen", Boolean),  # by a teacher, and not guessed; empty where that is not known
)

# Who has joined, played in or been added to which channel. Practice belongs to no class, and is filed under
# channel 0. For who is in a class, ask `bot.storage.roster`.
members = Table(
    "members",
    metadata,
    id_column("guild_id", key=True),
    id_column("channel_id", key=True),
    id_column("user_id", key=True),
    Column("name", Text, nullable=False),
    Column("teacher", Boolean, nullable=False),
    Column("seen_at", Double, nullable=False),
    # Updates never set this column, so it keeps the first `seen_at`.
    Column("joined_at", Double, nullable=False, default=lambda row: row.get_current_parameters()["seen_at"]),
    Column("removed_at", Double),  # set and cleared only by a teacher
    Index(None, "user_id"),
)
