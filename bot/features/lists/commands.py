"""What the cogs of `/wordlist` have in common."""

import io
import re
from http import HTTPStatus
from typing import Literal

import discord
from discord import app_commands

from bot.errors import UserError
from bot.features.lists.languages import LANGUAGE_NAMES, read_language
from bot.translatable import translatable
from bot.ui import choices, replies
from bot.ui.cog import Cog

Accents = Literal["optional", "required"]

OPTION_HELP = {
    "language": "The language of the words. Any language plays",
    "accents": "optional: cafe counts for café. required: it does not",
}


def read_options(language: str | None, accents: Accents | None) -> tuple[str | None, bool | None]:
    """The language and whether accents are required, each None if it was not given."""
    return read_language(language) if language else None, accents == "required" if accents else None


class WordListCog(Cog):
    """A cog that adds subcommands to `/wordlist`."""

    shared_group = "wordlist", translatable("This server's word lists")


async def _languages(_: discord.Interaction, typed: str) -> choices.Offers:
    return choices.matching(LANGUAGE_NAMES.values(), typed)


Language = app_commands.Transform[str, choices.Offering(_languages)]


async def reply_with_file(
    interaction: discord.Interaction, content: str, data: bytes, *, title: str, ending: str, if_too_big: str
) -> None:
    """Send a file named after `title`. If Discord finds it too big, say so with the advice in `if_too_big`."""
    too_big = UserError(
        f"That file would be {len(data) / 2**20:.1f} MB, which is more than Discord takes here. {if_too_big}"
    )
    if len(data) > interaction.filesize_limit:
        raise too_big
    stem = re.sub(r"\W+", "-", title).strip("-") or "words"
    try:
        await replies.reply(interaction, content, file=discord.File(io.BytesIO(data), stem + ending))
    except discord.HTTPException as error:
        if error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            raise too_big from None
        raise
