"""Lists that a feature keeps secret for a while: students may not play or see their words anywhere else."""

import asyncio
from collections.abc import Callable, Collection, Iterable

from msgspec import Struct
from sqlalchemy import Connection

from bot.engine.deck import Deck
from bot.errors import UserError
from bot.services.decks import Decks, StoredDeck
from bot.services.lists import WordList, name_key
from bot.storage.database import Database
from bot.storage.guilds import guilds_of


class SecretList(Struct, frozen=True):
    """A list that is secret just now. `refusal` is what a student who asks for it is told."""

    deck_id: str
    list_name: str
    refusal: str


class SecretWords:
    """Finds the secret lists. It asks the database, since a DM and its server may be in two processes."""

    def __init__(self, database: Database, decks: Decks) -> None:
        self._database = database
        self._decks = decks
        # Each gives one feature's secret lists in some servers.
        self.queries: list[Callable[[Connection, Collection[int]], Iterable[SecretList]]] = []

    async def decks(self, guild_ids: Collection[int]) -> list[StoredDeck]:
        """Ask each whether it `lists` a word."""
        return [await self._decks.load(each.deck_id) for each in await self._lists(guild_ids)]

    async def decks_for(self, guild_id: int, user_id: int) -> list[StoredDeck]:
        return await self.decks(await self._servers_for(guild_id, user_id))

    async def refuse_list(self, guild_id: int, user_id: int, words: WordList) -> None:
        for secret in await self._lists(await self._servers_for(guild_id, user_id)):
            same_name = guild_id and name_key(secret.list_name) == name_key(words.name)
            if same_name or await asyncio.to_thread(
                _mostly_on, words.deck, await self._decks.load(secret.deck_id)
            ):
                raise UserError(secret.refusal)

    async def _lists(self, guild_ids: Collection[int]) -> list[SecretList]:
        def find(connection: Connection) -> list[SecretList]:
            return [each for query in self.queries for each in query(connection, guild_ids)]

        return await self._database.read(find)

    async def _servers_for(self, guild_id: int, user_id: int) -> Collection[int]:
        """In a DM, the secrets that matter are those of the servers where this student has played."""
        return [guild_id] if guild_id else await self._database.read(guilds_of, user_id)


def _mostly_on(deck: Deck, other: Deck) -> bool:
    """A copy with a few words more or fewer is the same list. One that shares a word by chance is not."""
    return 2 * sum(other.lists(entry.word) for entry in deck.entries) >= len(deck.entries)
