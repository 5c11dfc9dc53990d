"""Read back an answer that a teacher accepted."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, and_, select

from bot.storage.tables.play import attempts, games, results


def accepted_in(connection: Connection, guild_id: int, game_id: int, number: int) -> Sequence[Any]:
    """The guesses accepted for one word of a game, oldest first, each with the word and its list's name."""
    their_result = and_(*(results.c[name] == attempts.c[name] for name in ("game_id", "round", "user_id")))
    query = (
        select(attempts.c.text, results.c.word, games.c.list_name)
        .select_from(attempts.join(results, their_result).join(games, games.c.id == attempts.c.game_id))
        .where(games.c.guild_id == guild_id, games.c.id == game_id)
        .where(attempts.c.round == number, attempts.c.outcome == "accepted")
    )
    return connection.execute(query.order_by(attempts.c.discord_id)).all()
