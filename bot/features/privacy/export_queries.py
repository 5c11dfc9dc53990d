"""Read all that is stored about one person."""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, and_, func, select

from bot.features.privacy.erase_queries import tables_with
from bot.services.session import SavedGame, decode
from bot.storage.games import running_with
from bot.storage.tables.play import games, results, rounds


def rows_of(connection: Connection, user_id: int) -> dict[str, list[dict[str, Any]]]:
    found = {}
    for table in sorted(tables_with("user_id"), key=lambda table: table.name):
        order = [table.c.at] if "at" in table.c else []
        query = select(table).where(table.c.user_id == user_id).order_by(*order, *table.primary_key)
        found[table.name] = [dict(row) for row in connection.execute(query).mappings()]
    return found


def games_of(connection: Connection, user_id: int) -> list[dict[str, Any]]:
    played = select(results.c.game_id).where(results.c.user_id == user_id)
    query = select(games).where(games.c.id.in_(played)).order_by(games.c.started_at)
    return [dict(row) for row in connection.execute(query).mappings()]


def unrevealed_rounds(connection: Connection, user_id: int) -> Sequence[Any]:
    """Find a person's unsolved words that are still open, or were cut short."""
    same_round = and_(rounds.c.game_id == results.c.game_id, rounds.c.round == results.c.round)
    query = (
        select(results.c.game_id, results.c.round)
        .outerjoin(rounds, same_round)
        .where(results.c.user_id == user_id)
        .where(func.coalesce(rounds.c.ending, "stopped") == "stopped", ~results.c.solved)
    )
    return connection.execute(query).all()


def running_games_of(connection: Connection, user_id: int) -> tuple[dict[int, SavedGame], list[Any]]:
    """The games by id, whichever process runs them, and the rows of those that cannot be decoded."""
    found, damaged = {}, []
    for row in running_with(connection, user_id):
        try:
            found[row.game_id] = decode(row.state)
        except (ValueError, msgspec.DecodeError):
            damaged.append(row)
    return {game_id: saved for game_id, saved in found.items() if saved.involves(user_id)}, damaged
