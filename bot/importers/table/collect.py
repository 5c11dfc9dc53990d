"""Gathers entries: leaves out what cannot be played, joins repeats and checks pairs."""

from msgspec.structs import replace

from bot.engine.entries import Entry, word_identity
from bot.engine.letters import MAX_LETTERS, can_scramble, tiles_of
from bot.engine.matching import same_letters
from bot.errors import UserError
from bot.importers.cells import LONGEST_WORD_CELL, tidy, visible
from bot.importers.limits import MAX_ENTRIES, refuse_count
from bot.importers.model import LineWarning, quoted

_MOST_SUGGESTIONS = 200  # each one searches the dictionary


def clean_entry(word: str, meaning: str | None = None, sentence: str | None = None) -> Entry:
    """One entry typed by hand. Raises UserError if it cannot be played."""
    word = " ".join(visible(word).split())
    if fault := _fault(word):
        raise UserError(
            f"{fault}. Give a word with at least two different letters, and at most {MAX_LETTERS}."
        )
    return Entry(
        word=word,
        meaning=tidy(visible(meaning or "")) or None,
        sentence=tidy(visible(sentence or "")) or None,
    )


def _fault(word: str) -> str | None:
    if len(word) > MAX_LETTERS and (len(word) > LONGEST_WORD_CELL or len(tiles_of(word)) > MAX_LETTERS):
        return f"{quoted(word)} has over {MAX_LETTERS} letters"
    return None if can_scramble(word) else f"{quoted(word)} cannot be scrambled"


class Collector:
    """The entries of a list while it is being read, each word once."""

    def __init__(self, warnings: list[LineWarning]) -> None:
        self._warnings = warnings
        self._entries: dict[str, Entry] = {}
        self._lines: dict[str, int] = {}
        self._repeated: dict[str, dict[str, str]] = {}
        self._suggestions = 0

    def add(self, line: int, word: str, meaning: str = "", scramble: str = "", sentence: str = "") -> bool:
        """Whether the word is new to the list and playable."""
        if fault := _fault(word) if word else "This row has no word":
            self._warn(line, f"{fault}, so I left it out.")
            return False
        identity = word_identity(word)
        if identity in self._entries:
            self._repeat(line, identity, Entry(word=word, meaning=meaning, sentence=sentence))
            return False
        if scramble and not self._is_scramble(line, scramble, word):
            scramble = ""
        self._entries[identity] = Entry(
            word=word, meaning=meaning or None, scramble=scramble or None, sentence=sentence or None
        )
        self._lines[identity] = line
        refuse_count(len(self._entries), MAX_ENTRIES, "words")
        return True

    def entries(self) -> tuple[Entry, ...]:
        for identity, meanings in self._repeated.items():
            first = self._entries[identity]
            joined = "; ".join(meanings.values()) or None
            self._entries[identity] = replace(first, meaning=joined)
        return tuple(self._entries.values())

    def _repeat(self, line: int, identity: str, again: Entry) -> None:
        first = self._entries[identity]
        if identity not in self._repeated:
            self._repeated[identity] = {first.meaning.casefold(): first.meaning} if first.meaning else {}
        meanings, outcome = self._repeated[identity], "kept it once"
        if again.meaning and again.meaning.casefold() not in meanings:
            meanings[again.meaning.casefold()] = again.meaning
            outcome = "joined its meanings" if len(meanings) > 1 else outcome
        if again.sentence and not first.sentence:
            self._entries[identity] = replace(first, sentence=again.sentence)
        self._warn(line, f"{quoted(again.word)} is also on line {self._lines[identity]}, so I {outcome}.")

    def _is_scramble(self, line: int, scramble: str, word: str) -> bool:
        if len(scramble) > LONGEST_WORD_CELL or not same_letters(scramble, word):
            fault = f"{quoted(scramble)} and {quoted(word)} have different letters"
            self._warn(
                line, f"{fault}, so I will scramble the answer anew.{self._suggestion(scramble, word)}"
            )
            return False
        if word_identity(scramble).replace(" ", "") == word_identity(word).replace(" ", ""):
            self._warn(line, f"{quoted(word)} is the same on both sides, so I will scramble it anew.")
            return False
        return True

    def _suggestion(self, scramble: str, word: str) -> str:
        from bot.lexicon import load_lexicon

        self._suggestions += 1
        if self._suggestions > _MOST_SUGGESTIONS or len(scramble) > MAX_LETTERS:
            return ""
        likely = load_lexicon("en").likely_word(scramble)
        return f" Did you mean {quoted(likely)}?" if likely and likely != word.lower() else ""

    def _warn(self, line: int, message: str) -> None:
        self._warnings.append(LineWarning(line, message))
