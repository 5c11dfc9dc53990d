"""Small decks of chosen words, for games that play only part of a list."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random

from msgspec import Struct

from bot.engine.deck import Deck
from bot.engine.entries import Entry
from bot.engine.matching import match_key
from bot.engine.scrambling import scramble
from bot.services.decks import StoredDeck


class Selection(Struct, frozen=True):
    """A deck whose first `size` entries are to be played.

    The rest are their anagrams from the same list, which must count as good words and never be scrambles.
    """

    deck: StoredDeck
    size: int

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.deck.entries[: self.size]

    @property
    def guessing_mode(self) -> str:
        return "meanings" if any(entry.meaning for entry in self.entries) else "pairs"


def is_listed(word: str, decks: Iterable[Deck]) -> bool:
    return any(deck.shares_an_answer(word) for deck in decks)


def shuffled(deck: Deck, seed: int) -> Iterator[Entry]:
    entries = list(deck.entries)
    Random(seed).shuffle(entries)
    return iter(entries)


def select_words(
    candidates: Iterable[Entry], most: int, source: StoredDeck, secret_decks: Sequence[Deck]
) -> Selection | None:
    """The first candidates that can be played, with the language and strictness of `source`. Blocks."""

    def playable(entry: Entry) -> bool:
        if is_listed(entry.word, secret_decks):
            return False
        return scramble(source.cell(entry).answers[0], Random(0), source.forbids_as_scramble) is not None

    chosen = list(islice(filter(playable, candidates), most))
    if not chosen:
        return None
    words, letters = {entry.word for entry in chosen}, {_letters(source, entry) for entry in chosen}
    anagrams = [
        each for each in source.entries if each.word not in words and _letters(source, each) in letters
    ]
    return Selection(StoredDeck([*chosen, *anagrams], source.language, strict=source.strict), len(chosen))


def _letters(deck: Deck, entry: Entry) -> str:
    return "".join(sorted(match_key(deck.cell(entry).answers[0])))
