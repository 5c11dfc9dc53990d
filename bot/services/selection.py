"""Small decks of chosen words, for games that play only a few words of a list."""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

from bot.engine.deck import Deck
from bot.engine.entries import Entry
from bot.engine.scrambling import scramble
from bot.services.decks import StoredDeck
from bot.services.secrecy import Secrets


def guessing_mode(deck: Deck) -> str:
    return "meanings" if any(entry.meaning for entry in deck.entries) else "pairs"


def shuffled(deck: Deck, seed: int) -> Iterator[Entry]:
    entries = list(deck.entries)
    Random(seed).shuffle(entries)
    return iter(entries)


def select_words(
    candidates: Iterable[Entry], most: int, source: StoredDeck, secrets: Secrets
) -> StoredDeck | None:
    """The first candidates that can be played, as a part of `source`. Blocks."""

    def playable(entry: Entry) -> bool:
        if secrets.hides(entry, source.language):
            return False
        return scramble(source.cell(entry).answers[0], Random(0), source.forbids_as_scramble) is not None

    chosen = list(islice(filter(playable, candidates), most))
    return source.part(chosen) if chosen else None
