"""Read the running totals, and store seasons. Nothing here reads the history of play."""

from msgspec import Struct
from sqlalchemy import Connection, select

from bot.storage.statements import columns_for
from bot.storage.tables import match_classes, matches, members, seasons, totals


class Total(Struct, frozen=True, gc=False):
    """One person's sums in one channel and period."""

    channel_id: int
    user_id: int
    points: int
    solved: int
    played: int
    silent: int
    unofficial_points: int
    unofficial_played: int


def totals_in(connection: Connection, guild_id: int, period: str, channel_id: int | None) -> list[Total]:
    """Read a period's totals, but for those that a correction or a called-off match has emptied."""
    query = select(*columns_for(Total, totals)).where(
        totals.c.guild_id == guild_id, totals.c.period == period, totals.c.points + totals.c.played > 0
    )
    if channel_id is not None:
        query = query.where(totals.c.channel_id == channel_id)
    return [Total(*row) for row in connection.execute(query)]


def names_in_matches(connection: Connection, guild_id: int) -> dict[int, str]:
    """Read the name under which each class last entered a match."""
    query = select(match_classes.c.channel_id, match_classes.c.name).join(matches)
    query = query.where(matches.c.guild_id == guild_id).order_by(matches.c.created_at)
    return dict(connection.execute(query).all())


def removed(connection: Connection, guild_id: int) -> set[tuple[int, int]]:
    """Read the channel and the student, for each who was taken off a roster."""
    query = select(members.c.channel_id, members.c.user_id)
    query = query.where(members.c.guild_id == guild_id, members.c.removed_at.is_not(None))
    return {(channel_id, user_id) for channel_id, user_id in connection.execute(query)}


def season_names(connection: Connection, guild_id: int) -> dict[int, str]:
    rows = connection.execute(select(seasons).where(seasons.c.guild_id == guild_id))
    return {row.number: row.name for row in rows}


def add_season(connection: Connection, guild_id: int, number: int, name: str, now: float) -> None:
    connection.execute(seasons.insert().values(guild_id=guild_id, number=number, name=name, started_at=now))
