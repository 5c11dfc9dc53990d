"""Read the running totals, and store seasons. Nothing here reads the history of play."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select

from bot.storage.tables.play import totals
from bot.storage.tables.seasons import seasons
from bot.storage.tables.servers import members


def totals_in(connection: Connection, guild_id: int, period: str, channel_id: int | None) -> Sequence[Any]:
    query = select(totals).where(totals.c.guild_id == guild_id, totals.c.period == period)
    if channel_id is not None:
        query = query.where(totals.c.channel_id == channel_id)
    return connection.execute(query).all()


def people(connection: Connection, guild_id: int) -> dict[int, Any]:
    """Each person's name, and whether they teach, as last seen in any channel."""
    query = select(members.c.user_id, members.c.name, members.c.teacher).where(members.c.guild_id == guild_id)
    rows = connection.execute(query.order_by(members.c.seen_at, members.c.teacher))
    return {row.user_id: row for row in rows}


def removed(connection: Connection, guild_id: int) -> set[tuple[int, int]]:
    """The channel and the student, for each who was taken off a roster."""
    query = select(members.c.channel_id, members.c.user_id)
    query = query.where(members.c.guild_id == guild_id, members.c.removed_at.is_not(None))
    return {(channel_id, user_id) for channel_id, user_id in connection.execute(query)}


def season_names(connection: Connection, guild_id: int) -> dict[int, str]:
    rows = connection.execute(select(seasons).where(seasons.c.guild_id == guild_id))
    return {row.number: row.name for row in rows}


def add_season(connection: Connection, guild_id: int, number: int, name: str, now: float) -> None:
    connection.execute(seasons.insert().values(guild_id=guild_id, number=number, name=name, started_at=now))
