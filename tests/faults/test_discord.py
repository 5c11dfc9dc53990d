"""Discord in trouble. Each case has a channel of its own, so that one bot meets them side by side."""

import asyncio
import time

import pytest
from discord import Intents

from tests.faults.lesson import LIST, PATIENCE, open_school, together, until
from tests.standin import DROP

pytestmark = pytest.mark.slow

_TROUBLES = [(429, False), *((status, after) for status in (500, 503, DROP) for after in (False, True))]


async def test_a_result_arrives_once_whatever_happens_to_its_request(database_url):
    async def meet(room, status, after):
        puzzle = await room.start()
        fault = room.discord.fail("create_message", status, times=2, after=after, channel=room.channel)
        room.guess(room.students[0], puzzle.word)
        second = await room.puzzle(2)
        assert fault.times == 0
        room.guess(room.students[1], second.word)
        await room.puzzle(3)
        assert room.words_asked() == [1, 2, 3]
        assert room.outcomes() == ["right", "right"]

    async with open_school(database_url) as school:
        # The gateway would otherwise tell the bot that its message got through.
        school.discord.gateway.sessions[0].intents &= ~Intents.guild_messages.flag
        await together(*(meet(school.room(), *trouble) for trouble in _TROUBLES))


async def test_a_puzzle_that_uses_up_the_rate_limit_can_be_played_at_once(database_url):
    async with open_school(database_url) as school:
        room = school.room()
        await room.start()
        # Edits share the limit, so any of these may be the one.
        for number in range(2, 6):
            assert "Skipped" in (await room.teach("scramble skip")).text
            await room.shows(f"Word {number} of")
            await school.discord.gateway.caught_up()
            await room.teach("scramble status")
            hint = school.discord.slash(room.students[number % 3], room.channel, "scramble hint")
            assert "Hint:" in (await hint.answer(PATIENCE)).text


async def test_a_player_gets_an_answer_whatever_happens_to_its_request(database_url):
    async def meet(room, status, after):
        puzzle = await room.start()
        fault = room.discord.fail("callback", status, after=after, channel=room.channel)
        guess = room.guess(room.students[0], puzzle.wrong)
        assert "Wrong" in (await guess.answer(PATIENCE)).text
        assert (fault.times, len(guess.messages), room.outcomes()) == (0, 1, ["wrong"])

    async def meet_after_deferring(room, status):
        await room.guess(room.students[0], (await room.start()).word).answer(PATIENCE)
        room.discord.fail("callback", status, after=True, channel=room.channel)
        room.discord.fail("follow_up", status, channel=room.channel)
        report = await room.teach("report")
        assert "Report" in report.text
        assert report.message.files and all(file.data for file in report.message.files)

    async with open_school(database_url) as school:
        await together(*(meet(school.room(), *trouble) for trouble in _TROUBLES))
        for status in (500, DROP):  # A teacher gets one report at a time.
            await meet_after_deferring(school.room(), status)


async def test_a_channel_that_is_out_of_reach_ends_its_game_with_no_retry(database_url):
    async def lose(room, loss):
        puzzle = await room.start()
        loss(room.channel)
        room.guess(room.students[0], puzzle.word)
        await until(lambda: room.saved() is None, "the game has ended")

    def refused():
        """A card with pictures is tried once more without them: a 403 does not say what is lacking."""
        return [
            (each.path, bool(each.body.get("attachments")))
            for each in discord.rest.log
            if each.status in (403, 404) and "/channels/" in each.path
        ]

    async with open_school(database_url) as school:
        discord = school.discord
        losses = [
            lambda channel: discord.deny(channel, "send_messages", tell=False),
            lambda channel: discord.deny(channel, "send_messages"),
            lambda channel: discord.delete_channel(channel, tell=False),
            discord.delete_channel,
        ]
        rooms = [school.room() for _ in losses]
        await together(*map(lose, rooms, losses))
        await asyncio.sleep(2.5)  # A retry would come after 1 s.
        assert len(refused()) == len(set(refused())) >= 3
        assert all(row.ended_at for row in school.rows("SELECT * FROM games"))
        assert rooms[0].outcomes() == ["right"]
        discord.deny(rooms[0].channel)
        assert "started" in (await rooms[0].teach("scramble start", list=LIST)).text


async def test_a_replayed_event_counts_once(database_url):
    async with open_school(database_url) as school:
        discord, room = school.discord, school.room()
        puzzle = await room.start()
        gateway, dispatch = discord.gateway, discord.gateway.dispatch

        def twice(*event):
            dispatch(*event)
            dispatch(*event)

        gateway.dispatch = twice
        typed = room.say(room.students[0], puzzle.wrong)
        gateway.publish(typed.message)
        assert (await typed.answer(PATIENCE)).reaction == "❌"
        assert "Wrong" in (await room.guess(room.students[1], puzzle.wrong).answer(PATIENCE)).text
        assert "Skipped" in (await room.teach("scramble skip")).text
        await room.puzzle(2)
        await room.teach("scramble stop")
        await room.shows("The game was stopped")
        assert room.outcomes() == ["wrong", "wrong"]
        assert sorted((row.round, row.ending) for row in room.rows("rounds")) == [
            (1, "skipped"),
            (2, "stopped"),
        ]
        assert [row.wrong for row in room.rows("results")] == [1, 1]


async def test_a_dropped_gateway_gives_a_timed_word_its_downtime_back(database_url):
    async with open_school(database_url) as school:
        discord, quiet, busy = school.discord, school.room("quiet"), school.room("busy")
        gateway = discord.gateway
        _, puzzle = await together(quiet.start(seconds=600), busy.start(seconds=600))

        def deadlines():
            return [room.saved()["game"]["deadline"] for room in (quiet, busy)]

        for resumable in (True, False):
            before, began = deadlines(), time.time()
            # A slow network keeps the bot away, and spaces out what it missed.
            discord.latency = 2
            gateway.drop(resumable=resumable)
            if resumable:
                typed = busy.say(busy.students[0], puzzle.wrong)
                for _ in range(3000):
                    busy.say(busy.students[1], "Is it back yet?")
            await gateway.wait_until(lambda: any(each.link for each in gateway.sessions), PATIENCE)
            discord.latency = 0
            await until(lambda before=before: deadlines()[0] > before[0], "time is given back")
            for old, new in zip(before, deadlines(), strict=True):
                assert 1 <= new - old <= time.time() - began

        assert (gateway.resumes, gateway.identifies) == (1, 2)
        assert typed.message.reactions == ["❌"]
        busy.say(busy.students[0], puzzle.word)
        await busy.puzzle(2)
        assert busy.outcomes() == ["wrong", "right"]
