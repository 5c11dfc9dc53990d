from functools import partial

import discord

from bot.engine import moves
from bot.engine.modes.meanings import MODE
from bot.translatable import translatable
from bot.ui.cog import ModeCog
from bot.ui.replies import handled


class Meanings(ModeCog):
    """The meanings game, and `?`, which every mode borrows from it."""

    mode = MODE

    async def cog_load(self) -> None:
        await super().cog_load()
        self.add_subcommand("meaning", translatable("See what the word means"), self.meaning)
        self.bot.actions.add(meaning=partial(self.move_handler.ask, moves.AskMeaning))

    @handled
    async def meaning(self, interaction: discord.Interaction) -> None:
        await self.move_handler.ask(moves.AskMeaning, interaction)
