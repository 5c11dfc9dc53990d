"""The question that comes before anything is deleted."""

import discord

from bot.ui import actions, replies


async def ask(
    interaction: discord.Interaction, question: str, action: str, *numbers: int, cancel: str
) -> None:
    """Delete leads to `action`. The cog registers `cancelled` under the name `cancel`."""
    delete = actions.button("Delete", action, *numbers, style=discord.ButtonStyle.danger)
    await replies.update(interaction, question, view=actions.view([delete, actions.button("Cancel", cancel)]))


async def cancelled(interaction: discord.Interaction) -> None:
    await replies.update(interaction, "Cancelled. Nothing was deleted.")
