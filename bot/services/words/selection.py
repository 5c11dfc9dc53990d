"""Small decks of chosen words, for games that play only a few words of a list."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import ceil
from random import Random

from bot.engine.dealing import can_deal
from bot.engine.lists.deck import Deck
from bot.engine.lists.entries import Entry
from bot.engine.mode import Mode
from bot.engine.modes import all_modes, default_mode, mode_suiting
from bot.services.words.decks import StoredDeck

# A choice looks past this many words that are unplayable, so that its cost is the same on any list.
_MOST_PASSED_OVER = 5000
_MOST_GIVEN_UP = 50  # words that were tried, and could not be played
_BLOCK = 2000


def guessing_mode(deck: Deck) -> str:
    """Choose the mode that suits a deck, as `default_mode` does, but never one that swaps letters."""
    if not deck.can_scramble:
        return default_mode(deck)
    return mode_suiting("meanings" if deck.with_meanings().entries else "pairs")


def shuffled(deck: Deck, seed: int) -> Iterator[Entry]:
    """Yield the entries in a random order, shuffling a long list one evenly spread block at a time."""
    rng = Random(seed)
    starts = list(range(ceil(len(deck.entries) / _BLOCK)))
    rng.shuffle(starts)
    for start in starts:
        block = list(deck.entries[start :: len(starts)])
        rng.shuffle(block)
        yield from block


def _playable(candidates: Iterable[Entry], deck: Deck, modes: Sequence[str]) -> Iterator[Entry]:
    given_up = 0
    for entry in candidates:
        worth_trying = [mode for mode in modes if _is_worth_trying(all_modes()[mode], entry, deck)]
        if any(can_deal(mode, entry, deck) for mode in worth_trying):
            yield entry
        elif worth_trying and (given_up := given_up + 1) == _MOST_GIVEN_UP:
            return


def _is_worth_trying(mode: Mode, entry: Entry, deck: Deck) -> bool:
    return bool(entry.meaning) if mode.needs_meanings else deck.may_scramble(deck.cell(entry).answers[0])


def require_playable(deck: Deck, mode_name: str) -> None:
    """Raise the mode's own reason if it can play no word of the deck. Call it in a thread."""
    mode = all_modes()[mode_name]
    if not any(_playable(islice(mode.words(deck).entries, _MOST_PASSED_OVER), deck, [mode_name])):
        raise mode.why_unplayable(deck)


def select_words(
    candidates: Iterable[Entry], most: int, source: StoredDeck, modes: Sequence[str]
) -> StoredDeck | None:
    """Make a part of `source` from the first candidates that one of the modes can play. Call it in a thread."""
    looked_at = islice(candidates, most + _MOST_PASSED_OVER)
    chosen = list(islice(_playable(looked_at, source, modes), most))
    return source.part(chosen) if chosen else None
