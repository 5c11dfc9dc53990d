"""Store each channel's daily word."""

from collections.abc import Sequence
from typing import Any, Protocol

from msgspec import Struct
from sqlalchemy import Connection, Text, cast, select, update

from bot.storage.results import DEALT, IS_UNFINISHED, SOLVED
from bot.storage.roster import teaches
from bot.storage.statements import Row, StoredRow, from_row, upsert
from bot.storage.tables import daily_words, games, results, rounds

# The time is read as text, so that a damaged one fails the reading of its own row only.
_SCHEDULES = select(
    *(cast(each, Text).label("time") if each.name == "time" else each for each in daily_words.c)
)


class StoredSchedule(StoredRow, Protocol):
    """A channel's schedule as the database gave it."""

    @property
    def channel_id(self) -> int: ...


class Outcome(Struct, frozen=True):
    """How a daily word went."""

    word: str
    meaning: str | None
    ending: str
    solved: int
    tried: int


def put(connection: Connection, row: Row) -> None:
    upsert(connection, daily_words, [row])


def get(connection: Connection, channel_id: int) -> StoredSchedule | None:
    return connection.execute(_SCHEDULES.where(daily_words.c.channel_id == channel_id)).first()


def schedules(connection: Connection, guild_id: int | None = None) -> Sequence[StoredSchedule]:
    query = _SCHEDULES
    if guild_id is not None:
        query = query.where(daily_words.c.guild_id == guild_id)
    return connection.execute(query).all()


def change(connection: Connection, /, channel_id: int, **fields: Any) -> None:
    connection.execute(update(daily_words).where(daily_words.c.channel_id == channel_id).values(**fields))


def drop(connection: Connection, channel_id: int) -> None:
    connection.execute(daily_words.delete().where(daily_words.c.channel_id == channel_id))


def words_used(connection: Connection, guild_id: int, channel_id: int) -> Sequence[str]:
    """List a channel's daily words, oldest first. One that was cut off is not used up."""
    query = (
        select(rounds.c.word)
        .join_from(games, rounds, rounds.c.game_id == games.c.id)
        .where(games.c.guild_id == guild_id, games.c.channel_id == channel_id, games.c.source == "daily")
        .where(~IS_UNFINISHED)
    )
    return connection.scalars(query.order_by(games.c.started_at)).all()


def outcome(connection: Connection, game_id: int) -> Outcome | None:
    """Read a closed daily word, with how many students solved it and how many tried."""
    theirs = results.c.game_id == game_id, results.c.round == rounds.c.round, ~teaches(results)
    solved, tried = select(SOLVED).where(*theirs), select(DEALT).where(*theirs)
    counts = solved.scalar_subquery().label("solved"), tried.scalar_subquery().label("tried")
    query = select(rounds, *counts).where(rounds.c.game_id == game_id)
    row = connection.execute(query.order_by(rounds.c.round.desc())).first()
    return from_row(Outcome, row) if row else None
