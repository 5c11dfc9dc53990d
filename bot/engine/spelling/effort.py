"""Bounds the work of one deal. It counts text rather than time, so a deal comes out the same on any machine."""

import unicodedata

import regex

from bot.engine.lists.entries import Entry

# Enough for some 250 ordinary entries.
_ALLOWED = 16_000
_FOR_AN_ENTRY = 30
_FOR_A_MARK = 10  # each may start another alternative, note or sense
_BEYOND_ASCII = 3  # times as slow to compare, byte for byte
_MARK = regex.compile(r"[^\p{L}\p{M}\p{N} ]")


class Effort:
    """What is left of the work allowed, in bytes of text read."""

    def __init__(self) -> None:
        self._left = _ALLOWED

    @property
    def is_used_up(self) -> bool:
        return self._left <= 0

    def spend(self, work: int) -> None:
        self._left -= work

    def spend_on(self, entry: Entry) -> None:
        """Charge for reading and comparing one entry."""
        text = ";".join(filter(None, (entry.word, entry.meaning, entry.reading, *entry.also)))[:_ALLOWED]
        work = len(unicodedata.normalize("NFKD", text).encode()) + _FOR_A_MARK * len(_MARK.findall(text))
        self._left -= _FOR_AN_ENTRY + work * (1 if text.isascii() else _BEYOND_ASCII)
