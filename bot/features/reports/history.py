"""Read the play that a report covers. There can be a year of it, so not in the bot's own process."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, Table, exists, false, select, union

from bot.storage import roster
from bot.storage.results import IS_DEALT
from bot.storage.tables.homework import homework
from bot.storage.tables.matches import match_classes, match_players, matches
from bot.storage.tables.play import attempts, games, results, rounds
from bot.storage.tables.servers import members

CLASS_GAMES = ("game", "endless", "match")


# Each day's word, and each go at practice, is a game. They count together, or they would bury the rest.
POOLED = {"daily": "Word of the day", "practice": "Practice"}

Work = tuple[str, int]  # a game's source, and the id of the game, match or homework


class Scope(Struct, frozen=True):
    """Which play a report covers. Every field that is set narrows it."""

    guild_id: int
    channel_id: int | None = None
    game_id: int | None = None
    match_id: int | None = None
    homework_id: int | None = None
    list_names: tuple[str, ...] = ()
    user_id: int | None = None
    since: float = 0
    until: float = math.inf


class Played(Struct, frozen=True, gc=False):
    """What a report needs of a result. Its fields are many times quicker to read than a row's."""

    game_id: int
    round: int
    user_id: int
    channel_id: int
    word: str
    mark: str | None
    moved: bool
    solved: bool
    asked: bool
    hints: int
    at: float


class History(Struct, frozen=True):
    """The stored play in a scope. Each field holds rows with the columns that `read` selects."""

    games: Sequence[Any]
    rounds: Sequence[Any]
    results: Sequence[Played]
    wrong_answers: Sequence[Any]
    people: Sequence[Any]
    homework: Sequence[Any]
    match_classes: Sequence[Any]  # also those that never played their turn
    by_students: frozenset[int]  # the games that no teacher started
    roster: frozenset[int]  # who could have taken part
    classes: frozenset[tuple[int, int]]  # (channel, student) for each class that the report covers


def read(connection: Connection, scope: Scope) -> History:
    wanted = _games_in(scope)

    def rows(table: Table, columns: str, *conditions: ColumnElement[bool]) -> Sequence[Any]:
        query = select(*(table.c[name] for name in columns.split()))
        query = query.where(table.c.game_id.in_(select(games.c.id).where(*wanted)), *conditions)
        if scope.user_id is not None and "user_id" in table.c:
            query = query.where(table.c.user_id == scope.user_id)
        return connection.execute(query).all()

    people = select(members.c.user_id, members.c.name, members.c.teacher)
    people = people.where(members.c.guild_id == scope.guild_id).order_by(members.c.seen_at, members.c.teacher)
    about_match = matches.c.name.label("match_name"), matches.c.part.label("match_part")
    about_games = select(games, *about_match).where(*wanted).order_by(games.c.started_at)
    entered = select(match_classes.c.match_id, match_classes.c.channel_id)
    unofficial = exists().where(results.c.game_id == games.c.id, IS_DEALT, results.c.ranked != "always")
    by_students = select(games.c.id).where(*wanted, games.c.source == "game", unofficial)
    return History(
        rounds=rows(rounds, "game_id round word meaning sentence reading also at"),
        results=[Played(*row) for row in rows(results, " ".join(Played.__struct_fields__))],
        wrong_answers=rows(attempts, "game_id round user_id text", attempts.c.outcome == "wrong"),
        # Last, so that they cover the rows above even if a game starts meanwhile.
        games=connection.execute(about_games.outerjoin(matches, matches.c.id == games.c.parent_id)).all(),
        homework=connection.execute(select(homework).where(*_homework_in(scope))).all(),
        match_classes=connection.execute(entered.where(match_classes.c.guild_id == scope.guild_id)).all(),
        by_students=frozenset(connection.scalars(by_students)),
        roster=frozenset(connection.scalars(_roster(scope))),
        classes=frozenset((row.channel_id, row.user_id) for row in connection.execute(_classes(scope))),
        people=connection.execute(people).all(),
    )


def work_of(game: Any) -> Work:
    return game.source, 0 if game.source in POOLED else game.parent_id or game.id


def reaches_before(connection: Connection, scope: Scope, at: float) -> bool:
    old = exists().where(*_games_in(scope), games.c.started_at < at)
    return scope.since < at and bool(connection.scalar(select(old)))


def _games_in(scope: Scope) -> list[ColumnElement[bool]]:
    wanted = [games.c.guild_id == scope.guild_id]
    # Practice is the student's own, whichever channel it was typed in.
    if scope.user_id is None or scope.channel_id is not None:
        wanted.append(games.c.source != "practice")
    if scope.channel_id is not None:
        wanted.append(games.c.channel_id == scope.channel_id)
    if scope.game_id is not None:
        wanted.append(games.c.id == scope.game_id)
    for source, parent_id in (("match", scope.match_id), ("homework", scope.homework_id)):
        if parent_id is not None:
            wanted += [games.c.source == source, games.c.parent_id == parent_id]
    if scope.list_names:
        wanted.append(games.c.list_name.in_(scope.list_names))
    return wanted


def _homework_in(scope: Scope) -> list[ColumnElement[bool]]:
    wanted = [homework.c.guild_id == scope.guild_id]
    if scope.game_id is not None or scope.match_id is not None:
        wanted.append(false())
    if scope.channel_id is not None:
        wanted.append(homework.c.channel_id == scope.channel_id)
    if scope.homework_id is not None:
        wanted.append(homework.c.id == scope.homework_id)
    if scope.list_names:
        wanted.append(homework.c.list_name.in_(scope.list_names))
    return wanted


def _classes(scope: Scope) -> Select[Any]:
    query = roster.query(scope.guild_id, scope.channel_id)
    if scope.user_id is not None:
        return query.where(members.c.user_id == scope.user_id)
    if scope.channel_id is not None:
        return query
    channels = union(
        select(games.c.channel_id).where(*_games_in(scope)),
        select(homework.c.channel_id).where(*_homework_in(scope)),
        select(match_classes.c.channel_id).where(match_classes.c.match_id == scope.match_id),
    )
    return query.where(members.c.channel_id.in_(channels))


def _roster(scope: Scope) -> Select[Any]:
    """Who could have taken part: not those who first came when it was over."""
    if scope.match_id is not None:
        query = select(match_players.c.user_id).where(match_players.c.match_id == scope.match_id)
        for column, value in (("user_id", scope.user_id), ("channel_id", scope.channel_id)):
            if value is not None:
                query = query.where(match_players.c[column] == value)
        return query
    query = _classes(scope).with_only_columns(members.c.user_id).where(members.c.joined_at < scope.until)
    if scope.homework_id is not None:
        due = select(homework.c.due).where(homework.c.id == scope.homework_id)
        return query.where(members.c.joined_at <= due.scalar_subquery())
    if scope.channel_id is None or scope.game_id is not None or scope.list_names:
        in_time = games.c.ended_at.is_(None) | (members.c.joined_at <= games.c.ended_at)
        theirs = games.c.channel_id == members.c.channel_id
        return query.where(exists().where(theirs, in_time, *_games_in(scope)))
    return query
