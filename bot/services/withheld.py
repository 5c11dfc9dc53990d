"""The lists of open matches, which students may not play or see anywhere else."""

import asyncio
from collections.abc import Collection

from bot.engine.deck import Deck
from bot.errors import UserError
from bot.services.decks import Decks, StoredDeck
from bot.services.lists import WordList, name_key
from bot.storage import matches as storage
from bot.storage.database import Database


class Withheld:
    """Asks the database, since a DM may be served by another process than the match's server."""

    def __init__(self, database: Database, decks: Decks) -> None:
        self._database = database
        self._decks = decks

    async def decks(self, guild_ids: Collection[int]) -> list[StoredDeck]:
        """Ask each whether it `lists` a word."""
        rows = await self._database.read(storage.open_matches, guild_ids)
        return [await self._decks.load(row.deck_id) for row in rows]

    async def decks_for(self, guild_id: int, user_id: int) -> list[StoredDeck]:
        return await self.decks(await self._servers_for(guild_id, user_id))

    async def _servers_for(self, guild_id: int, user_id: int) -> Collection[int]:
        """In a DM, the matches that matter are those of the servers where this student has played."""
        return [guild_id] if guild_id else await self._database.read(storage.guilds_of, user_id)

    async def refuse_list(self, guild_id: int, user_id: int, words: WordList) -> None:
        guild_ids = await self._servers_for(guild_id, user_id)
        for row in await self._database.read(storage.open_matches, guild_ids):
            same_name = guild_id and name_key(row.list_name) == name_key(words.name)
            if same_name or await asyncio.to_thread(
                _mostly_on, words.deck, await self._decks.load(row.deck_id)
            ):
                raise UserError(
                    f'That list is in use by the match "{row.name}". Pick another until the match ends.'
                )


def _mostly_on(deck: Deck, other: Deck) -> bool:
    """A copy with a few words more or fewer is the same list. One that shares a word by chance is not."""
    return 2 * sum(other.lists(entry.word) for entry in deck.entries) >= len(deck.entries)
