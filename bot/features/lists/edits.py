"""Small changes to a saved list, and what the server has. A built-in list is changed as a copy."""

import asyncio
from collections.abc import Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.entries import Entry, word_identity
from bot.errors import UserError
from bot.importers import MAX_ENTRIES, export_csv, read_word_list
from bot.importers.model import quoted
from bot.services.builtin_lists import builtin_file, builtin_names
from bot.services.container import Services
from bot.services.decks import StoredDeck
from bot.services.lists import WordList, name_key
from bot.services.workers import in_worker

# The CSV writer keeps every other thread waiting, so a longer list is written in another process.
_MOST_EXPORTED_IN_A_THREAD = 5000


class Edited(Struct, frozen=True):
    """A changed list. `old` is the entry that was replaced or removed, and `new` the one put in."""

    before: WordList
    deck: StoredDeck
    old: Entry | None = None
    new: Entry | None = None


class Listed(Struct, frozen=True):
    """One line of `/wordlist list`."""

    name: str
    size: int
    builtin: bool


async def catalogue(services: Services, guild_id: int) -> list[Listed]:
    """The server's own lists, then the built-in ones that they do not replace."""
    saved = await services.lists.saved(guild_id)
    own = {each.key for each in saved}
    builtin = [each for each in await asyncio.to_thread(_builtin_lists) if each.name not in own]
    return [*(Listed(each.name, each.size, False) for each in saved), *builtin]


@cache
def _builtin_lists() -> list[Listed]:
    # Not from their decks, which would load a dictionary for each language.
    return [Listed(name, len(read_word_list(builtin_file(name)).entries), True) for name in builtin_names()]


async def add_word(services: Services, guild_id: int, name: str, entry: Entry) -> Edited:
    """A word that is there already keeps its spelling, and takes the meaning or sentence given."""
    old, new = None, entry

    async def edit(words: WordList) -> StoredDeck:
        nonlocal old, new
        entries = list(words.deck.entries)
        place = await asyncio.to_thread(_place_of, entries, entry.word)
        if place is not None:
            old = entries[place]
            new = replace(old, meaning=entry.meaning or old.meaning, sentence=entry.sentence or old.sentence)
            if new == old:
                raise UserError(
                    f"{quoted(old.word)} is in that list already. To change it, give a new meaning or sentence."
                )
            entries[place] = new
        elif len(entries) >= MAX_ENTRIES:
            raise UserError(f"That list has {MAX_ENTRIES:,} words, the most it can. Start another list.")
        else:
            entries.append(entry)
        return await services.decks.make(entries, words.deck.language, strict=words.deck.strict)

    before, deck = await services.lists.change(guild_id, name, edit)
    return Edited(before, deck, old, new)


async def remove_word(services: Services, guild_id: int, name: str, word: str) -> Edited:
    old = None

    async def edit(words: WordList) -> StoredDeck:
        nonlocal old
        entries = list(words.deck.entries)
        place = await asyncio.to_thread(_place_of, entries, word)
        if place is None:
            raise UserError(f"{quoted(word)} is not in that list. Pick a word as you type.")
        if len(entries) == 1:
            raise UserError("That is the list's only word. Add another first, or use /wordlist delete.")
        old = entries.pop(place)
        return await services.decks.make(entries, words.deck.language, strict=words.deck.strict)

    before, deck = await services.lists.change(guild_id, name, edit)
    return Edited(before, deck, old)


def _place_of(entries: Sequence[Entry], word: str) -> int | None:
    identity = word_identity(word)
    return next((place for place, each in enumerate(entries) if word_identity(each.word) == identity), None)


async def set_options(
    services: Services, guild_id: int, name: str, language: str | None, strict: bool | None
) -> Edited:
    """None leaves an option as it is."""

    async def edit(words: WordList) -> StoredDeck:
        deck = words.deck
        return await services.decks.make(
            deck.entries, language or deck.language, strict=deck.strict if strict is None else strict
        )

    return Edited(*await services.lists.change(guild_id, name, edit))


async def delete_list(services: Services, guild_id: int, name: str) -> None:
    await services.lists.delete(guild_id, name)
    key = name_key(name)
    if key == name_key(services.guilds[guild_id].default_list or "") and key not in builtin_names():
        await services.guilds.change(guild_id, default_list=None)


async def export(entries: Sequence[Entry]) -> bytes:
    if len(entries) > _MOST_EXPORTED_IN_A_THREAD:
        return await in_worker(export_csv, entries)
    return await asyncio.to_thread(export_csv, entries)
