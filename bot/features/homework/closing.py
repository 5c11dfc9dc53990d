"""At the due time, each word that a student on the roster has not finished is missed."""

from collections.abc import Sequence

from msgspec.structs import asdict
from sqlalchemy import Connection

from bot.engine.lists.deck import DeckOptions
from bot.engine.lists.entries import Entry
from bot.engine.state import Ending, Round
from bot.features.homework import queries
from bot.features.homework.assignment import Assignment
from bot.services.guilds import Guilds
from bot.services.results import ResultWriter
from bot.storage.results import Result


def record_misses(
    connection: Connection,
    guilds: Guilds,
    homework: Assignment,
    entries: Sequence[Entry],
    options: DeckOptions,
) -> None:
    """Store the misses, in a game with the homework's own id: a student who never pressed Start has none."""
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
    same = ("id", "guild_id", "channel_id", "list_name", "mode", "season")
    queries.add_game(
        connection,
        {
            **{name: getattr(homework, name) for name in same},
            **asdict(options),
            "source": "homework",
            "parent_id": homework.id,
            "source_list": homework.list_name,
            "opened_at": homework.created_at,
            "started_at": homework.created_at,
            "ended_at": homework.due,
        },
    )
    writer = ResultWriter(guilds)
    for number, entry in enumerate(entries, 1):
        round_ = Round(number, entry, (), ending=Ending.TIME)
        writer.add_round(homework.id, homework.guild_id, round_, homework.due, dealt_to_all=True)
    for result in missed:
        writer.add(result)
    writer.store(connection)
