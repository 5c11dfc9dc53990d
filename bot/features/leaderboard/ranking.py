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
    took_part: bool = True


def leaderboard(
    connection: Connection,
    guild_id: int,
    period: str,
    channel_id: int | None = None,
    *,
    classes: bool = False,
) -> list[Ranked]:
    """Best first, without teachers. Equal points share a place.

    A student who made no move counts in their class's mean, but is not named: the leaderboard is public.
    """
    people = queries.people(connection, guild_id)
    removed = queries.removed(connection, guild_id) if classes or channel_id else set()
    groups = defaultdict(list)
    for row in queries.totals_in(connection, guild_id, period, channel_id):
        is_student = row.user_id in people and not people[row.user_id].teacher
        if is_student and (row.channel_id, row.user_id) not in removed:
            groups[row.channel_id if classes else row.user_id].append(row)
    lines = (_line(key, "" if classes else people[key].name, rows) for key, rows in groups.items())
    return _placed(line for line in lines if classes or line.took_part)


def own_line(connection: Connection, guild_id: int, user_id: int, period: str) -> Ranked | None:
    """One person's figures on the whole server. A teacher has no place, nor has one who made no move."""
    for line in leaderboard(connection, guild_id, period):
        if line.id == user_id:
            return line
    rows = [row for row in queries.totals_in(connection, guild_id, period, None) if row.user_id == user_id]
    return _line(user_id, "", rows) if rows else None


def _line(key: int, name: str, rows: Sequence[Any]) -> Ranked:
    students = len({row.user_id for row in rows})
    # Rounded as it is shown, so that classes which look level are level.
    points = round(sum(row.points for row in rows) / students, 1)
    solved, played = sum(row.solved for row in rows), sum(row.played for row in rows)
    took_part = points > 0 or played > sum(row.silent for row in rows)
    return Ranked(key, name, points, solved, played, students, took_part=took_part)


def _placed(lines: Iterable[Ranked]) -> list[Ranked]:
    ordered = sorted(lines, key=lambda line: (-line.points, line.name.casefold(), line.id))
    places: dict[float, int] = {}
    return [replace(line, place=places.setdefault(line.points, at)) for at, line in enumerate(ordered, 1)]
