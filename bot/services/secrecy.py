"""Which words are secret, and from whom. `secret_words.py` keeps this up to date.

A word is secret while a feature keeps its whole list secret, or while it is the open word of a game that has
a claim on it. Two games may want the same word, so claims are ranked and the weaker game gives way.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from msgspec import Struct

from bot.engine.cells import right_keys
from bot.engine.dealing import Secrecy
from bot.engine.lists.deck import Deck, cell_of
from bot.engine.lists.entries import Entry
from bot.engine.lists.reversal import senses_of
from bot.language import Phrase

_MOST_TRIED = 5000
_SAMPLE_FOR_A_REFUSAL = 5


class Claim(IntEnum):
    """How strongly a game holds its open word."""

    NONE = 0  # practice, and any game in a DM
    OWNER = 1  # secret from the game's one player
    STUDENT = 2  # a class game that a student started
    ENDLESS = 3  # its word may stay open for days, and another will do as well
    TEACHER = 4
    ALL_DAY = 5  # a game that runs beside the class's, and so stays open through many of them
    FIXED = 6  # its words come from a secret list, in an order that nothing may change


class OpenWord(Struct, frozen=True):
    """The word that a game has a claim on."""

    game_id: int
    claim: Claim
    owner_id: int | None
    entry: Entry
    language: str
    unattended: bool = False  # nobody is playing it, so it goes to a student who must finish theirs


class KeptList(Struct, frozen=True):
    """The answers of a list that is secret as a whole."""

    parent_id: int
    refusal: Phrase
    language: str
    keys: frozenset[str]


def answer_keys(entry: Entry, language: str) -> frozenset[str]:
    """Every way to write the entry's answer: with and without articles, its alternatives and its reading."""
    entries = [entry, Entry(entry.reading)] if entry.reading else [entry]
    return frozenset(key for each in entries for key in right_keys(cell_of(each, language)) if key)


_recent_answer_keys = lru_cache(maxsize=16384)(answer_keys)


@lru_cache(maxsize=16384)
def _shown_keys(entry: Entry, language: str) -> frozenset[str]:
    """The answers that playing an entry gives away: its own and, for the other direction, its meaning."""
    senses = (answer_keys(Entry(sense), language) for sense in senses_of(entry))
    return answer_keys(entry, language).union(*senses)


class ServerSecrets:
    """One server's secrets. Threads read them, so each value is replaced and never changed."""

    def __init__(self) -> None:
        self.lists: tuple[KeptList, ...] = ()
        self.open_words: dict[int, OpenWord] = {}  # by game
        # By the one student from whom the word is secret, or None, and by answer key.
        self._holders: dict[tuple[int | None, str], tuple[OpenWord, ...]] = {}
        self._languages: dict[str, int] = {}  # how many open words are in each

    def set_open_word(self, game_id: int, word: OpenWord | None) -> None:
        if old := self.open_words.pop(game_id, None):
            self._index(old, held=False)
        if word:
            self.open_words[game_id] = word
            self._index(word, held=True)

    def _index(self, word: OpenWord, *, held: bool) -> None:
        for key in _recent_answer_keys(word.entry, word.language):
            place = word.owner_id, key
            others = tuple(each for each in self._holders.get(place, ()) if each is not word)
            if held or others:
                self._holders[place] = (*others, word) if held else others
            else:
                del self._holders[place]
        counts = dict(self._languages)
        counts[word.language] = counts.get(word.language, 0) + (1 if held else -1)
        self._languages = {language: count for language, count in counts.items() if count}

    def lists_with(self, entry: Entry, language: str) -> Iterator[KeptList]:
        for kept in self.lists:
            if any(not kept.keys.isdisjoint(_shown_keys(entry, each)) for each in {language, kept.language}):
                yield kept

    def games_with(self, entry: Entry, language: str, student_id: int | None) -> Iterator[OpenWord]:
        if languages := self._languages:
            # A cell is also read in the secret's language, as a short file's own may have been misjudged.
            for key in frozenset().union(*(_shown_keys(entry, each) for each in {language, *languages})):
                for owner_id in {None, student_id}:
                    yield from self._holders.get((owner_id, key), ())


class Secrets(Struct, frozen=True):
    """What is secret from one student or, with no `student_id`, from a class."""

    servers: Sequence[ServerSecrets]
    student_id: int | None = None
    lists_only: bool = False  # for choosing words that are dealt later, when other words will be open

    def hides(self, entry: Entry, language: str = "und") -> bool:
        return any(self.lists_with(entry, language)) or any(self.games_with(entry, language))

    def hides_all(self, deck: Deck) -> bool:
        """Of a very long list it tries an even sample. Blocks."""
        sample = deck.entries[:: len(deck.entries) // _MOST_TRIED + 1]
        return all(self.hides(entry, deck.language) for entry in sample)

    def lists_with(self, entry: Entry, language: str) -> Iterator[KeptList]:
        return (kept for server in self.servers for kept in server.lists_with(entry, language))

    def games_with(self, entry: Entry, language: str) -> Iterator[OpenWord]:
        servers = () if self.lists_only else self.servers
        return (word for server in servers for word in server.games_with(entry, language, self.student_id))

    def refusal(self, deck: Deck) -> Phrase:
        """For words of which none can be played."""
        sample = deck.entries[:_SAMPLE_FOR_A_REFUSAL]
        kept = next((kept for entry in sample for kept in self.lists_with(entry, deck.language)), None)
        if kept:
            return kept.refusal
        return Phrase(
            "Those words are open in another game or in your homework. Pick others, or come back after that."
        )


class GameSecrets(Struct, frozen=True):
    """Tells the engine what one game may do with each word."""

    secrets: Secrets
    game_id: int
    parent_id: int | None
    claim: Claim
    language: str

    def __call__(self, entry: Entry) -> Secrecy:
        lists = self.secrets.lists_with(entry, self.language)
        if self.claim is Claim.FIXED:
            in_another = any(each.parent_id != self.parent_id for each in lists)
            return Secrecy.UNREVEALED if in_another else Secrecy.NONE
        if any(lists):
            return Secrecy.SECRET
        games = self.secrets.games_with(entry, self.language)
        holders = [each for each in games if each.game_id != self.game_id]
        if not holders:
            return Secrecy.NONE
        if self.claim is Claim.OWNER and all(each.unattended for each in holders):
            return Secrecy.LAST_RESORT
        strongest = max(each.claim for each in holders)
        # A teacher's game is never cut short by its equal, or by a student who keeps a word open.
        if self.claim < max(strongest, Claim.ENDLESS):
            return Secrecy.SECRET
        if self.claim > strongest:
            return Secrecy.LAST_RESORT
        equals = (each for each in holders if each.claim == strongest)
        return Secrecy.SHARED if all(self._is_same_word(entry, each) for each in equals) else Secrecy.TELLING

    def _is_same_word(self, entry: Entry, held: OpenWord) -> bool:
        """If not, it is played from the other side, and its meaning is the held word."""
        theirs = _recent_answer_keys(held.entry, held.language)
        return any(theirs & _recent_answer_keys(entry, each) for each in {self.language, held.language})
