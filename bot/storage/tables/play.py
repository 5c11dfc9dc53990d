"""Games, and what happened in them."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from bot.storage.tables._base import Id, flag_column, id_column, metadata

# Stands in for the list's name, or the mode's, when a game has several.
MIXED = "(mixed)"
# Stands in for a missed word of homework that closed before misses were stored, if nobody had reached it.
WORD_NOT_KEPT = "(word not kept)"
# Stands in for the ending of a word that has had a move, and has not ended.
STILL_OPEN = "open"

games = Table(
    "games",
    metadata,
    id_column("id", key=True),
    id_column("guild_id"),
    id_column("channel_id"),
    Column("source", Text, nullable=False),  # game, match, practice, homework, daily or endless
    Column("parent_id", Id, index=True),  # the match or homework
    Column("list_name", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("strict", Boolean, nullable=False),
    Column("mode", Text, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("ended_at", Double),
    flag_column("as_written"),
    flag_column("is_reversed"),
    Column("units", Text),  # as asked for
    # The list that its words or, if MIXED, its new words came from. None for a file.
    Column("source_list", Text),
    flag_column("by_student"),  # so it is in no class's figures
    # When the piece of work that it is part of opened. With none, each word counts when it is played.
    Column("opened_at", Double),
    Column("season", Integer),
    flag_column("withheld"),  # its results reach only teachers, until they are released
    Index(None, "guild_id", "channel_id", "started_at"),
)

# A row is deleted 16 minutes after its game ends, or at once if the game was private.
running_games = Table(
    "running_games",
    metadata,
    id_column("game_id", key=True),
    id_column("guild_id"),
    Column("deck_id", ForeignKey("decks.id"), nullable=False, index=True),
    Column("state", LargeBinary, nullable=False),
    Index(None, "guild_id"),
)

# The columns of a `DeckOptions`.
GAME_OPTIONS = (games.c.language, games.c.strict, games.c.as_written, games.c.is_reversed)

# Written at the first move on a word, and when it ends.
rounds = Table(
    "rounds",
    metadata,
    id_column("game_id", key=True),
    Column("round", Integer, primary_key=True),
    id_column("guild_id"),
    Column("word", Text, nullable=False),
    Column("meaning", Text),
    Column("sentence", Text),
    Column("ending", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("reading", Text),
    Column("also", JSON(none_as_null=True)),
    flag_column("dealt_to_all"),  # so a player who joins later has missed it
)

attempts = Table(
    "attempts",
    metadata,
    id_column("game_id", key=True),
    id_column("discord_id", key=True),
    id_column("guild_id"),
    id_column("user_id"),
    Column("round", Integer, nullable=False),
    Column("text", Text),  # a guess, or a swap's indexes
    Column("outcome", Text, nullable=False),  # an engine Outcome, or "accepted"
    Column("at", Double, nullable=False),
    sqlite_with_rowid=False,
)

# The record: a row for each word that a player was dealt or made a move on.
results = Table(
    "results",
    metadata,
    id_column("game_id", key=True),
    Column("round", Integer, primary_key=True),
    id_column("user_id", key=True),
    id_column("guild_id"),
    id_column("channel_id"),
    Column("word", Text, nullable=False),
    Column("solved", Boolean, nullable=False),
    Column("answered", Boolean, nullable=False),
    Column("wrong", Integer, nullable=False),
    Column("hints", Integer, nullable=False),
    Column("asked", Boolean, nullable=False),
    Column("steps", Integer, nullable=False),
    Column("points", Integer, nullable=False),
    Column("at", Double, nullable=False),  # the player's last move on the word or, with none, its end
    Column("mark", Text),  # an engine Mark; none if the word is still open, or was not dealt to them
    flag_column("moved"),
    Column("ranked", Text, nullable=False, server_default="never"),  # as in the engine's Rules
    Column("earned", Integer, nullable=False, server_default="0"),  # the points that count in `totals`
    Column("season", Integer, nullable=False, server_default="1"),
    Index(None, "user_id", "guild_id", "at"),
    Index(None, "guild_id", "channel_id", "at"),
)

# Running sums of the results that are ranked and not withheld, so that a leaderboard never reads history.
totals = Table(
    "totals",
    metadata,
    id_column("guild_id", key=True),
    Column("period", Text, primary_key=True),  # "all", "season:3", "week:2027-02" or an endless "game:17"
    id_column("channel_id", key=True),
    id_column("user_id", key=True),
    Column("points", Integer, nullable=False),
    Column("solved", Integer, nullable=False),
    Column("played", Integer, nullable=False),
    Column("silent", Integer, nullable=False, server_default="0"),  # of `played`, those with no move
    # The part of `points` and of `played` that is from students' games, which no class is compared by.
    Column("unofficial_points", Integer, nullable=False, server_default="0"),
    Column("unofficial_played", Integer, nullable=False, server_default="0"),
)

# When each shard was last known to be up, so that downtime is not counted against players.
heartbeats = Table(
    "heartbeats",
    metadata,
    id_column("shard_id", key=True),
    Column("at", Double, nullable=False),
)
