"""Lists that a feature keeps secret for a while: students may not play or see their words anywhere else."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from bot.engine.deck import DeckOptions
from bot.engine.entries import Entry
from bot.engine.reversal import senses_of
from bot.errors import UserError
from bot.services.decks import Decks, StoredDeck
from bot.services.lists import WordList, name_key
from bot.storage.database import Database
from bot.storage.guilds import guilds_of


class SecretList(Struct, frozen=True):
    """A list that is secret just now. `refusal` is what a student who asks for it is told."""

    deck_id: str
    list_name: str | None  # None if the rest of that list is not secret
    refusal: str


def is_secret(entry: Entry, options: DeckOptions, secret_decks: Sequence[StoredDeck]) -> bool:
    """Whether playing this entry shows a secret answer: as its word or, from the other side, as its meaning."""
    for deck in secret_decks:
        shown = {entry.word}
        if entry.meaning and deck.options.is_reversed != options.is_reversed:
            shown.update(senses_of(entry), [entry.meaning])
        if any(map(deck.shares_an_answer, shown)):
            return True
    return False


class SecretWords:
    """Finds the secret lists. It asks the database, since a DM and its server may be in two processes."""

    def __init__(self, database: Database, decks: Decks) -> None:
        self._database = database
        self._decks = decks
        # Each gives one feature's secret lists in some servers.
        self.queries: list[Callable[[Connection, Collection[int]], Iterable[SecretList]]] = []

    async def decks(self, guild_ids: Collection[int]) -> list[StoredDeck]:
        """For `is_secret`."""
        return [await self._decks.load(each.deck_id) for each in await self._lists(guild_ids)]

    async def decks_for(self, guild_id: int, user_id: int) -> list[StoredDeck]:
        return await self.decks(await self._servers_for(guild_id, user_id))

    async def without_secrets(self, guild_id: int, user_id: int, words: WordList) -> WordList:
        """What a student may play of a list. One that is mostly secret is refused."""
        deck = words.deck
        for secret in await self._lists(await self._servers_for(guild_id, user_id)):
            if guild_id and secret.list_name and name_key(secret.list_name) == name_key(words.name):
                raise UserError(secret.refusal)
            rest = await asyncio.to_thread(_open_entries, deck, await self._decks.load(secret.deck_id))
            # A copy with a few words more or fewer is the same list. One that shares a word by chance is not.
            if 2 * len(rest) <= len(deck.entries):
                raise UserError(secret.refusal)
            if len(rest) < len(deck.entries):
                deck = self._decks.shared(await asyncio.to_thread(deck.part, rest))
        return replace(words, deck=deck)

    async def _lists(self, guild_ids: Collection[int]) -> list[SecretList]:
        def find(connection: Connection) -> list[SecretList]:
            return [each for query in self.queries for each in query(connection, guild_ids)]

        return await self._database.read(find)

    async def _servers_for(self, guild_id: int, user_id: int) -> Collection[int]:
        """In a DM, the secrets that matter are those of the servers where this student has played."""
        return [guild_id] if guild_id else await self._database.read(guilds_of, user_id)


def _open_entries(deck: StoredDeck, secret: StoredDeck) -> list[Entry]:
    return [entry for entry in deck.entries if not is_secret(entry, deck.options, [secret])]
