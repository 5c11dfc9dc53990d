"""Standing over time. It is worked out from running totals, so its cost does not grow with history."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from bot.features.leaderboard import queries


class Ranked(Struct, frozen=True):
    """A student's figures or a class's. A class has no stored name, and its points are a mean."""

    id: int
    name: str
    points: float
    solved: int
    played: int
    students: int = 1
    place: int | None = None


def leaderboard(
    connection: Connection,
    guild_id: int,
    period: str,
    channel_id: int | None = None,
    *,
    classes: bool = False,
) -> list[Ranked]:
    """Best first, without teachers. Equal points share a place."""
    people = queries.people(connection, guild_id)
    groups = defaultdict(list)
    for row in queries.totals_in(connection, guild_id, period, channel_id):
        if row.user_id in people and not people[row.user_id].teacher:
            groups[row.channel_id if classes else row.user_id].append(row)
    return _placed(_line(key, "" if classes else people[key].name, rows) for key, rows in groups.items())


def own_line(connection: Connection, guild_id: int, user_id: int, period: str) -> Ranked | None:
    """One person's figures on the whole server. A teacher's have no place."""
    for line in leaderboard(connection, guild_id, period):
        if line.id == user_id:
            return line
    rows = [row for row in queries.totals_in(connection, guild_id, period, None) if row.user_id == user_id]
    return _line(user_id, "", rows) if rows else None


def _line(key: int, name: str, rows: Sequence[Any]) -> Ranked:
    students = len({row.user_id for row in rows})
    # Rounded as it is shown, so that classes which look level are level.
    points = round(sum(row.points for row in rows) / students, 1)
    return Ranked(
        key, name, points, sum(row.solved for row in rows), sum(row.played for row in rows), students
    )


def _placed(lines: Iterable[Ranked]) -> list[Ranked]:
    ordered = sorted(lines, key=lambda line: (-line.points, line.name.casefold(), line.id))
    places: dict[float, int] = {}
    return [replace(line, place=places.setdefault(line.points, at)) for at, line in enumerate(ordered, 1)]
