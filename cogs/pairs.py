"""The pairs game."""

import discord

from bot.engine.modes.pairs import MODE
from bot.ui.client import ScrambleBot
from bot.ui.cog import ModeCog


class Pairs(ModeCog):
    """The pairs mode."""

    mode = MODE
    colour = discord.Colour.orange()


async def setup(bot: ScrambleBot) -> None:
    await bot.add_cog(Pairs(bot))
