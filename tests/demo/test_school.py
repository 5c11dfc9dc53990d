import pytest
import simcord

from bot.app import create_bot
from bot.demo.school import School
from tests.school import labels_of, said, text_of


@pytest.fixture
async def demo_school():
    bot = create_bot()
    env = simcord.Env(bot, settle_timeout=60)
    await env.start()
    school = School(env, bot)
    await env.settle()
    yield school
    await env.shutdown()
    bot.services.database.close()
    env.raise_errors()


async def test_the_opening_game_waits_all_night(demo_school):
    await demo_school.env.advance_time(12 * 60 * 60)
    welcome, puzzle = demo_school.seats[0].channel.history()
    assert "Welcome" in text_of(welcome)
    assert "Answer" in labels_of(puzzle)


async def test_only_the_opening_game_makes_way_and_only_when_it_must(demo_school):
    teacher, first_class = demo_school.seats[0]
    second_class = demo_school.seats[-1].channel

    async def start(channel):
        await demo_school.make_way_for("scramble start", channel)
        return said(await teacher.slash(channel, "scramble start"))

    await demo_school.make_way_for("scramble hint", first_class)
    assert "Teacher started" in await start(second_class)
    assert len(first_class.history()) == 2
    assert "Teacher started" in await start(first_class)
    assert "already" in await start(first_class)
