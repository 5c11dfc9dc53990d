"""Which language a message is in, and the descriptions of commands in each."""

from typing import Any

import discord
from cachetools import LRUCache
from discord import app_commands

from bot.language import ENGLISH, LANGUAGES, say, speaking
from bot.services.guilds import Guilds
from bot.services.session import Origin

_DMS_REMEMBERED = 1000
_FOR_TEACHERS = "Teachers: "
_DESCRIPTIONS = (
    app_commands.TranslationContextLocation.command_description,
    app_commands.TranslationContextLocation.group_description,
    app_commands.TranslationContextLocation.parameter_description,
)


class Languages:
    """Picks a message's language: the one named in the server's settings, or else by Discord's own."""

    def __init__(self, client: discord.Client, guilds: Guilds) -> None:
        self._client = client
        self._guilds = guilds
        # By user, from their latest interaction in a DM.
        self._in_dms: LRUCache[int, str] = LRUCache(_DMS_REMEMBERED)

    def public(self, guild_id: int) -> str:
        """The language of a post that a whole channel reads."""
        guild = self._client.get_guild(guild_id)
        return self._named(guild_id) or (guild and _spoken(guild.preferred_locale)) or ENGLISH

    def of_game(self, origin: Origin) -> str:
        """The language of all that a game posts in its channel."""
        return origin.language or self.public(origin.guild_id)

    def private(self, interaction: discord.Interaction) -> str:
        """The language of a reply that one person reads. In a DM it is remembered for `in_dm`."""
        guild_id = interaction.guild_id or 0
        language = self._named(guild_id) or _spoken(interaction.locale) or self.public(guild_id)
        if not guild_id:
            self._in_dms[interaction.user.id] = language
        return language

    def in_dm(self, user_id: int) -> str:
        """The language for answering a typed DM. Discord tells a user's language only with an interaction."""
        return self._in_dms.get(user_id, ENGLISH)

    def _named(self, guild_id: int) -> str | None:
        language = self._guilds[guild_id].language
        return language if language in LANGUAGES else None


class DescriptionTranslator(app_commands.Translator):
    """Translates the descriptions of commands that are marked as `translatable`. Names stay English."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if context.location not in _DESCRIPTIONS:
            return None
        # A teacher's command shares some options with a student's, and would be half translated.
        option = context.data
        if isinstance(option, app_commands.Parameter) and option.command.description.startswith(
            _FOR_TEACHERS
        ):
            return None
        with speaking(_spoken(locale) or ENGLISH):
            translated = say(string.message)
        return None if translated == string.message else translated


def language_of(interaction: discord.Interaction[Any]) -> str:
    """The language of a private reply to this interaction."""
    languages: Languages = interaction.client.languages
    return languages.private(interaction)


def _spoken(locale: discord.Locale) -> str | None:
    language = str(locale.value).partition("-")[0]
    return language if language in LANGUAGES else None
