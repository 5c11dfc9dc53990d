"""Attached files."""

from pathlib import PurePosixPath

import discord

from bot.errors import UserError
from bot.importers import refuse_size
from bot.language import Phrase
from bot.services.words.reading import admit_file
from bot.ui.posting.sender import REQUEST_ERRORS


def name_of(attachment: discord.Attachment) -> str:
    """A file's name as its owner knows it, less the extension. Discord's `filename` lacks spaces and accents."""
    path = PurePosixPath(attachment.filename)
    return attachment.title.removesuffix(path.suffix) if attachment.title else path.stem


async def download(attachment: discord.Attachment) -> bytes:
    """Fetch an attached file, unless it is too big or must wait its turn."""
    refuse_size(attachment.size)
    admit_file(attachment.size)
    try:
        return await attachment.read()
    except REQUEST_ERRORS:
        raise UserError(Phrase("I could not fetch that file from Discord. Please attach it again.")) from None
