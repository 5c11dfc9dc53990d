"""What a word list holds."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from bot.engine.spelling.folding import plain_form

Kind = Literal["meanings", "pairs", "words"]

# The limits of `Entry.also`.
MOST_ADDED_ANSWERS = 20
LONGEST_ADDED_ANSWER = 100
# No message shows more of a meaning or sentence, and nothing in play reads more. A list can hold more: an
# earlier release kept any length, and a reversed list joins all the words that share a meaning.
LONGEST_PLAYED_TEXT = 2000


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    """One line of a word list. Change one with `msgspec.structs.replace`, which keeps its other fields."""

    word: str
    meaning: str | None = None
    scramble: str | None = None
    sentence: str | None = None
    units: tuple[str, ...] = ()
    reading: str | None = None
    also: tuple[str, ...] = ()  # right answers that a teacher added, leaving the word as it is


def played_meaning(entry: Entry) -> str:
    """As much of an entry's meaning as play reads. Empty if it has none."""
    return (entry.meaning or "")[:LONGEST_PLAYED_TEXT]


def kind_of(entries: Sequence[Entry]) -> Kind:
    """Tell what kind of list this is from its entries alone, so that an export reads back as the same kind."""
    if any(entry.scramble for entry in entries):
        return "pairs"
    return "meanings" if any(entry.meaning for entry in entries) else "words"


def word_identity(word: str) -> str:
    """What makes two entries the same word, within a list and across lists, games and reports.

    Only case, spacing and width are ignored. This is stricter than judging a guess: `papa` and `papá`,
    `resign` and `re-sign`, and `Maße` and `Masse` are two words each.
    """
    if word.isascii():
        return " ".join(word.lower().split())
    lowered = plain_form(word).replace("İ", "i").lower()
    return " ".join(lowered.replace("’", "'").replace("ς", "σ").split())
