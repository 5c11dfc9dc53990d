"""The question that comes before anything is deleted."""

import discord

from bot.language import say
from bot.ui import actions, replies


async def ask(
    interaction: discord.Interaction, question: str, action: str, *numbers: int, cancel: str
) -> None:
    """Delete leads to `action`. The cog registers `cancelled` under the name `cancel`."""
    # Translators: A button.
    delete = actions.button(say("Delete"), action, *numbers, style=discord.ButtonStyle.danger)
    # Translators: A button.
    keep = actions.button(say("Cancel"), cancel)
    await replies.update(interaction, question, view=actions.view([delete, keep]))


async def cancelled(interaction: discord.Interaction) -> None:
    await replies.update(interaction, say("Cancelled. Nothing was deleted."))
