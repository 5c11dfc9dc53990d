"""Faults that give no sign of themselves. Nobody misses a word whose answer the bot could not take."""

import asyncio
import time

import pytest
from discord import Intents

from tests.faults.lesson import PATIENCE, open_school, together, until
from tests.standin import HANG

pytestmark = pytest.mark.slow

_WORD_SECONDS = 10


def deadline(room):
    return room.saved()["game"]["deadline"]


async def until_last_moment(room):
    """The card has had its last edit by then, so the bot is waiting for nothing from Discord."""
    await asyncio.sleep(deadline(room) - 1.5 - time.time())


@pytest.mark.parametrize("fate", ["resumed", "forgotten", "reset"])
async def test_a_gateway_that_dies_in_a_words_last_moment_costs_nobody_the_word(database_url, fate):
    async with open_school(database_url) as school:
        room, gateway = school.room(), school.discord.gateway
        puzzle = await room.start(seconds=_WORD_SECONDS)
        await until_last_moment(room)
        due, link = deadline(room), gateway.sessions[0].link
        gateway.go_silent(resumable=fate == "resumed")
        room.say(room.students[0], puzzle.word)
        if fate == "reset":
            await asyncio.sleep(3)
            link.transport.abort()
        await gateway.wait_until(lambda: any(each.link for each in gateway.sessions), 2 * _WORD_SECONDS)
        if fate != "resumed":  # The answer is lost with the session.
            await until(lambda: deadline(room) != due, "time is given back")
            assert deadline(room) - time.time() > 1
            room.say(room.students[0], puzzle.word)
        await room.puzzle(2)
        assert not room.times_shown("Time's up")
        assert [(row.round, row.solved) for row in room.rows("results")] == [(1, True)]


async def test_a_silent_gateway_is_noticed_early_in_a_long_word_and_its_time_given_back(database_url):
    async with open_school(database_url) as school:
        room, gateway = school.room(), school.discord.gateway
        await room.start(seconds=600)
        due, began = deadline(room), time.time()
        gateway.go_silent()
        await gateway.wait_until(lambda: gateway.resumes, 2 * _WORD_SECONDS)
        silence = time.time() - began
        await until(lambda: deadline(room) != due, "time is given back")
        assert deadline(room) - due == pytest.approx(silence, abs=2)


async def test_a_gateway_with_nothing_to_say_is_left_alone(database_url):
    async with open_school(database_url) as school:
        gateway = school.discord.gateway
        gateway.sessions[0].intents &= ~Intents.guild_messages.flag  # Not even the bot's own posts come back.
        rooms = [school.room() for _ in range(12)]
        for room in rooms:
            await room.start(seconds=5)
        before, began = gateway.heartbeats, time.monotonic()
        await together(*(room.puzzle(3) for room in rooms))
        assert (gateway.identifies, gateway.resumes) == (1, 0)
        # Discord closes a connection that sends over 120 events in a minute.
        assert 0 < gateway.heartbeats - before < 2 * (time.monotonic() - began)


async def test_a_post_that_gets_no_answer_is_sent_again_and_shows_once(database_url):
    async def meet(room, *, arrives):
        puzzle = await room.start()
        room.discord.fail("create_message", HANG, after=arrives, channel=room.channel)
        room.guess(room.students[0], puzzle.word)
        async with asyncio.timeout(30):
            second = await room.puzzle(2)
        assert "✅" in (await room.guess(room.students[1], second.word).answer(PATIENCE)).text
        await room.puzzle(3)
        assert room.words_asked() == [1, 2, 3]

    async with open_school(database_url) as school:
        gateway = school.discord.gateway
        # The gateway would otherwise tell the bot that its message got through.
        gateway.sessions[0].intents &= ~Intents.guild_messages.flag
        await together(meet(school.room(), arrives=False), meet(school.room(), arrives=True))
        assert (gateway.identifies, gateway.resumes) == (1, 0), "the gateway may be quiet for longer"


async def test_an_event_that_cannot_be_parsed_is_logged_and_dropped(database_url):
    async with open_school(database_url, errors=2) as school:
        room, gateway = school.room(), school.discord.gateway
        puzzle = await room.start()
        typed = room.say(room.students[0], "hello").message.json()
        gateway.dispatch("MESSAGE_CREATE", {**typed, "id": "my private words"}, school.guild)
        gateway.dispatch("INTERACTION_CREATE", {"token": "my private token"}, school.guild)
        await school.bot.wait_for_log("INTERACTION_CREATE")
        gateway.drop()
        await gateway.wait_until(lambda: gateway.resumes)
        assert "✅" in (await room.guess(room.students[0], puzzle.word).answer(PATIENCE)).text
        assert "my private" not in school.bot.logs
