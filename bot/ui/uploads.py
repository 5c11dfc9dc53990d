"""Attached files."""

import aiohttp
import discord

from bot.errors import UserError
from bot.importers import refuse_size


async def download(attachment: discord.Attachment) -> bytes:
    refuse_size(attachment.size)
    try:
        return await attachment.read()
    except (discord.HTTPException, aiohttp.ClientError, OSError):
        raise UserError("I could not fetch that file from Discord. Please attach it again.") from None
