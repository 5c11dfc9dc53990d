"""What a report's filters can name, and the words that its button saves."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, select

from bot.features.reports.history import CLASS_GAMES
from bot.storage.statements import upsert
from bot.storage.tables.homework import homework
from bot.storage.tables.matches import matches
from bot.storage.tables.play import MIXED, attempts, games
from bot.storage.tables.reports import report_words

Recent = Callable[[Connection, int], Sequence[Any]]

_RECENT = 500


def recent_games(connection: Connection, guild_id: int, channel_id: int | None = None) -> Sequence[Any]:
    query = select(
        games.c.id,
        games.c.list_name.label("name"),
        games.c.started_at.label("at"),
        games.c.channel_id,
        games.c.parent_id.label("match_id"),
    ).where(games.c.guild_id == guild_id, games.c.source.in_(CLASS_GAMES))
    if channel_id is not None:
        query = query.where(games.c.channel_id == channel_id)
    # Ids are random, so of games that began at the same time, the one played last comes first.
    last_move = select(func.max(attempts.c.discord_id)).where(attempts.c.game_id == games.c.id)
    newest = games.c.started_at, games.c.ended_at.is_(None), last_move.scalar_subquery()
    query = query.order_by(*(each.desc().nulls_last() for each in newest))
    return connection.execute(query.limit(_RECENT)).all()


def recent_matches(connection: Connection, guild_id: int) -> Sequence[Any]:
    query = select(matches.c.id, matches.c.name, matches.c.created_at.label("at"))
    query = query.where(matches.c.guild_id == guild_id)
    return connection.execute(query.order_by(matches.c.created_at.desc()).limit(_RECENT)).all()


def recent_homework(connection: Connection, guild_id: int) -> Sequence[Any]:
    query = select(
        homework.c.id, homework.c.list_name.label("name"), homework.c.due.label("at"), homework.c.channel_id
    ).where(homework.c.guild_id == guild_id)
    return connection.execute(query.order_by(homework.c.created_at.desc()).limit(_RECENT)).all()


def played_lists(connection: Connection, guild_id: int) -> list[str]:
    """Also those that have been deleted since, or were a file for one game."""
    query = select(games.c.list_name).where(games.c.guild_id == guild_id, games.c.list_name != MIXED)
    return sorted(connection.scalars(query.distinct()))


def keep_words(
    connection: Connection, guild_id: int, words_id: int, words: bytes, now: float, drop_before: float
) -> None:
    connection.execute(delete(report_words).where(report_words.c.at < drop_before))
    upsert(connection, report_words, [{"guild_id": guild_id, "id": words_id, "words": words, "at": now}])


def kept_words(connection: Connection, guild_id: int, words_id: int) -> bytes | None:
    found: bytes | None = connection.scalar(
        select(report_words.c.words).where(report_words.c.guild_id == guild_id, report_words.c.id == words_id)
    )
    return found
