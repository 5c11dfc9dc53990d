"""Meanings from the built-in lists, for the words of an English list that have none."""

from collections.abc import Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.cells import Cell, read_cell
from bot.engine.lists.entries import Entry, word_identity
from bot.importers import read_word_list
from bot.lexicon import is_surely_english
from bot.services.words.builtin_lists import builtin_file, builtin_language, builtin_names

_PLAINEST_LIST = "general"  # It has a word's usual sense, where `science` may have a special one.
_SHOWN = 3
_NOUN_OPENINGS = ("a ", "an ", "the ", "one ", "something ", "someone", "your ", "what ", "where ", "how ")


class MeaningOffer(Struct, frozen=True):
    """How many of a list's words have no meaning, and what the built-in lists have for them."""

    bare: int
    found: int = 0
    first_found: tuple[Entry, ...] = ()
    needs_language: bool = False  # some would be found, but the words may not be English


def offer_for(entries: Sequence[Entry], language: str, *, language_was_given: bool) -> MeaningOffer | None:
    """Find the meanings to offer. None unless the list is English and lacks some. Call it in a thread."""
    bare = [entry for entry in entries if not entry.meaning]
    if language != "en" or not bare:
        return None
    found = [entry for entry in with_offered_meanings(bare) if entry.meaning]
    if found and not (language_was_given or is_surely_english([entry.word for entry in entries])):
        return MeaningOffer(len(bare), needs_language=True)
    return MeaningOffer(
        len(bare), len(found), tuple(Entry(each.word, each.meaning) for each in found[:_SHOWN])
    )


def with_offered_meanings(entries: Sequence[Entry]) -> list[Entry]:
    """Fill the gaps that can be filled, keeping a teacher's own meanings. Call it in a thread."""
    return [entry if entry.meaning else _filled(entry) for entry in entries]


def _filled(entry: Entry) -> Entry:
    cell = read_cell(entry.word, "en")
    meanings = _builtin_meanings().get(word_identity(cell.answers[0]), ())
    meaning = next((each for each in meanings if _suits(each, cell)), None)
    return replace(entry, meaning=meaning) if meaning else entry


def _suits(meaning: str, cell: Cell) -> bool:
    """Whether a meaning fits the cell: `to train` is no railway, and `bank (river)` may name another sense."""
    if cell.note:
        return False
    if cell.article.lower() == "to":
        return meaning.startswith("to ") and not meaning.startswith("to do with ")
    return not cell.article or meaning.startswith(_NOUN_OPENINGS)


@cache
def _builtin_meanings() -> dict[str, list[str]]:
    meanings: dict[str, list[str]] = {}
    english = [name for name in builtin_names() if builtin_language(name) == "en"]
    for name in sorted(english, key=lambda name: name != _PLAINEST_LIST):
        # Not from its deck, which would stay in memory.
        for entry in read_word_list(builtin_file(name)).entries:
            if entry.meaning:
                meanings.setdefault(word_identity(entry.word), []).append(entry.meaning)
    return meanings
