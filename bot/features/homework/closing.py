"""At the due time, each word that a student on the roster has not finished is missed."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import Connection

from bot.engine.lists.deck import DeckOptions
from bot.engine.lists.entries import Entry
from bot.engine.state import Ending, Round
from bot.features.homework import queries
from bot.services.guilds import Guilds
from bot.services.results import Result, ResultWriter


def record_misses(
    connection: Connection, guilds: Guilds, homework: Any, entries: Sequence[Entry], options: DeckOptions
) -> None:
    """A student who never pressed Start has no game, so the misses go in one that has the homework's own id."""
    place = homework.guild_id, homework.channel_id
    done = queries.all_words_done(connection, homework.id)
    missed = [
        Result(homework.id, number, student.user_id, *place, entry.word, homework.due, "always")
        for student in queries.students(connection, homework.id, *place)
        for number, entry in enumerate(entries, 1)
        if (student.user_id, entry.word) not in done
    ]
    if not missed:
        return
    same = {name: getattr(homework, name) for name in ("id", "guild_id", "channel_id", "list_name", "mode")}
    when = {"started_at": homework.created_at, "ended_at": homework.due}
    same["source_list"] = homework.list_name
    queries.add_game(
        connection, {**same, **when, **asdict(options), "source": "homework", "parent_id": homework.id}
    )
    writer = ResultWriter(guilds)
    for number, entry in enumerate(entries, 1):
        round_ = Round(number, entry, (), ending=Ending.TIME, closed_at=homework.due)
        writer.add_round(homework.id, homework.guild_id, round_, dealt_to_all=True)
    for result in missed:
        writer.add(result)
    writer.store(connection)
