"""Gathers entries: leaves out what cannot be played, joins repeats and checks pairs."""

import re
from enum import StrEnum

from msgspec.structs import replace

from bot.engine.cells import read_cell
from bot.engine.lists.entries import LONGEST_ADDED_ANSWER, MOST_ADDED_ANSWERS, Entry, word_identity
from bot.engine.spelling.letters import MAX_LETTERS, can_scramble, tiles_of
from bot.engine.spelling.matching import same_letters
from bot.errors import UserError
from bot.importers.cells import LONGEST_WORD_CELL, cut_short, quoted, tidy, visible
from bot.importers.limits import MAX_ENTRIES, MAX_MEANING, MAX_UNITS, MAX_UNITS_A_WORD, refuse_count
from bot.importers.model import Cause, LineWarning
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
        raise UserError(f"A meaning or sentence can have at most {MAX_MEANING} characters. Shorten it.")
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


class Collector:
    """The entries of a list while it is being read, each word once, and the warnings of each of its parts."""

    def __init__(self) -> None:
        self._parts: list[tuple[str, list[LineWarning]]] = []
        self._entries: dict[str, Entry] = {}
        self._places: dict[str, tuple[str, int]] = {}
        self._meanings: dict[str, set[str]] = {}  # of the words that came again
        self._unit_spellings: dict[str, str] = {}
        self._suggestions = 0
        self._said: set[str] = set()

    def start_part(self, name: str, warnings: list[LineWarning]) -> None:
        self._parts.append((name, warnings))

    def warn(self, line: int, message: str, cause: Cause) -> None:
        self._parts[-1][1].append(LineWarning(line, message, cause))

    def warnings(self) -> tuple[LineWarning, ...]:
        return tuple(
            replace(each, message=f"In {quoted(name)}: {each.message}") if name else each
            for name, warnings in self._parts
            for each in sorted(warnings, key=lambda warning: warning.line)
        )

    def entries(self) -> tuple[Entry, ...]:
        return tuple(self._entries.values())

    def add(self, line: int, entry: Entry) -> bool:
        """Add an entry, cutting long text. False if it is a repeat or cannot be played."""
        if not self._is_playable(line, entry):
            return False
        entry, identity = self._within_limits(line, entry), word_identity(entry.word)
        if identity in self._entries:
            self._repeat(line, identity, entry)
            return False
        if entry.scramble and not self._is_scramble(line, entry.scramble, entry.word):
            entry = replace(entry, scramble=None)
        self._entries[identity], self._places[identity] = entry, (self._parts[-1][0], line)
        refuse_count(len(self._entries), MAX_ENTRIES, "words")
        return True

    def _is_playable(self, line: int, entry: Entry) -> bool:
        fault = _fault(entry.word)
        if fault is _Fault.NO_SCRAMBLE and entry.meaning:
            if not entry.reading and self._is_first(Cause.NO_SCRAMBLE):
                message = f"{quoted(entry.word)} {fault}. I kept such words for games that need no scramble."
                self.warn(line, message, Cause.NO_SCRAMBLE)
            return True
        if fault:
            lack = " and has no meaning" * (fault is _Fault.NO_SCRAMBLE)
            cause = f"{quoted(entry.word)} {fault}{lack}" if entry.word else "This row has no word"
            self.warn(line, f"{cause}, so I left it out.", Cause.UNPLAYABLE)
        return not fault

    def _is_first(self, cause: Cause) -> bool:
        is_new = cause not in self._said
        self._said.add(cause)
        return is_new

    def _within_limits(self, line: int, entry: Entry) -> Entry:
        for name, text in (("meaning", entry.meaning), ("sentence", entry.sentence)):
            if text and len(text) > MAX_MEANING:
                message = f"I cut the long {name} of {quoted(entry.word)} at {MAX_MEANING} characters."
                self.warn(line, message, Cause.TOO_LONG)
                entry = replace(entry, **{name: cut_short(text, MAX_MEANING)})
        if entry.reading and _is_too_long(entry.reading):
            message = f"The reading of {quoted(entry.word)} {_Fault.TOO_LONG}, so I kept only the word."
            self.warn(line, message, Cause.TOO_LONG)
            entry = replace(entry, reading=None)
        also = tuple(each for each in entry.also if len(each) <= LONGEST_ADDED_ANSWER)[:MOST_ADDED_ANSWERS]
        if also != entry.also:
            limit = f"{MOST_ADDED_ANSWERS} more answers of up to {LONGEST_ADDED_ANSWER} characters"
            self.warn(line, f"{quoted(entry.word)} can have {limit}, so I left some out.", Cause.TOO_LONG)
        return replace(entry, also=also, units=entry.units and self._units(line, entry.units))

    def _units(self, line: int, units: tuple[str, ...]) -> tuple[str, ...]:
        """The units that there is room for, as first spelled: `unit 1` is the `Unit 1` that came before it."""
        spellings, kept = self._unit_spellings, []
        for unit in units[:MAX_UNITS_A_WORD]:
            if len(spellings) < MAX_UNITS or unit.casefold() in spellings:
                kept.append(spellings.setdefault(unit.casefold(), unit))
        if len(kept) < len(units) and self._is_first(Cause.UNITS):
            limits = f"A list can have {MAX_UNITS:,} units, and a word can be in {MAX_UNITS_A_WORD}"
            self.warn(line, f"{limits}. From here on I kept the words without further units.", Cause.UNITS)
        return tuple(dict.fromkeys(kept))

    def _repeat(self, line: int, identity: str, again: Entry) -> None:
        first = self._entries[identity]
        units = self._units(line, tuple(dict.fromkeys(first.units + again.units)))
        outcome = "kept it once" + ", in each of its units" * (first.units not in ((), units))
        meaning = first.meaning or again.meaning
        known = self._meanings.setdefault(identity, set())
        known.update([meaning.casefold()] if meaning and not known else ())
        if again.meaning and again.meaning.casefold() not in known:
            known.add(again.meaning.casefold())
            joined = f"{meaning}; {again.meaning}"
            meaning, outcome = cut_short(joined, MAX_MEANING), "joined its meanings"
            outcome += f", and cut them at {MAX_MEANING} characters" * (meaning != joined)
        also = tuple(dict.fromkeys(first.also + again.also))[:MOST_ADDED_ANSWERS]
        sentence, reading = first.sentence or again.sentence, first.reading or again.reading
        first = replace(first, sentence=sentence, reading=reading)
        self._entries[identity] = replace(first, meaning=meaning, units=units, also=also)
        part, earlier = self._places[identity]
        where = f"line {earlier}" + (f" of {quoted(part)}" if part != self._parts[-1][0] else "")
        self.warn(line, f"{quoted(again.word)} is also on {where}, so I {outcome}.", Cause.REPEAT)

    def _is_scramble(self, line: int, scramble: str, word: str) -> bool:
        if len(scramble) > LONGEST_WORD_CELL or not same_letters(scramble, word):
            self._suggestions += 1
            may_suggest = self._suggestions <= _MOST_SUGGESTIONS and len(scramble) <= MAX_LETTERS
            likely = may_suggest and load_lexicon("en").likely_word(scramble)
            hint = f" Did you mean {quoted(likely)}?" if likely and likely != word.lower() else ""
            fault = f"{quoted(scramble)} and {quoted(word)} have different letters"
            self.warn(line, f"{fault}, so I will scramble the answer anew.{hint}", Cause.PAIR)
        elif word_identity(scramble).replace(" ", "") == word_identity(word).replace(" ", ""):
            self.warn(line, f"{quoted(word)} is the same on both sides, so I will scramble it.", Cause.PAIR)
        else:
            return True
        return False
