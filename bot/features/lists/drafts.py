"""Uploads that wait for Save. Only the file is kept, not its entries, so that their memory can be capped."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from bot.engine.lists.entries import Entry
from bot.errors import UserError
from bot.features.lists.offered_meanings import with_offered_meanings
from bot.features.lists.previews import Menus, Preview, make_preview, menus_of
from bot.importers import Choices, Reading
from bot.services.container import Services
from bot.services.heavy import TooBusy, in_thread
from bot.services.words.reading import SMALL_FILE, read_file

_KEPT_MINUTES = 30
_MOST_BYTES = 64 * 1024 * 1024
_BYTES_BESIDE_THE_FILE = 32 * 1024


@dataclass
class Draft:
    """An upload that is not saved yet, and the teacher's corrections to it.

    With no `preview` it cannot be saved. `language` and `strict` are None unless the teacher gave them.
    """

    id: int
    guild_id: int
    user_id: int
    name: str
    language: str | None = None
    strict: bool | None = None
    pasted: bool = False
    wants_meanings: bool = False  # from the built-in lists
    data: bytes = b""
    choices: Choices = field(default_factory=Choices)
    menus: Menus = field(default_factory=Menus)
    preview: Preview | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def with_word_column(self, column: int) -> Choices:
        """The choices with the words in this column. Taking the meaning's column swaps the two."""
        swaps = column == self.menus.meaning_column
        meaning = self.menus.word_column if swaps else self.choices.meaning_column
        return replace(self.choices, word_column=column, meaning_column=meaning, only_words=False)

    def with_no_columns(
        self, *, only_words: bool = False, meanings_below: bool = False, side_by_side: bool = False
    ) -> Choices:
        """The choices with one of the layouts that have no word column or meaning column."""
        return replace(
            self.choices,
            word_column=None,
            meaning_column=None,
            only_words=only_words,
            meanings_below=meanings_below,
            side_by_side=side_by_side,
        )

    def with_parts(self, parts: Iterable[int]) -> Choices:
        """The choices with these parts read. Chosen columns belong to the first part, and go if it does."""
        chosen = self.menus.parts_read_beyond_menu.union(parts)
        first = next((index for index, part in enumerate(self.menus.parts) if part.is_read), None)
        same = (
            self.choices
            if min(chosen) == first
            else replace(self.choices, word_column=None, meaning_column=None)
        )
        return replace(same, parts=chosen)

    def with_meaning_column(self, column: int) -> Choices:
        """The choices with the meanings in this column. Taking the word's column swaps the two."""
        word = self.menus.word_column
        if column == word:
            word = self.menus.meaning_column
        return replace(self.choices, word_column=word, meaning_column=column, only_words=False)


class Drafts:
    """Every open draft. They are kept in memory, for a limited time and up to a total size."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._drafts: dict[int, Draft] = {}  # the longest untouched first

    def keep(self, draft: Draft) -> None:
        """Hold a draft, or renew its time."""
        self._drafts.pop(draft.id, None)
        self._drafts[draft.id] = draft
        expiry = self._services.now() + 60 * _KEPT_MINUTES
        self._services.deadlines.set(("draft", draft.id), expiry, partial(self.drop, draft.id))
        self._make_room()

    def _make_room(self) -> None:
        """Drops the oldest drafts of the server that holds the most, so that it cannot crowd out the others."""
        while True:
            held: Counter[int] = Counter()
            for draft in self._drafts.values():
                held[draft.guild_id] += len(draft.data) + _BYTES_BESIDE_THE_FILE
            if held.total() <= _MOST_BYTES:
                return
            ((guild_id, _),) = held.most_common(1)
            self.drop(next(each.id for each in self._drafts.values() if each.guild_id == guild_id))

    def drop(self, draft_id: int) -> None:
        self._drafts.pop(draft_id, None)
        self._services.deadlines.cancel(("draft", draft_id))

    @asynccontextmanager
    async def using(self, draft_id: int, guild_id: int, user_id: int) -> AsyncIterator[Draft]:
        """Lend a draft to its author, for one press at a time: Save waits for a correction that is being read."""
        draft = self._drafts.get(draft_id)
        if draft and (draft.guild_id, draft.user_id) == (guild_id, user_id):
            async with draft.lock:
                if draft_id in self._drafts:
                    self.keep(draft)
                    yield draft
                    return
        raise UserError(
            f"That draft is no longer open: one lasts {_KEPT_MINUTES} minutes at most. If /wordlist list "
            "does not show what you wanted, run /wordlist upload or /wordlist paste again."
        )

    async def begin(self, draft: Draft, data: bytes) -> str | None:
        """Read and keep a file. If it cannot be read but a correction might help, return why; otherwise raise."""
        draft.data, cause = data, None
        try:
            reading = await read_file(data)
        except TooBusy:
            raise
        except UserError as error:
            if not (menus := await _menus_for_refused(data)):
                raise
            draft.menus, cause = menus, str(error)
        else:
            await self._describe(draft, reading)
        self.keep(draft)
        return cause

    async def correct(self, draft: Draft, choices: Choices) -> None:
        """Read the file again with other choices. If that fails, this raises and the draft stays as it was."""
        await self._describe(draft, await read_file(draft.data, choices))
        draft.choices = choices

    async def want_meanings(self, draft: Draft, wanted: bool) -> None:
        """Take or decline the meanings that the preview offers."""
        draft.wants_meanings = wanted
        await self.correct(draft, draft.choices)

    async def _describe(self, draft: Draft, reading: Reading) -> None:
        existing = await self._services.lists.find(draft.guild_id, draft.name)
        items = len(reading.entries) + (len(existing.deck.entries) if existing else 0)
        draft.preview = await in_thread(
            items,
            make_preview,
            draft.name,
            reading,
            existing,
            draft.language,
            draft.strict,
            draft.wants_meanings,
        )
        draft.menus = await in_thread(len(reading.left_out), menus_of, reading)

    async def save(self, draft: Draft) -> Preview | None:
        """Save the draft and return its preview, or None if the list has changed and the preview is made anew."""
        if not (preview := draft.preview):
            raise UserError("There is nothing to save yet. Choose the column that holds the words.")
        reading = await read_file(draft.data, draft.choices)
        entries: Sequence[Entry] = reading.entries
        if preview.adds_meanings:
            entries = await in_thread(len(entries), with_offered_meanings, entries)
        deck = await self._services.decks.make_with(entries, preview.options)
        if not await self._services.lists.save_over(
            draft.guild_id, preview.name, deck, preview.old_deck_id, preview.is_language_chosen
        ):
            await self._describe(draft, reading)
            return None
        self.drop(draft.id)
        return preview


async def _menus_for_refused(data: bytes) -> Menus | None:
    """The menus for a refused file of which some cell can be played: its columns or encoding may be misread."""
    # A big file is not read again, so that it is refused quickly.
    if len(data) <= SMALL_FILE:
        for encoding in (None, "cp1252"):
            with suppress(UserError):
                return menus_of(await read_file(data, Choices(encoding=encoding, only_words=True)))
    return None
