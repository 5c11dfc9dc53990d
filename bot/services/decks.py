"""Decks with a stored identity, shared in memory by all who use them."""

import asyncio
import hashlib
import zlib
from collections.abc import Sequence
from weakref import WeakValueDictionary

import msgspec
from sqlalchemy import Connection

from bot.engine.deck import Deck
from bot.engine.entries import Entry
from bot.lexicon import guess_language, load_lexicon
from bot.storage import decks as storage
from bot.storage.database import Database

# Entries are encoded and decoded in pieces, so that the thread lets the event loop run between them.
_PIECE = 2000
_DECODER = msgspec.json.Decoder(list[Entry])


class StoredDeck(Deck):
    """A deck named by a hash of its content. Making one blocks, as it may load a dictionary."""

    def __init__(
        self, entries: Sequence[Entry], language: str | None = None, *, strict: bool = False
    ) -> None:
        language = language or guess_language([entry.word for entry in entries])
        super().__init__(entries, load_lexicon(language), language, strict=strict)
        pieces = (
            msgspec.json.encode(self.entries[at : at + _PIECE]) for at in range(0, len(entries), _PIECE)
        )
        encoded = b"\n".join(pieces)
        self.id = hashlib.sha256(f"{self.language} {strict} ".encode() + encoded).hexdigest()[:32]
        self._packed = zlib.compress(encoded, 1)

    def store(self, connection: Connection) -> None:
        """Call this in the transaction that refers to the deck: unused decks are dropped."""
        if not storage.has_deck(connection, self.id):
            about = {
                "language": self.language,
                "strict": self.strict,
                "kind": self.kind,
                "size": len(self.entries),
            }
            storage.add_deck(connection, {"id": self.id, "entries": self._packed, **about})


def _unpack(deck_id: str, packed: bytes, language: str, strict: bool) -> StoredDeck:
    entries = [entry for piece in zlib.decompress(packed).splitlines() for entry in _DECODER.decode(piece)]
    deck = StoredDeck(entries, language, strict=strict)
    deck.id = deck_id  # it stays what it was, even if entries have come to be encoded otherwise
    return deck


class Decks:
    """Makes and loads decks, keeping one copy of each in memory."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_use: WeakValueDictionary[str, StoredDeck] = WeakValueDictionary()

    async def make(
        self, entries: Sequence[Entry], language: str | None = None, *, strict: bool = False
    ) -> StoredDeck:
        """A deck that is not stored yet. With no language given, the words decide."""
        deck = await asyncio.to_thread(StoredDeck, entries, language, strict=strict)
        return self._in_use.setdefault(deck.id, deck)

    async def load(self, deck_id: str) -> StoredDeck:
        if deck := self._in_use.get(deck_id):
            return deck
        row = await self._database.read(storage.deck, deck_id)
        deck = await asyncio.to_thread(_unpack, deck_id, row.entries, row.language, row.strict)
        return self._in_use.setdefault(deck_id, deck)
