"""Store matches, their classes and their rosters."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, case, distinct, func, select, update

from bot.storage.results import DEALT, SOLVED
from bot.storage.roster import teaches
from bot.storage.statements import Row, insert_new
from bot.storage.tables.matches import OPEN, match_classes, match_players, matches
from bot.storage.tables.play import results, rounds


def open_matches(connection: Connection, guild_ids: Collection[int] | None = None) -> Sequence[Any]:
    query = select(matches).where(matches.c.status.in_(OPEN))
    if guild_ids is not None:
        query = query.where(matches.c.guild_id.in_(guild_ids))
    return connection.execute(query).all()


def unfinished(connection: Connection) -> Sequence[Any]:
    """Open matches, and closed ones that a class has yet to hear of."""
    untold = select(match_classes.c.match_id).where(~match_classes.c.told)
    return connection.execute(
        select(matches).where(matches.c.status.in_(OPEN) | matches.c.id.in_(untold))
    ).all()


def by_id(connection: Connection, match_id: int) -> Any:
    return connection.execute(select(matches).where(matches.c.id == match_id)).first()


def newest_first(connection: Connection, guild_id: int, key: str | None = None) -> Sequence[Any]:
    """Open matches come before closed ones."""
    query = select(matches).where(matches.c.guild_id == guild_id)
    if key is not None:
        query = query.where(matches.c.key == key)
    order = (matches.c.status.in_(OPEN).desc(), matches.c.created_at.desc())
    return connection.execute(query.order_by(*order).limit(200)).all()


def add(connection: Connection, row: Row) -> None:
    connection.execute(matches.insert(), row)


def classes(connection: Connection, match_id: int) -> Sequence[Any]:
    query = select(match_classes).where(match_classes.c.match_id == match_id)
    return connection.execute(query.order_by(match_classes.c.channel_id)).all()


def add_class(connection: Connection, guild_id: int, match_id: int, channel_id: int, name: str) -> None:
    where = {"guild_id": guild_id, "match_id": match_id, "channel_id": channel_id}
    insert_new(connection, match_classes, [{**where, "name": name, "told": False}])


def change_class(connection: Connection, /, match_id: int, channel_id: int, **values: Any) -> None:
    where = (match_classes.c.match_id == match_id, match_classes.c.channel_id == channel_id)
    connection.execute(update(match_classes).where(*where).values(values))


def set_status(connection: Connection, match_id: int, status: str, **values: Any) -> None:
    """A closed match keeps its status, which is what settles it exactly once."""
    where = (matches.c.id == match_id, matches.c.status.in_(OPEN))
    connection.execute(update(matches).where(*where).values(status=status, **values))


def correct_standings(connection: Connection, match_id: int, standings: object) -> None:
    """For a closed match. Its classes are then told its result again."""
    connection.execute(update(matches).where(matches.c.id == match_id).values(standings=standings))
    connection.execute(update(match_classes).where(match_classes.c.match_id == match_id).values(told=False))


def players(connection: Connection, match_id: int) -> Sequence[Any]:
    return connection.execute(select(match_players).where(*_roster(match_id))).all()


def add_player(connection: Connection, row: Row) -> None:
    insert_new(connection, match_players, [row])


def class_of(connection: Connection, match_id: int, user_id: int) -> int | None:
    where = (match_players.c.match_id == match_id, match_players.c.user_id == user_id)
    channel_id: int | None = connection.scalar(select(match_players.c.channel_id).where(*where))
    return channel_id


def roster_sizes(connection: Connection, match_id: int) -> dict[int, int]:
    query = select(match_players.c.channel_id, func.count()).where(*_roster(match_id))
    return {row[0]: row[1] for row in connection.execute(query.group_by(match_players.c.channel_id))}


def sums(connection: Connection, match_id: int, up_to_round: int) -> dict[int, Any]:
    """For each class's roster: its points, its words solved and dealt, and how many made a move."""
    classes = match_classes.c.match_id == match_id
    query = select(
        results.c.channel_id,
        func.sum(results.c.points).label("points"),
        SOLVED.label("solved"),
        DEALT.label("dealt"),
        func.count(distinct(case((results.c.moved, results.c.user_id)))).label("took_part"),
    ).where(
        results.c.game_id.in_(select(match_classes.c.game_id).where(classes)),
        results.c.user_id.in_(select(match_players.c.user_id).where(*_roster(match_id))),
        results.c.round <= up_to_round,
    )
    return {row.channel_id: row for row in connection.execute(query.group_by(results.c.channel_id))}


def _roster(match_id: int) -> tuple[Any, ...]:
    return match_players.c.match_id == match_id, ~teaches(match_players)


def words_played(connection: Connection, game_ids: Collection[int]) -> list[str]:
    query = select(rounds.c.round, rounds.c.word).where(rounds.c.game_id.in_(game_ids)).distinct()
    return [row.word for row in connection.execute(query.order_by(rounds.c.round))]
