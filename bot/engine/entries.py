"""What a word list holds."""

from typing import Literal

from msgspec import Struct

Kind = Literal["meanings", "pairs", "words"]


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    word: str
    meaning: str | None = None
    scramble: str | None = None
    sentence: str | None = None
