"""Find and drop stored games without decoding them."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, delete, select, update

from bot.storage.decks import drop_unused_decks
from bot.storage.tables.play import games, running_games


def about(connection: Connection, game_ids: Collection[int]) -> Sequence[Any]:
    return connection.execute(select(games).where(games.c.id.in_(game_ids))).all()


def drop(connection: Connection, game_ids: Collection[int], now: float) -> None:
    """Their results stay."""
    connection.execute(delete(running_games).where(running_games.c.game_id.in_(game_ids)))
    unended = games.c.id.in_(game_ids), games.c.ended_at.is_(None)
    connection.execute(update(games).where(*unended).values(ended_at=now))
    drop_unused_decks(connection)
