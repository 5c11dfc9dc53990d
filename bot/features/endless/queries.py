"""Read a player's running total in one game."""

from sqlalchemy import Connection, select

from bot.storage.tables import totals


def total_of(
    connection: Connection, guild_id: int, period: str, channel_id: int, user_id: int
) -> tuple[int, int]:
    """Read a player's points and words solved."""
    query = select(totals.c.points, totals.c.solved).where(
        totals.c.guild_id == guild_id,
        totals.c.period == period,
        totals.c.channel_id == channel_id,
        totals.c.user_id == user_id,
    )
    points, solved = connection.execute(query).first() or (0, 0)
    return points, solved
