"""The meanings game, and `?`, which every mode borrows from it."""

import discord

from bot.engine import moves
from bot.engine.modes.meanings import MODE
from bot.ui.client import ScrambleBot
from bot.ui.cog import ModeCog
from bot.ui.replies import handled


class Meanings(ModeCog):
    """The meanings mode."""

    mode = MODE

    async def cog_load(self) -> None:
        await super().cog_load()
        self.add_to_scramble("meaning", "See what the word means", self.meaning)
        self.bot.actions.add(meaning=self._pressed)

    @handled
    async def meaning(self, interaction: discord.Interaction) -> None:
        move = moves.AskMeaning(player=self.player(interaction))
        await self.move_handler.attempt(interaction, self.move_handler.here(interaction, running=True), move)

    async def _pressed(self, interaction: discord.Interaction, game_id: int, round_: int) -> None:
        move = moves.AskMeaning(player=self.player(interaction), round=round_)
        await self.move_handler.attempt(interaction, self.move_handler.named(game_id), move)


async def setup(bot: ScrambleBot) -> None:
    await bot.add_cog(Meanings(bot))
