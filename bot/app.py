"""The bot, ready to be started."""

from discord.ext import commands

from bot.config import load_settings
from bot.wiring import WiredBot

__all__ = ["create_bot"]


def create_bot() -> commands.AutoShardedBot:
    """Make the bot, configured from the environment and not yet started. It needs no token.

    Migrations, cogs, recovery and the command sync happen in its `setup_hook`.
    """
    return WiredBot(load_settings())
