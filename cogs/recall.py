import discord

from bot.engine.modes.recall import MODE
from bot.ui.cog import ModeCog


class Recall(ModeCog):
    """The recall game."""

    mode = MODE
    colour = discord.Colour.purple()
