"""Message Content is switched off in the portal while the bot runs."""

import pytest

from tests.hosting.lessons import Lesson
from tests.standin import BotProcess

pytestmark = pytest.mark.slow


async def test_with_auto_every_shard_plays_on_without_it(discord):
    lesson = Lesson(discord)
    async with BotProcess(discord, env={"SHARD_COUNT": "2"}) as bot:
        await lesson.start()
        discord.content_intent = False
        await discord.gateway.close(4014, resumable=False)
        await discord.gateway.wait_until(lambda: len(discord.gateway.sessions) == 2)
        await lesson.win()
    assert bot.logs.count("Message Content Intent has been switched off") == 1
    assert (discord.logins, discord.gateway.identifies) == (1, 4)
    assert "Traceback" not in bot.logs


async def test_a_refusal_that_is_not_about_it_is_not_tried_for_ever(discord):
    async with BotProcess(discord) as bot:
        await discord.gateway.close(4014, resumable=False)
        await discord.gateway.wait_until(lambda: discord.gateway.identifies == 2)
        await discord.gateway.close(4014, resumable=False)
        assert await bot.wait() == 78


async def test_with_on_the_bot_stops_and_names_the_fix(discord):
    async with BotProcess(discord, env={"CHAT_GUESSES": "on"}) as bot:
        await discord.gateway.close(4014, resumable=False)
        assert await bot.wait() == 78
    assert "turn on Message Content Intent" in bot.logs
