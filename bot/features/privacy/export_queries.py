"""Read all that is stored about one person."""

import msgspec
from sqlalchemy import Connection, select

from bot.features.privacy.erase_queries import tables_with
from bot.services.session import SavedGame, decode
from bot.storage.games import StoredState, running_with
from bot.storage.results import IS_UNFINISHED, SAME_ROUND
from bot.storage.tables import games, results, rounds

Record = dict[str, object]  # a row of any table, by column

_WITHHELD = select(games.c.id).where(games.c.withheld)


def rows_of(connection: Connection, user_id: int) -> dict[str, list[Record]]:
    """Read a person's rows of every table, but for their play in games that are withheld."""
    found = {}
    for table in sorted(tables_with("user_id"), key=lambda table: table.name):
        order = [table.c.at] if "at" in table.c else []
        query = select(table).where(table.c.user_id == user_id).order_by(*order, *table.primary_key)
        if "game_id" in table.c:
            query = query.where(table.c.game_id.not_in(_WITHHELD))
        found[table.name] = [dict(row) for row in connection.execute(query).mappings()]
    return found


def games_of(connection: Connection, user_id: int) -> list[Record]:
    played = select(results.c.game_id).where(results.c.user_id == user_id)
    query = select(games).where(games.c.id.in_(played)).order_by(games.c.started_at)
    return [dict(row) for row in connection.execute(query).mappings()]


def unrevealed_rounds(connection: Connection, user_id: int) -> set[tuple[int, int]]:
    """Find the game and the round of each of a person's unsolved words that is open, or was cut off."""
    query = select(results.c.game_id, results.c.round).outerjoin(rounds, SAME_ROUND)
    query = query.where(results.c.user_id == user_id, IS_UNFINISHED, ~results.c.solved)
    return {(game_id, number) for game_id, number in connection.execute(query)}


def running_games_of(connection: Connection, user_id: int) -> tuple[dict[int, SavedGame], list[StoredState]]:
    """Read a person's games by id, whichever process runs them, and the rows of those that cannot be decoded."""
    found, damaged = {}, []
    for row in running_with(connection, user_id):
        try:
            found[row.game_id] = decode(row.state)
        except (ValueError, msgspec.DecodeError):
            damaged.append(row)
    return {game_id: saved for game_id, saved in found.items() if saved.involves(user_id)}, damaged
