"""Read back an answer that a teacher accepted."""

from msgspec import Struct
from sqlalchemy import Connection, and_, select

from bot.storage.statements import from_row
from bot.storage.tables.play import attempts, games, results


class Accepted(Struct, frozen=True):
    """A guess that was accepted, with its word and that word's list."""

    text: str
    word: str
    list_name: str


def accepted_in(connection: Connection, guild_id: int, game_id: int, number: int) -> list[Accepted]:
    """The guesses accepted for one word of a game, oldest first."""
    their_result = and_(*(results.c[name] == attempts.c[name] for name in ("game_id", "round", "user_id")))
    query = (
        select(attempts.c.text, results.c.word, games.c.list_name)
        .select_from(attempts.join(results, their_result).join(games, games.c.id == attempts.c.game_id))
        .where(games.c.guild_id == guild_id, games.c.id == game_id)
        .where(attempts.c.round == number, attempts.c.outcome == "accepted")
    )
    return [from_row(Accepted, row) for row in connection.execute(query.order_by(attempts.c.discord_id))]
