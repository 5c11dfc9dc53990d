"""The memory of a small school's bot: a first start, on an empty database, and ten games."""

import asyncio

from benchmarks.sizes import Figures, Sizes, require
from benchmarks.testbed import OWN_SETTINGS, students
from tests.standin import BotProcess, StandIn

_SETTLE_SECONDS = 2


async def idle(sizes: Sizes) -> Figures:
    """Measure it after starting the games by command, so the list, the dictionary and the fonts are all in use."""
    async with StandIn(validate=False) as discord:
        guild, (student,) = discord.guild(), students(1)
        teacher = discord.member(guild, "Teacher", teacher=True)
        channels = [discord.channel(guild) for _ in range(sizes.idle_games)]
        async with BotProcess(discord, env=OWN_SETTINGS) as bot:
            await bot.wait_for_log("Ready as")
            for channel in channels:
                await discord.slash(teacher, channel, "scramble start", rounds=10)
                await channel.wait_for(lambda message: message.files)
                answer = await discord.slash(student, channel, "scramble guess", word="wrongly")
                require("Wrong" in answer.text, "A guess was not judged")
            await asyncio.sleep(_SETTLE_SECONDS)
            return {"idle_rss_mb": bot.rss_bytes / 1e6}
