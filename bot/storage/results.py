"""Read the record of who was dealt each word. `bot.engine.marks` defines it."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, case, func, select

from bot.engine.marks import Mark
from bot.storage.tables.play import results, rounds

IS_DEALT = results.c.mark.is_not(None)
# Sums over a group of results.
DEALT = func.count(results.c.mark)
SOLVED = func.count(case((results.c.mark.in_([Mark.UNAIDED.value, Mark.HELPED.value]), 1)))
MOVED_ON = func.count(case((results.c.moved, 1)))


def stored(
    connection: Connection, game_id: int, numbers: Collection[int], user_ids: Collection[int]
) -> Sequence[Any]:
    where = results.c.game_id == game_id, results.c.round.in_(numbers), results.c.user_id.in_(user_ids)
    return connection.execute(select(results).where(*where)).all()


def of_player(connection: Connection, game_id: int, user_id: int) -> Sequence[Any]:
    query = select(results).where(results.c.game_id == game_id, results.c.user_id == user_id)
    return connection.execute(query.order_by(results.c.round)).all()


def dealt_to_all(connection: Connection, game_id: int) -> Sequence[Any]:
    query = select(rounds.c.round, rounds.c.word, rounds.c.at)
    return connection.execute(query.where(rounds.c.game_id == game_id, rounds.c.dealt_to_all)).all()


def earned_in_students_games(
    connection: Connection, guild_id: int, user_id: int, since: float, until: float
) -> Sequence[str]:
    query = select(results.c.word).where(
        results.c.user_id == user_id,
        results.c.guild_id == guild_id,
        results.c.at >= since,
        results.c.at < until,
        results.c.ranked == "with_company",
        results.c.earned > 0,
    )
    return connection.scalars(query).all()
