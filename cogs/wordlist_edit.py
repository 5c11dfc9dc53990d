import asyncio

import discord
from discord import app_commands

from bot.engine.phrases import count
from bot.errors import UserError
from bot.features.lists import edits
from bot.features.lists.commands import OPTION_HELP, Accents, Language, WordListCog, read_options
from bot.features.lists.edits import Edited
from bot.features.lists.views import OWN_COPY, entry_lines, options_line
from bot.importers import clean_entry
from bot.services.builtin_lists import builtin_names
from bot.services.lists import name_key, name_number
from bot.ui import choices, confirm, replies
from bot.ui.access import require_teacher
from bot.ui.choices import ListName
from bot.ui.replies import handled
from bot.ui.text import bold

_ROOM_FOR_AN_ENTRY = 750


class WordListEdit(WordListCog):
    """`/wordlist add`, `remove`, `options` and `delete`."""

    async def cog_load(self) -> None:
        self.add_subcommand("add", "Add a word to a list, or change its meaning", self.add)
        remove = self.add_subcommand("remove", "Take a word out of a list", self.remove)
        remove.autocomplete("word")(self._words)
        self.add_subcommand("options", "A list's language, and whether accents count", self.options)
        self.add_subcommand("delete", "Delete a list, after asking", self.delete)
        self.bot.actions.add(list_delete=self._delete, list_keep=confirm.cancelled)

    @app_commands.describe(
        name="Which list",
        word="The word or phrase",
        meaning="What it means",
        sentence="A sentence that uses it, for hints",
    )
    @handled
    async def add(
        self,
        interaction: discord.Interaction,
        name: ListName,
        word: str,
        meaning: str | None = None,
        sentence: str | None = None,
    ) -> None:
        guild_id = require_teacher(self.services, interaction)
        edited = await edits.add_word(self.services, guild_id, name, clean_entry(word, meaning, sentence))
        await _report(interaction, "Changed in" if edited.old else "Added to", edited)

    @app_commands.describe(name="Which list", word="The word to take out")
    @handled
    async def remove(self, interaction: discord.Interaction, name: ListName, word: str) -> None:
        guild_id = require_teacher(self.services, interaction)
        edited = await edits.remove_word(self.services, guild_id, name, word)
        await _report(interaction, "Removed from", edited)

    @choices.quiet
    async def _words(self, interaction: discord.Interaction, typed: str) -> choices.Offers:
        if not (name := interaction.namespace.name):
            return []
        words = await self.services.lists.browse(require_teacher(self.services, interaction), name)
        return await asyncio.to_thread(choices.matching, (each.word for each in words.deck.entries), typed)

    @app_commands.describe(name="Which list", **OPTION_HELP)
    @handled
    async def options(
        self,
        interaction: discord.Interaction,
        name: ListName,
        language: Language | None = None,
        accents: Accents | None = None,
    ) -> None:
        guild_id = require_teacher(self.services, interaction)
        if language or accents:
            options = read_options(language, accents)
            edited = await edits.set_options(self.services, guild_id, name, *options)
            words, deck = edited.before, edited.deck
            note = OWN_COPY if words.builtin else "This counts from the next game."
        else:
            words = await self.services.lists.get(guild_id, name)
            deck, note = words.deck, "To change one, run this again with `language` or `accents`."
        await replies.reply(
            interaction, f"{bold(words.name)}: {options_line(deck.language, deck.strict)}\n{note}"
        )

    @app_commands.describe(name="Which list")
    @handled
    async def delete(self, interaction: discord.Interaction, name: ListName) -> None:
        await self._ask(interaction, require_teacher(self.services, interaction), name)

    async def _ask(
        self, interaction: discord.Interaction, guild_id: int, name: str, notice: str = ""
    ) -> None:
        words = await self.services.lists.get(guild_id, name)
        if words.builtin:
            raise UserError(
                "A built-in list cannot be deleted. To replace it, /wordlist upload under its name."
            )
        numbers = name_number(words.name), _version(words.deck.id)
        question = (
            f"{notice}Delete {bold(words.name)} and its {count(len(words.deck.entries), 'word')}? "
            "This cannot be undone; `/wordlist export` keeps a copy. Scores stay, and running games and "
            "homework go on. A word of the day from this list stops."
        )
        await confirm.ask(interaction, question, "list_delete", *numbers, cancel="list_keep")

    async def _delete(self, interaction: discord.Interaction, number: int, version: int) -> None:
        guild_id = require_teacher(self.services, interaction)
        lists = await self.services.lists.saved(guild_id)
        saved = next((each for each in lists if name_number(each.name) == number), None)
        if saved is None:
            await replies.update(interaction, "That list has been deleted already.")
        elif _version(saved.deck_id) != version:
            await self._ask(interaction, guild_id, saved.name, "**This list has changed since I asked.**\n")
        else:
            await edits.delete_list(self.services, guild_id, saved.name)
            back = " The built-in list of that name is back." * (name_key(saved.name) in builtin_names())
            await replies.update(interaction, f"Deleted {bold(saved.name)}.{back}")


def _version(deck_id: str) -> int:
    return int(deck_id[:16], 16)


async def _report(interaction: discord.Interaction, verb: str, edited: Edited) -> None:
    entries = [entry_lines([each], _ROOM_FOR_AN_ENTRY) for each in (edited.new, edited.old) if each]
    lines = [
        f"{verb} {bold(edited.before.name)}, which has {count(len(edited.deck.entries), 'word')}:",
        "\nIt was:\n".join(entries),
    ]
    await replies.reply(interaction, "\n".join(lines + [OWN_COPY] * edited.before.builtin))
