from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.errors import UserError
from bot.features.lists.commands import (
    OPTION_HELP,
    Accents,
    Language,
    WordListCog,
    list_named_by,
    read_options,
    reply_with_file,
)
from bot.features.lists.drafts import Draft
from bot.features.lists.preview_views import (
    ALL_LINES,
    EVERY_CELL,
    IN_TWOS,
    LINE_BELOW,
    preview_embeds,
    preview_view,
)
from bot.features.lists.views import OWN_COPY, list_embed
from bot.importers import Choices, LineWarning
from bot.services.heavy import in_thread
from bot.services.words.lists import MAX_NAME, clean_name
from bot.services.words.reading import read_file
from bot.ui import actions, form_fields, replies
from bot.ui.access import require_teacher
from bot.ui.choices import ListName
from bot.ui.home import Form, home_button
from bot.ui.replies import handled
from bot.ui.text import bold, code_block, plain_lines
from bot.ui.uploads import download, name_of
from bot.wiring import FeatureCog
from bot.wording.english import count
from bot.wording.errors import explain

_NAME_HELP = "A new name, such as Unit 3, or the list to replace"
_FILE_HELP = "A text, CSV, spreadsheet, Word or Anki file"
_MOST_WARNINGS = 10_000

_FILE = form_fields.Upload("file", "File", f"{_FILE_HELP}. You see a preview before it is saved.")
_NAME = form_fields.Text("name", "Name", "Leave empty to use the file's name.", longest=MAX_NAME)


class WordListUpload(WordListCog, FeatureCog):
    """`/wordlist upload` and `paste`: a private preview, its corrections, and Save."""

    async def cog_load(self) -> None:
        self._drafts = self.features.drafts
        self.add_subcommand("upload", "Teachers: keep a word file as a list, after a preview", self.upload)
        self.add_subcommand(
            "paste", "Teachers: type or paste a list, and keep it after a preview", self.paste
        )
        self.bot.home.add_form((4, 1), Form("upload", "Upload a list", (_FILE, _NAME), self._submitted))
        self.bot.actions.add(
            draft_pasted=self._pasted,
            draft_word=self._choose_word,
            draft_meaning=self._choose_meaning,
            draft_encoding=self._choose_encoding,
            draft_parts=self._choose_parts,
            draft_keep=self._keep_lines,
            draft_fill=self._fill_meanings,
            draft_undo=self._undo,
            draft_warnings=self._all_warnings,
            draft_save=self._save,
            draft_cancel=self._cancel,
        )

    @app_commands.describe(name=_NAME_HELP, file=_FILE_HELP, **OPTION_HELP)
    @handled
    async def upload(
        self,
        interaction: discord.Interaction,
        name: ListName,
        file: discord.Attachment,
        language: Language | None = None,
        accents: Accents | None = None,
    ) -> None:
        draft = self._new_draft(interaction, name, language, accents)
        await self._begin(interaction, draft, await download(file))

    async def _submitted(self, interaction: discord.Interaction) -> None:
        file = _FILE.read(interaction)
        lists = await self.services.lists.names(require_teacher(self.services, interaction))
        name = _NAME.text(interaction) or list_named_by(name_of(file), lists)
        draft = self._new_draft(interaction, name, None, None)
        await self._begin(interaction, draft, await download(file))

    @app_commands.describe(name=_NAME_HELP, **OPTION_HELP)
    @handled
    async def paste(
        self,
        interaction: discord.Interaction,
        name: ListName,
        language: Language | None = None,
        accents: Accents | None = None,
    ) -> None:
        draft = self._new_draft(interaction, name, language, accents)
        draft.pasted = True
        self._drafts.keep(draft)
        field = actions.text_field(
            "words",
            "One word a line, with or without a meaning",
            style=discord.TextStyle.paragraph,
            placeholder="opulence, great wealth\nfrugal, careful with money",
            max_length=4000,
        )
        form = actions.modal(f"Words for {draft.name}", "draft_pasted", draft.id, fields=[field])
        await replies.show_modal(interaction, form)

    def _new_draft(
        self, interaction: discord.Interaction, name: str, language: str | None, accents: Accents | None
    ) -> Draft:
        guild_id = require_teacher(self.services, interaction)
        options = read_options(language, accents)
        return Draft(interaction.id, guild_id, interaction.user.id, clean_name(name), *options)

    def _using(self, interaction: discord.Interaction, draft_id: int) -> AbstractAsyncContextManager[Draft]:
        return self._drafts.using(draft_id, require_teacher(self.services, interaction), interaction.user.id)

    async def _pasted(self, interaction: discord.Interaction, draft_id: int) -> None:
        text = actions.typed_in(interaction, "words")
        try:
            async with self._using(interaction, draft_id) as draft:
                await self._begin(interaction, draft, text.encode("utf-8", "replace"))
        except UserError as error:
            # Discord has closed the form, and this is the only copy of what was typed.
            typed = list_embed("What you typed", code_block(text.encode("utf-8", "replace").decode()))
            await replies.reply(interaction, plain_lines(explain(error)), embed=typed)

    async def _begin(self, interaction: discord.Interaction, draft: Draft, data: bytes) -> None:
        refusal = await self._drafts.begin(draft, data)
        notice = refusal and f"{plain_lines(refusal, 800)}\n\nIf I have misread it, correct me below."
        await _show(interaction, draft, notice)

    async def _choose_word(self, interaction: discord.Interaction, draft_id: int) -> None:
        column = int(actions.chosen(interaction)[0])
        await self._correct(interaction, draft_id, lambda draft: draft.with_word_column(column))

    async def _choose_meaning(self, interaction: discord.Interaction, draft_id: int) -> None:
        value = actions.chosen(interaction)[0]

        def corrected(draft: Draft) -> Choices:
            if value in (EVERY_CELL, LINE_BELOW, IN_TWOS):
                return draft.with_no_columns(
                    only_words=value == EVERY_CELL,
                    meanings_below=value == LINE_BELOW,
                    side_by_side=value == IN_TWOS,
                )
            return draft.with_meaning_column(int(value))

        await self._correct(interaction, draft_id, corrected)

    async def _choose_encoding(self, interaction: discord.Interaction, draft_id: int) -> None:
        encoding = actions.chosen(interaction)[0]
        await self._correct(interaction, draft_id, lambda draft: replace(draft.choices, encoding=encoding))

    async def _choose_parts(self, interaction: discord.Interaction, draft_id: int) -> None:
        parts = list(map(int, actions.chosen(interaction)))
        await self._correct(interaction, draft_id, lambda draft: draft.with_parts(parts))

    async def _keep_lines(self, interaction: discord.Interaction, draft_id: int) -> None:
        values = actions.chosen(interaction)
        places = [value.partition(".") for value in values if value != ALL_LINES]
        lines = frozenset((int(part), int(line)) for part, _, line in places)
        await self._correct(
            interaction,
            draft_id,
            lambda draft: replace(draft.choices, kept_lines=lines, keep_all_lines=ALL_LINES in values),
        )

    async def _fill_meanings(self, interaction: discord.Interaction, draft_id: int, wanted: int) -> None:
        async with self._using(interaction, draft_id) as draft:
            await self._drafts.want_meanings(draft, bool(wanted))
            await _show(interaction, draft, None)

    async def _undo(self, interaction: discord.Interaction, draft_id: int) -> None:
        await self._correct(interaction, draft_id, lambda _: Choices())

    async def _correct(
        self, interaction: discord.Interaction, draft_id: int, corrected: Callable[[Draft], Choices]
    ) -> None:
        async with self._using(interaction, draft_id) as draft:
            notice = None
            try:
                await self._drafts.correct(draft, corrected(draft))
            except UserError as error:
                cause = plain_lines(explain(error).partition("\n")[0], 800)
                notice = f"**That choice did not work, so I left things as they were.**\n{cause}"
            await _show(interaction, draft, notice)

    async def _all_warnings(self, interaction: discord.Interaction, draft_id: int) -> None:
        async with self._using(interaction, draft_id) as draft:
            warnings = (await read_file(draft.data, draft.choices)).warnings
        shown = f"The first {_MOST_WARNINGS:,} of " if len(warnings) > _MOST_WARNINGS else ""
        await reply_with_file(
            interaction,
            f"{shown}{count(len(warnings), 'warning')} for {bold(draft.name)}.",
            await in_thread(len(warnings), _as_text, warnings[:_MOST_WARNINGS]),
            title=draft.name,
            ending="-warnings.txt",
            if_too_big="Mend the lines in the preview, and upload the file again.",
        )

    async def _save(self, interaction: discord.Interaction, draft_id: int) -> None:
        async with self._using(interaction, draft_id) as draft:
            saved = await self._drafts.save(draft)
            if not saved:
                notice = "**Not saved: this list has just been changed.** Check again, then press Save."
                await _show(interaction, draft, notice)
                return
        how = "Play it from **Home**, or with `/scramble start`."
        lines = [f"Saved {bold(saved.name)}: {count(saved.size, 'word')}. {how}"]
        await replies.update(
            interaction,
            "\n".join(lines + [OWN_COPY] * saved.hides_builtin),
            view=actions.view([home_button()]),
        )

    async def _cancel(self, interaction: discord.Interaction, draft_id: int) -> None:
        async with self._using(interaction, draft_id):
            self._drafts.drop(draft_id)
        await replies.update(interaction, "Cancelled. Nothing was saved.")


async def _show(interaction: discord.Interaction, draft: Draft, notice: str | None) -> None:
    await replies.update(interaction, notice, embeds=preview_embeds(draft), view=preview_view(draft))


def _as_text(warnings: Sequence[LineWarning]) -> bytes:
    return "".join(f"Line {each.line}: {each.message}\n" for each in warnings).encode("utf-8-sig")
