import discord

from bot.engine.modes.pairs import MODE
from bot.ui.cog import ModeCog


class Pairs(ModeCog):
    """The pairs game."""

    mode = MODE
    colour = discord.Colour.orange()
