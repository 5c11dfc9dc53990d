"""Small decks of chosen words, for games that play only a few words of a list."""

from collections.abc import Iterable, Iterator
from itertools import islice
from math import ceil
from random import Random

from bot.engine.deck import Deck
from bot.engine.entries import Entry
from bot.engine.scrambling import scramble
from bot.services.decks import StoredDeck
from bot.services.secrecy import Secrets

# A choice looks past this many words that are secret or unplayable, so that its cost is the same on any list.
_MOST_PASSED_OVER = 5000
_MOST_GIVEN_UP = 50  # words that were tried, and had no scramble
_BLOCK = 2000


def guessing_mode(deck: Deck) -> str:
    return "meanings" if deck.with_meanings().entries else "pairs"


def shuffled(deck: Deck, seed: int) -> Iterator[Entry]:
    """A long list is shuffled a block at a time, as it is read. Each block is spread over the whole list."""
    rng = Random(seed)
    starts = list(range(ceil(len(deck.entries) / _BLOCK)))
    rng.shuffle(starts)
    for start in starts:
        block = list(deck.entries[start :: len(starts)])
        rng.shuffle(block)
        yield from block


def scramblable(candidates: Iterable[Entry], deck: Deck) -> Iterator[Entry]:
    """Blocks."""
    given_up = 0
    for entry in candidates:
        if deck.may_scramble(word := deck.cell(entry).answers[0]):
            if scramble(word, Random(0), deck.forbids_as_scramble):
                yield entry
            elif (given_up := given_up + 1) == _MOST_GIVEN_UP:
                return


def select_words(
    candidates: Iterable[Entry], most: int, source: StoredDeck, secrets: Secrets
) -> StoredDeck | None:
    """The first candidates that can be played, as a part of `source`. Blocks."""
    looked_at = islice(candidates, most + _MOST_PASSED_OVER)
    free = (entry for entry in looked_at if not secrets.hides(entry, source.language))
    chosen = list(islice(scramblable(free, source), most))
    return source.part(chosen) if chosen else None
