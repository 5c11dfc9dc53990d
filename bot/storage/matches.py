"""Store matches, their classes and their rosters."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, select

from bot.storage.tables.matches import matches
from bot.storage.tables.servers import members

OPEN = ("lobby", "running")


def open_matches(connection: Connection, guild_ids: Collection[int] | None = None) -> Sequence[Any]:
    query = select(matches).where(matches.c.status.in_(OPEN))
    if guild_ids is not None:
        query = query.where(matches.c.guild_id.in_(guild_ids))
    return connection.execute(query).all()


def guilds_of(connection: Connection, user_id: int) -> Sequence[int]:
    return connection.scalars(select(members.c.guild_id).where(members.c.user_id == user_id).distinct()).all()
