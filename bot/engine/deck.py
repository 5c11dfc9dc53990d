"""The words of a game: a list as it stood when the game began."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

from bot.engine.entries import Entry, kind_of
from bot.engine.matching import match_key
from bot.engine.scrambling import scramble

_SHUFFLE_ROUNDS = 48


class Dictionary(Protocol):
    """Knows a language's real words, and its offensive ones."""

    def is_word(self, text: str) -> bool: ...

    def is_offensive(self, text: str) -> bool: ...


class Deck:
    """A list's entries with its dictionary. It never changes, and all the games on one list share it."""

    def __init__(self, entries: Sequence[Entry], dictionary: Dictionary, *, strict: bool = False) -> None:
        self.entries = tuple(entries)
        self.strict = strict
        self._dictionary = dictionary
        self._keys = frozenset(match_key(entry.word) for entry in self.entries)
        self.kind = kind_of(self.entries)

    def key(self, text: str) -> str:
        return match_key(text, strict=self.strict)

    def lists(self, text: str) -> bool:
        return match_key(text) in self._keys

    def knows(self, text: str) -> bool:
        return self.lists(text) or self._dictionary.is_word(text)

    def forbids_as_scramble(self, text: str) -> bool:
        return self.lists(text) or self._dictionary.is_offensive(text)

    def scramble(self, word: str, rng: Random) -> tuple[str, ...] | None:
        """A scramble that is a real word looks solved already, so it is the last resort."""

        def unfit_or_real(text: str) -> bool:
            return self.forbids_as_scramble(text) or self._dictionary.is_word(text)

        return scramble(word, rng, unfit_or_real) or scramble(word, rng, self.forbids_as_scramble)

    def shuffled(self, seed: int, position: int) -> Entry:
        """The entry at `position` of the seed's shuffle.

        The swap-or-not shuffle finds one position alone, so a game needs no list of the words it has used.
        """
        size = len(self.entries)
        rng = Random(seed)
        for _ in range(_SHUFFLE_ROUNDS):
            partner = (rng.randrange(size) - position) % size
            coins = rng.getrandbits(64)
            if (coins & (max(position, partner) * 2 + 1)).bit_count() % 2:
                position = partner
        return self.entries[position]
