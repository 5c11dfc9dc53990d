"""The question that comes before anything is deleted."""

import discord

from bot.language import say
from bot.ui import actions, replies


async def ask(
    interaction: discord.Interaction, question: str, action: str, *numbers: int, cancel: str
) -> None:
    """Ask a question with Delete, which leads to `action`, and Cancel, which leads to `cancel`.

    The cog registers `cancelled` under that second name.
    """
    # Translators: A button.
    delete = actions.button(say("Delete"), action, *numbers, style=discord.ButtonStyle.danger)
    # Translators: A button.
    keep = actions.button(say("Cancel"), cancel)
    await replies.update(interaction, question, view=actions.view([delete, keep]))


async def cancelled(interaction: discord.Interaction) -> None:
    """Answer a press of Cancel."""
    await replies.update(interaction, say("Cancelled. Nothing was deleted."))
