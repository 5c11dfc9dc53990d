"""Keeps the offensive parts of a student's own file out of a server's channels."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bot.engine.lists.entries import Entry
from bot.errors import UserError
from bot.language import Phrase
from bot.lexicon import guess_language
from bot.lexicon.text_filter import TextFilter

_NAMELESS = "file"


class Screened(NamedTuple):
    """What of a file may be posted, and the words of the entries that may not."""

    name: str
    entries: list[Entry]
    left_out: list[str]


def screen(name: str, entries: Sequence[Entry]) -> Screened:
    """Leave offensive entries out of a student's file. Call it in a thread.

    An entry goes whole if any of its cells is caught, since any of them can reach a card.
    """
    words, meanings = [each.word for each in entries], [each.meaning for each in entries if each.meaning]
    text_filter = TextFilter({guess_language(words), guess_language(meanings)})
    is_caught = cache(text_filter.catches)

    def is_unfit(entry: Entry) -> bool:
        cells = entry.word, entry.meaning, entry.sentence, entry.reading, *entry.units, *entry.also
        # A scramble's letters are set into other word lengths, so there a space separates nothing.
        in_scramble = entry.scramble and text_filter.is_in_letters(entry.scramble)
        return bool(in_scramble) or any(map(is_caught, filter(None, cells)))

    kept, left_out = [], []
    for entry in entries:
        if is_unfit(entry):
            left_out.append(entry.word)
        else:
            kept.append(entry)
    if not kept:
        raise UserError(
            Phrase(
                "The filter for offensive words caught every line of that file, so I can't post it in a server. "
                "Pick a list, or play the file in a DM with me."
            )
        )
    return Screened(_NAMELESS if is_caught(name) else name, kept, left_out)
