"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "attempts",
        sa.Column("game_id", _ID, autoincrement=False, nullable=False),
        sa.Column("discord_id", _ID, autoincrement=False, nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("user_id", _ID, autoincrement=False, nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("game_id", "discord_id", name=op.f("pk_attempts")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_words",
        sa.Column("channel_id", _ID, autoincrement=False, nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("list_name", sa.Text(), nullable=False),
        sa.Column("time", sa.Time(), nullable=False),
        sa.Column("weekdays", sa.JSON(), nullable=False),
        sa.Column("set_at", sa.Double(), nullable=False),
        sa.Column("served_at", sa.Double(), nullable=True),
        sa.Column("game_id", _ID, nullable=True),
        sa.PrimaryKeyConstraint("channel_id", name=op.f("pk_daily_words")),
    )
    op.create_table(
        "decks",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("strict", sa.Boolean(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("entries", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_decks")),
    )
    op.create_table(
        "erasures",
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("user_id", _ID, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "user_id", name=op.f("pk_erasures")),
    )
    op.create_table(
        "games",
        sa.Column("id", _ID, autoincrement=False, nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("channel_id", _ID, autoincrement=False, nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("parent_id", _ID, nullable=True),
        sa.Column("list_name", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("strict", sa.Boolean(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_games")),
    )
    op.create_index(
        op.f("ix_games_guild_id_channel_id_started_at"),
        "games",
        ["guild_id", "channel_id", "started_at"],
        unique=False,
    )
    op.create_index(op.f("ix_games_parent_id"), "games", ["parent_id"], unique=False)
    op.create_table(
        "guilds",
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("teacher_role_id", _ID, nullable=True),
        sa.Column("default_list", sa.Text(), nullable=True),
        sa.Column("channel_ids", sa.JSON(), nullable=False),
        sa.Column("time_zone", sa.Text(), nullable=False),
        sa.Column("speed_bonus", sa.Boolean(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("retention_days", sa.Integer(), nullable=True),
        sa.Column("removed_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("guild_id", name=op.f("pk_guilds")),
    )
    op.create_table(
        "heartbeats",
        sa.Column("shard_id", _ID, autoincrement=False, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("shard_id", name=op.f("pk_heartbeats")),
    )
    op.create_table(
        "members",
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("channel_id", _ID, autoincrement=False, nullable=False),
        sa.Column("user_id", _ID, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("teacher", sa.Boolean(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.Column("joined_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "channel_id", "user_id", name=op.f("pk_members")),
    )
    op.create_index(op.f("ix_members_user_id"), "members", ["user_id"], unique=False)
    op.create_table(
        "report_words",
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("id", _ID, autoincrement=False, nullable=False),
        sa.Column("words", sa.LargeBinary(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "id", name=op.f("pk_report_words")),
    )
    op.create_table(
        "results",
        sa.Column("game_id", _ID, autoincrement=False, nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("user_id", _ID, autoincrement=False, nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("channel_id", _ID, autoincrement=False, nullable=False),
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("solved", sa.Boolean(), nullable=False),
        sa.Column("answered", sa.Boolean(), nullable=False),
        sa.Column("wrong", sa.Integer(), nullable=False),
        sa.Column("hints", sa.Integer(), nullable=False),
        sa.Column("asked", sa.Boolean(), nullable=False),
        sa.Column("steps", sa.Integer(), nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("game_id", "round", "user_id", name=op.f("pk_results")),
    )
    op.create_index(
        op.f("ix_results_guild_id_channel_id_at"), "results", ["guild_id", "channel_id", "at"], unique=False
    )
    op.create_index(op.f("ix_results_user_id_guild_id"), "results", ["user_id", "guild_id"], unique=False)
    op.create_table(
        "rounds",
        sa.Column("game_id", _ID, autoincrement=False, nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("meaning", sa.Text(), nullable=True),
        sa.Column("sentence", sa.Text(), nullable=True),
        sa.Column("ending", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("game_id", "round", name=op.f("pk_rounds")),
    )
    op.create_table(
        "seasons",
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "number", name=op.f("pk_seasons")),
    )
    op.create_table(
        "totals",
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("period", sa.Text(), nullable=False),
        sa.Column("channel_id", _ID, autoincrement=False, nullable=False),
        sa.Column("user_id", _ID, autoincrement=False, nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.Column("solved", sa.Integer(), nullable=False),
        sa.Column("played", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "period", "channel_id", "user_id", name=op.f("pk_totals")),
    )
    op.create_table(
        "homework",
        sa.Column("id", _ID, autoincrement=False, nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("channel_id", _ID, autoincrement=False, nullable=False),
        sa.Column("list_name", sa.Text(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("deck_id", sa.Text(), nullable=True),
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("remind_at", sa.Double(), nullable=True),
        sa.Column("message_id", _ID, nullable=True),
        sa.ForeignKeyConstraint(["deck_id"], ["decks.id"], name=op.f("fk_homework_deck_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_homework")),
    )
    op.create_index(
        op.f("ix_homework_guild_id_channel_id"), "homework", ["guild_id", "channel_id"], unique=False
    )
    op.create_table(
        "matches",
        sa.Column("id", _ID, autoincrement=False, nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("list_name", sa.Text(), nullable=False),
        sa.Column("deck_id", sa.Text(), nullable=True),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.Integer(), nullable=False),
        sa.Column("speed_bonus", sa.Boolean(), nullable=False),
        sa.Column("seed", _ID, autoincrement=False, nullable=False),
        sa.Column("due", sa.Double(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("standings", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(["deck_id"], ["decks.id"], name=op.f("fk_matches_deck_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_matches")),
    )
    op.create_table(
        "running_games",
        sa.Column("game_id", _ID, autoincrement=False, nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("deck_id", sa.Text(), nullable=False),
        sa.Column("state", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["deck_id"], ["decks.id"], name=op.f("fk_running_games_deck_id")),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_running_games")),
    )
    op.create_table(
        "word_lists",
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("deck_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["deck_id"], ["decks.id"], name=op.f("fk_word_lists_deck_id")),
        sa.PrimaryKeyConstraint("guild_id", "key", name=op.f("pk_word_lists")),
    )
    op.create_index(op.f("ix_word_lists_deck_id"), "word_lists", ["deck_id"], unique=False)
    op.create_table(
        "match_classes",
        sa.Column("match_id", _ID, nullable=False),
        sa.Column("channel_id", _ID, autoincrement=False, nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("game_id", _ID, nullable=True),
        sa.Column("told", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name=op.f("fk_match_classes_match_id")),
        sa.PrimaryKeyConstraint("match_id", "channel_id", name=op.f("pk_match_classes")),
    )
    op.create_table(
        "match_players",
        sa.Column("match_id", _ID, nullable=False),
        sa.Column("user_id", _ID, autoincrement=False, nullable=False),
        sa.Column("guild_id", _ID, autoincrement=False, nullable=False),
        sa.Column("channel_id", _ID, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name=op.f("fk_match_players_match_id")),
        sa.PrimaryKeyConstraint("match_id", "user_id", name=op.f("pk_match_players")),
    )
