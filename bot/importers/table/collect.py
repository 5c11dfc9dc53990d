"""Gathers entries: leaves out what cannot be played, joins repeats and checks pairs."""

import re
from enum import StrEnum

from msgspec.structs import replace

from bot.engine.cells import read_cell
from bot.engine.lists.entries import LONGEST_ADDED_ANSWER, MOST_ADDED_ANSWERS, Entry, word_identity
from bot.engine.spelling.letters import MAX_LETTERS, can_scramble, tiles_of
from bot.engine.spelling.matching import same_letters
from bot.errors import UserError
from bot.importers.cells import LONGEST_WORD_CELL, cut_short, tidy, visible
from bot.importers.limits import MAX_ENTRIES, MAX_MEANING, MAX_UNITS, MAX_UNITS_A_WORD, refuse_count
from bot.importers.model import Cause, LineWarning, quoted
from bot.lexicon import load_lexicon

_MOST_SUGGESTIONS = 200  # each one searches the dictionary
_WORD = re.compile(r"[^\W_]+")


class _Fault(StrEnum):
    TOO_LONG = f"has over {MAX_LETTERS} letters"
    CELL_TOO_LONG = f"has over {LONGEST_WORD_CELL} characters"
    NO_SCRAMBLE = "cannot be scrambled"
    NO_LETTERS = "has no letters"


def clean_entry(word: str, meaning: str | None = None, sentence: str | None = None) -> Entry:
    """One entry typed by hand. Raises UserError if it cannot be played."""
    word = " ".join(visible(word).split())
    meaning, sentence = (tidy(visible(text or "")) or None for text in (meaning, sentence))
    fault = _fault(word)
    if fault and not (fault is _Fault.NO_SCRAMBLE and meaning):
        way_out = "Give it a meaning, or give" if fault is _Fault.NO_SCRAMBLE else "Give"
        raise UserError(
            f"{quoted(word)} {fault}. {way_out} a word with at least two different letters, "
            f"and at most {MAX_LETTERS}."
        )
    if any(len(text or "") > MAX_MEANING for text in (meaning, sentence)):
        raise UserError(
            f"A meaning or sentence can have at most {MAX_MEANING} characters. Give a shorter one."
        )
    return Entry(word=word, meaning=meaning, sentence=sentence)


def _fault(word: str) -> _Fault | None:
    """What is wrong with the part of a cell that would be scrambled."""
    if len(word) > LONGEST_WORD_CELL:
        return _Fault.TOO_LONG if _is_too_long(word[:LONGEST_WORD_CELL]) else _Fault.CELL_TOO_LONG
    # Reading a cell is slow, and whichever of these words it scrambles will do.
    if len(word) <= MAX_LETTERS and (words := _WORD.findall(word)) and all(map(can_scramble, words)):
        return None
    # The list's language is not known yet, and only decides which articles come off.
    answer = read_cell(word, "und").answers[0]
    if _is_too_long(answer):
        return _Fault.TOO_LONG
    if can_scramble(answer):
        return None
    return _Fault.NO_SCRAMBLE if tiles_of(answer) else _Fault.NO_LETTERS


def _is_too_long(text: str) -> bool:
    return len(text) > MAX_LETTERS and (len(text) > LONGEST_WORD_CELL or len(tiles_of(text)) > MAX_LETTERS)


class _Repeated:
    """The different meanings and units that the rows of one word have given it."""

    def __init__(self, first: Entry) -> None:
        self.meanings = {first.meaning.casefold(): first.meaning} if first.meaning else {}
        self.length = len(first.meaning or "")
        self.units = dict.fromkeys(first.units)


class Collector:
    """The entries of a list while it is being read, each word once."""

    def __init__(self) -> None:
        self.warnings: list[LineWarning] = []
        self.part_name = ""
        self._entries: dict[str, Entry] = {}
        self._places: dict[str, tuple[str, int]] = {}
        self._repeated: dict[str, _Repeated] = {}
        self._unit_spellings: dict[str, str] = {}
        self._suggestions = 0
        self._has_unscrambled = False
        self._has_too_many_units = False

    def add(self, line: int, entry: Entry) -> bool:
        """Add an entry, cutting long text. False if it is a repeat or cannot be played."""
        if not self._is_playable(line, entry):
            return False
        if max(len(entry.meaning or ""), len(entry.sentence or "")) > MAX_MEANING:
            entry = self._cut_short(line, entry)
        if entry.reading and _is_too_long(entry.reading):
            self.warn(
                line,
                f"The reading of {quoted(entry.word)} {_Fault.TOO_LONG}, so I kept only the word.",
                Cause.TOO_LONG,
            )
            entry = replace(entry, reading=None)
        if entry.also:
            entry = self._within_limits(line, entry)
        if entry.units and (units := self._spelled_alike(line, entry.units)) != entry.units:
            entry = replace(entry, units=units)
        identity = word_identity(entry.word)
        if identity in self._entries:
            self._repeat(line, identity, entry)
            return False
        if entry.scramble and not self._is_scramble(line, entry.scramble, entry.word):
            entry = replace(entry, scramble=None)
        self._entries[identity] = entry
        self._places[identity] = self.part_name, line
        refuse_count(len(self._entries), MAX_ENTRIES, "words")
        return True

    def entries(self) -> tuple[Entry, ...]:
        for identity, repeated in self._repeated.items():
            meaning = "; ".join(repeated.meanings.values())
            meaning = cut_short(meaning, MAX_MEANING) if len(repeated.meanings) > 1 else meaning
            self._entries[identity] = replace(
                self._entries[identity], meaning=meaning or None, units=tuple(repeated.units)
            )
        return tuple(self._entries.values())

    def _is_playable(self, line: int, entry: Entry) -> bool:
        fault = _fault(entry.word)
        if fault is _Fault.NO_SCRAMBLE and entry.meaning:
            if not (entry.reading or self._has_unscrambled):
                self._has_unscrambled = True
                self.warn(
                    line,
                    f"{quoted(entry.word)} {fault}. I kept such words for games that need no scramble.",
                    Cause.NO_SCRAMBLE,
                )
            return True
        if fault:
            lack = " and has no meaning" * (fault is _Fault.NO_SCRAMBLE)
            cause = f"{quoted(entry.word)} {fault}{lack}" if entry.word else "This row has no word"
            self.warn(line, f"{cause}, so I left it out.", Cause.UNPLAYABLE)
        return not fault

    def _cut_short(self, line: int, entry: Entry) -> Entry:
        for name, text in (("meaning", entry.meaning), ("sentence", entry.sentence)):
            if text and len(text) > MAX_MEANING:
                self.warn(
                    line,
                    f"The {name} of {quoted(entry.word)} is long, so I cut it at {MAX_MEANING} characters.",
                    Cause.TOO_LONG,
                )
        meaning, sentence = (
            text and cut_short(text, MAX_MEANING) for text in (entry.meaning, entry.sentence)
        )
        return replace(entry, meaning=meaning, sentence=sentence)

    def _within_limits(self, line: int, entry: Entry) -> Entry:
        also = tuple(each for each in entry.also if len(each) <= LONGEST_ADDED_ANSWER)[:MOST_ADDED_ANSWERS]
        if also != entry.also:
            limit = f"{MOST_ADDED_ANSWERS} more answers of up to {LONGEST_ADDED_ANSWER} characters"
            self.warn(
                line, f"{quoted(entry.word)} can have {limit}, so I left the others out.", Cause.TOO_LONG
            )
        return replace(entry, also=also)

    def _spelled_alike(self, line: int, units: tuple[str, ...]) -> tuple[str, ...]:
        """Spell units as they were first spelled: `unit 1` is the `Unit 1` that came before it."""
        spellings, kept = self._unit_spellings, []
        for unit in units[:MAX_UNITS_A_WORD]:
            if len(spellings) < MAX_UNITS or unit.casefold() in spellings:
                kept.append(spellings.setdefault(unit.casefold(), unit))
        if len(kept) < len(units):
            self._warn_of_units(line)
        return tuple(dict.fromkeys(kept))

    def _warn_of_units(self, line: int) -> None:
        if not self._has_too_many_units:
            self._has_too_many_units = True
            limits = f"A list can have {MAX_UNITS:,} units, and a word can be in {MAX_UNITS_A_WORD}"
            self.warn(
                line, f"{limits}. From here on I kept the words, but not their further units.", Cause.UNITS
            )

    def _repeat(self, line: int, identity: str, again: Entry) -> None:
        first = self._entries[identity]
        if identity not in self._repeated:
            self._repeated[identity] = _Repeated(first)
        repeated, outcome = self._repeated[identity], "kept it once"
        if new_units := [unit for unit in again.units if unit not in repeated.units]:
            room = MAX_UNITS_A_WORD - len(repeated.units)
            if len(new_units) > room:
                self._warn_of_units(line)
            elif repeated.units:
                outcome += ", in each of its units"
            repeated.units |= dict.fromkeys(new_units[:room])
        if again.meaning and again.meaning.casefold() not in repeated.meanings:
            repeated.meanings[again.meaning.casefold()] = again.meaning
            repeated.length += len(f"; {again.meaning}")
            if len(repeated.meanings) > 1:
                outcome = "joined its meanings"
                outcome += f", and cut them at {MAX_MEANING} characters" * (repeated.length > MAX_MEANING)
        self._entries[identity] = replace(
            first,
            sentence=first.sentence or again.sentence,
            reading=first.reading or again.reading,
            also=tuple(dict.fromkeys(first.also + again.also))[:MOST_ADDED_ANSWERS],
        )
        part, earlier = self._places[identity]
        where = f"line {earlier}" + (f" of {quoted(part)}" if part != self.part_name else "")
        self.warn(line, f"{quoted(again.word)} is also on {where}, so I {outcome}.", Cause.REPEAT)

    def _is_scramble(self, line: int, scramble: str, word: str) -> bool:
        if len(scramble) > LONGEST_WORD_CELL or not same_letters(scramble, word):
            fault = f"{quoted(scramble)} and {quoted(word)} have different letters"
            self.warn(
                line,
                f"{fault}, so I will scramble the answer anew.{self._suggestion(scramble, word)}",
                Cause.PAIR,
            )
            return False
        if word_identity(scramble).replace(" ", "") == word_identity(word).replace(" ", ""):
            self.warn(
                line, f"{quoted(word)} is the same on both sides, so I will scramble it anew.", Cause.PAIR
            )
            return False
        return True

    def _suggestion(self, scramble: str, word: str) -> str:
        self._suggestions += 1
        if self._suggestions > _MOST_SUGGESTIONS or len(scramble) > MAX_LETTERS:
            return ""
        likely = load_lexicon("en").likely_word(scramble)
        return f" Did you mean {quoted(likely)}?" if likely and likely != word.lower() else ""

    def warn(self, line: int, message: str, cause: Cause) -> None:
        self.warnings.append(LineWarning(line, message, cause))
