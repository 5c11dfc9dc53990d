from typing import Literal

import discord
from discord import app_commands

from bot.engine.state import Round
from bot.errors import UserError
from bot.features.lists import edits, kept_answers
from bot.features.lists.commands import OPTION_HELP, Accents, Language, WordListCog, read_options
from bot.features.lists.edits import Edited
from bot.features.lists.views import OWN_COPY, entry_lines, options_line, students_line
from bot.importers import clean_entry
from bot.services.heavy import in_thread
from bot.services.session import Session
from bot.services.words.builtin_lists import DEFAULT_LIST, builtin_names
from bot.services.words.lists import name_key, name_number
from bot.ui import actions, choices, confirm, replies
from bot.ui.access import require_teacher
from bot.ui.choices import ListName
from bot.ui.replies import handled
from bot.ui.text import bold
from bot.wording.english import count

_ROOM_FOR_AN_ENTRY = 700


class WordListEdit(WordListCog):
    """`/wordlist add`, `remove`, `options` and `delete`."""

    async def cog_load(self) -> None:
        self.add_subcommand("add", "Teachers: add a word to a list, or correct one", self.add)
        remove = self.add_subcommand(
            "remove", "Teachers: take a word, or an answer kept for it, out of a list", self.remove
        )
        remove.autocomplete("word")(self._words)
        remove.autocomplete("answer")(self._kept_answers)
        self.add_subcommand(
            "options",
            "Teachers: a list's language, accents and cells, and who may play it",
            self.options,
        )
        self.add_subcommand("delete", "Teachers: delete a list, after asking", self.delete)
        self.bot.actions.add(list_delete=self._delete, list_keep=confirm.cancelled, keep_answer=self._keep)
        self.bot.accept_offers.append(self._offer_to_keep)

    @app_commands.describe(
        name="Which list",
        word="The word or phrase",
        meaning="What it means",
        sentence="A sentence that uses it, for hints",
        unit="A unit to put it in, old or new",
    )
    @handled
    async def add(
        self,
        interaction: discord.Interaction,
        name: ListName,
        word: str,
        meaning: str | None = None,
        sentence: str | None = None,
        unit: choices.UnitsOfName | None = None,
    ) -> None:
        guild_id = require_teacher(self.services, interaction)
        edited = await edits.add_word(
            self.services, guild_id, name, clean_entry(word, meaning, sentence), unit
        )
        await _report(interaction, "Changed in" if edited.old else "Added to", edited)

    @app_commands.describe(
        name="Which list",
        word="The word to take out",
        answer="Leave the word, and take off only this answer that was kept for it",
    )
    @handled
    async def remove(
        self, interaction: discord.Interaction, name: ListName, word: str, answer: str | None = None
    ) -> None:
        guild_id = require_teacher(self.services, interaction)
        if answer:
            edited = await edits.remove_answer(self.services, guild_id, name, word, answer)
            await _report(interaction, "Changed in", edited)
            return
        edited = await edits.remove_word(self.services, guild_id, name, word)
        await _report(interaction, "Removed from", edited)

    @choices.autocompletion
    async def _words(self, interaction: discord.Interaction, typed: str) -> choices.Offers:
        if not (name := interaction.namespace.name):
            return []
        words = await self.services.lists.get(require_teacher(self.services, interaction), name)
        entries = words.deck.entries
        return await in_thread(len(entries), choices.matching, (each.word for each in entries), typed)

    @choices.autocompletion
    async def _kept_answers(self, interaction: discord.Interaction, typed: str) -> choices.Offers:
        name, word = interaction.namespace.name, interaction.namespace.word
        if not (name and word):
            return []
        words = await self.services.lists.get(require_teacher(self.services, interaction), name)
        entry = edits.entry_meant(words.deck, word)
        return choices.matching(entry.also if entry else (), typed)

    async def _offer_to_keep(self, session: Session, round_: Round, text: str) -> actions.Button | None:
        if not await kept_answers.can_keep(self.services, session, round_, text):
            return None
        numbers = session.id, round_.number, kept_answers.answer_number(text)
        return actions.button("Keep it on the list", "keep_answer", *numbers)

    async def _keep(self, interaction: discord.Interaction, game_id: int, round_: int, answer: int) -> None:
        guild_id = require_teacher(self.services, interaction)
        edited = await kept_answers.keep(self.services, guild_id, game_id, round_, answer)
        assert edited.new
        lines = [
            f"From the next game, {bold(edited.new.also[-1])} is right for {bold(edited.new.word)} in "
            f"{bold(edited.before.name)}. `/wordlist remove` with `answer` takes it off again."
        ]
        if edited.before.builtin:
            lines.append(OWN_COPY)
        await replies.update(interaction, "\n".join(lines))

    @app_commands.describe(
        name="Which list",
        cells="read: el coche, el carro scrambles coche. as written: all of it is scrambled",
        students="closed: students meet its words only in what a teacher starts",
        **OPTION_HELP,
    )
    @handled
    async def options(
        self,
        interaction: discord.Interaction,
        name: ListName,
        language: Language | None = None,
        accents: Accents | None = None,
        cells: Literal["read", "as written"] | None = None,
        students: Literal["open", "closed"] | None = None,
    ) -> None:
        guild_id = require_teacher(self.services, interaction)
        words = await self.services.lists.get(guild_id, name)
        deck, note = (
            words.deck,
            "To change one, run this again with `language`, `accents`, `cells` or `students`.",
        )
        # Only a list of the server's own can be closed, so a built-in one is copied first.
        if language or accents or cells or (students == "closed" and words.builtin):
            options = (*read_options(language, accents), cells == "as written" if cells else None)
            deck = (await edits.set_options(self.services, guild_id, name, *options)).deck
            note = OWN_COPY if words.builtin else "This counts from the next game."
        if students:
            await self.services.closed_lists.set_closed(guild_id, words.name, closed=students == "closed")
        is_closed = name_key(words.name) in await self.services.closed_lists.in_server(guild_id)
        lines = [
            f"{bold(words.name)}: {options_line(deck.options)}",
            students_line(is_closed, students),
            note,
        ]
        await replies.reply(interaction, "\n".join(lines))

    @app_commands.describe(name="Which list")
    @handled
    async def delete(self, interaction: discord.Interaction, name: ListName) -> None:
        await self._ask(interaction, require_teacher(self.services, interaction), name)

    async def _ask(
        self, interaction: discord.Interaction, guild_id: int, name: str, notice: str = ""
    ) -> None:
        # Its words are not read, so that a damaged list can be deleted too.
        saved = await self.services.lists.saved_as(guild_id, name)
        if saved is None:
            await self.services.lists.get(guild_id, name)  # raises if there is no such list at all
            raise UserError(
                "A built-in list cannot be deleted. To replace it, /wordlist upload under its name."
            )
        numbers = name_number(saved.name), _version(saved.deck_id)
        question = (
            f"{notice}Delete {bold(saved.name)} and its {count(saved.size, 'word')}? "
            "This cannot be undone; `/wordlist export` keeps a copy. Scores stay, and running games and "
            "homework go on. A word of the day from this list stops."
        )
        if successor := self._next_default(guild_id, saved.name):
            question += f"\n⚠️ It is the default list, so {successor} will be played when none is named."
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
            successor = self._next_default(guild_id, saved.name)
            await edits.delete_list(self.services, guild_id, saved.name)
            back = (
                " The built-in list of that name is back." if name_key(saved.name) in builtin_names() else ""
            )
            default = successor and f" The default is now {successor}; `/settings list` picks another."
            await replies.update(interaction, f"Deleted {bold(saved.name)}.{back}{default}")

    def _next_default(self, guild_id: int, name: str) -> str:
        """Name what becomes the default once this list is deleted, or nothing if it is not the default."""
        if not edits.is_default(self.services, guild_id, name):
            return ""
        key = name_key(name)
        return f"the built-in list {bold(key if key in builtin_names() else DEFAULT_LIST)}"


def _version(deck_id: str) -> int:
    return int(deck_id[:16], 16)


async def _report(interaction: discord.Interaction, verb: str, edited: Edited) -> None:
    entries = [
        entry_lines([each], _ROOM_FOR_AN_ENTRY, edited.deck.options)
        for each in (edited.new, edited.old)
        if each
    ]
    lines = [
        f"{verb} {bold(edited.before.name)}, which has {count(len(edited.deck.entries), 'word')}:",
        "\nIt was:\n".join(entries),
    ]
    if edited.new and not edited.old and (alike := edited.before.deck.spelled_like(edited.new.word)):
        lines.append(f"The list also has {bold(alike[0].word)}. If that is the same word, remove one.")
    if edited.is_first_unit:
        lines.append("That is the list's first unit, so `units` no longer takes its other words in twenties.")
    if edited.before.builtin:
        lines.append(OWN_COPY)
    await replies.reply(interaction, "\n".join(lines))
