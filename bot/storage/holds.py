"""Find the running games that may hold a student up."""

from collections.abc import Collection

from msgspec import Struct
from sqlalchemy import Connection, and_, func, or_, select

from bot.storage.roster import teaches
from bot.storage.statements import from_row
from bot.storage.tables.play import games, running_games
from bot.storage.tables.servers import members


class ClassGame(Struct, frozen=True):
    """A running game in a channel that knows the student."""

    game_id: int
    deck_id: str
    state: bytes
    is_own_class: bool  # they are on its roster, or are in its channel just now


def class_games(
    connection: Connection, user_id: int, guild_id: int, channel_id: int, sources: Collection[str]
) -> list[ClassGame]:
    """Find the running games of these sources in a student's classes, and in the channel where they are."""
    their_row = and_(
        members.c.guild_id == games.c.guild_id,
        members.c.channel_id == games.c.channel_id,
        members.c.user_id == user_id,
    )
    their_servers = select(members.c.guild_id).where(members.c.user_id == user_id)
    is_here = games.c.channel_id == channel_id
    is_known = members.c.user_id.is_not(None)
    query = (
        select(running_games, or_(is_here, members.c.removed_at.is_(None)).label("is_own_class"))
        .select_from(running_games.join(games, games.c.id == running_games.c.game_id))
        .outerjoin(members, their_row)
        .where(running_games.c.guild_id.in_({guild_id, *connection.scalars(their_servers)} - {0}))
        .where(games.c.source.in_(sources), games.c.ended_at.is_(None), or_(is_here, is_known))
        .where(~func.coalesce(teaches(members), False))
    )
    return [from_row(ClassGame, row) for row in connection.execute(query)]
