"""What every cog, and every game mode's cog, starts from."""

from collections.abc import Callable, Coroutine
from typing import Any, ClassVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.engine.mode import Mode
from bot.engine.state import Player, Round
from bot.services.session import Session
from bot.translatable import translatable
from bot.ui.access import player_of
from bot.ui.actions import Button
from bot.ui.cards.card import Part
from bot.ui.client import ScrambleBot


class Cog(commands.Cog):
    """A cog with the bot's shared parts at hand."""

    shared_group = "scramble", translatable("Play a word game")

    def __init__(self, bot: ScrambleBot) -> None:
        self.bot = bot
        self.services = bot.services
        self.move_handler = bot.move_handler

    def player(self, interaction: discord.Interaction) -> Player:
        return player_of(self.services, interaction)

    def add_subcommand(
        self, name: str, description: str, callback: Callable[..., Coroutine[Any, Any, None]]
    ) -> app_commands.Command[Any, ..., None]:
        """Add to `shared_group`, a command whose subcommands come from several cogs."""
        group_name, group_description = self.shared_group
        group = self.bot.tree.get_command(group_name)
        if not isinstance(group, app_commands.Group):
            group = app_commands.Group(name=group_name, description=group_description)
            self.bot.tree.add_command(group)
        command: app_commands.Command[Any, ..., None]
        command = app_commands.Command(name=name, description=description, callback=callback)
        group.add_command(command)
        return command


class ModeCog(Cog):
    """The cog of one game mode, which gives it a colour and any buttons of its own."""

    mode: ClassVar[Mode]
    colour = discord.Colour.blurple()

    async def cog_load(self) -> None:
        self.bot.scenes.styles[self.mode.name] = self

    @staticmethod
    def answer_parts(session: Session, round_: Round) -> list[Part]:
        """Draw the mode's own way to answer, on the puzzle and every board, in place of the Answer button."""
        return []

    def board_rows(
        self, session: Session, round_: Round, player_id: int, held: int | None
    ) -> list[list[Button]]:
        """Draw up to four rows of the mode's own buttons for a player's board."""
        return []
