"""Live play goes on while hundreds of timers fall due at once."""

import time

import pytest
from sqlalchemy import select

from bot.storage.database import open_engine, parse_url
from bot.storage.tables import daily_words, homework
from tests.faults.lesson import LIST, open_school, until

pytestmark = pytest.mark.slow

_CLASSES = 150


def _reminders(row, channel, at):
    return {**row, "id": channel.id, "channel_id": channel.id, "remind_at": at}


def _closings(row, channel, at):
    return {**row, "id": channel.id, "channel_id": channel.id, "remind_at": None, "due": at}


def _daily_words(row, channel, at):
    return {**row, "channel_id": channel.id, "set_at": at - 2 * 24 * 60 * 60}


@pytest.mark.parametrize(
    ("table", "copy"), [(homework, _reminders), (homework, _closings), (daily_words, _daily_words)]
)
async def test_a_puzzle_goes_ahead_of_what_can_wait_and_nothing_draws_a_429(database_url, table, copy):
    async with open_school(database_url) as school:
        discord, room, study = school.discord, school.room(), school.room("study")
        await study.teach("homework set", list=LIST, words=3, due="3d")
        await study.teach("daily set", list=LIST, time="0:00")
        puzzle = await room.start()
        await school.bot.terminate()
        channels = [discord.channel(school.guild) for _ in range(_CLASSES)]
        with open_engine(parse_url(database_url)).begin() as connection:
            row = connection.execute(select(table)).mappings().one()
            connection.execute(table.insert(), [copy(row, each, time.time()) for each in channels])
        await school.bot.start()

        def served():
            reached = {each.path.partition("/channels/")[2].split("/messages")[0] for each in log()}
            return sum(str(each.id) in reached for each in channels)

        def log():
            return [each for each in discord.rest.log if each.route in ("create_message", "edit_message")]

        await until(served, "the backlog is begun")
        room.say(room.students[0], puzzle.word)
        await room.puzzle(2)
        await until(lambda: served() == _CLASSES, "every class is served")
        assert discord.rate_limited == 0
        # Discord allows 50 a second, and a match of 25 classes needs half of that at any moment.
        times = [each.at for each in log() if each.route == "create_message" or copy is _closings]
        assert times[-1] - times[-_CLASSES] > _CLASSES / 25
