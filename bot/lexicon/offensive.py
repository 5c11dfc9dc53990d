from functools import cache
from importlib.resources import files
from itertools import chain, groupby

import regex

from bot.engine.folding import fold

_DATA = files("bot.lexicon") / "data"
_STRONG = "*"
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_WORD_WITH_APOSTROPHES = regex.compile(r"[\p{L}\p{M}\p{N}\p{Cf}'’]+")
_LONGEST_PHRASE = 4  # in words
_SHORTEST_PHRASE = 5  # in letters: neighbouring words often spell a shorter term by chance


def languages_with_a_list() -> list[str]:
    return [file.name.removesuffix(".txt") for file in _DATA.iterdir() if file.name.endswith(".txt")]


class OffensiveWords:
    """What a scramble must not spell, in English or the given language. `data/README.md` gives the sources."""

    def __init__(self, language: str) -> None:
        self._own = _read(language)
        lines = self._own | _read("en")
        self._words = {fold(line) for line in lines}
        self._strong = {fold(line) for line in lines if line.startswith(_STRONG)}
        self._strong_lengths = sorted({len(word) for word in self._strong})

    def is_listed(self, word: str) -> bool:
        """Whether this correctly spelt word is itself on the language's own list."""
        return word in self._own or _STRONG + word in self._own

    def found_in(self, text: str) -> bool:
        """Whether the text or a word of it is listed, or it holds a strong word, even across a space."""
        key = fold(text)
        if key in self._words or any(fold(word) in self._words for word in _WORD.findall(text)):
            return True
        return any(
            key[start : start + length] in self._strong
            for length in self._strong_lengths
            for start in range(len(key) - length + 1)
        )

    def used_in(self, text: str) -> bool:
        """As `found_in`, for what a person wrote: `this example` and `button` hold a term only by chance."""
        if not self.found_in(text):
            return False
        words = [fold(word) for word in _WORD_WITH_APOSTROPHES.findall(text)]
        spelt_out = ("".join(run) for size, run in groupby(words, len) if size == 1)
        phrases = (
            "".join(words[start : start + size])
            for size in range(2, _LONGEST_PHRASE + 1)
            for start in range(len(words) - size + 1)
        )
        whole_words = (word for word in _WORD_WITH_APOSTROPHES.findall(text) if fold(word) not in _harmless())
        return (
            fold(text) in self._words
            or any(map(self.found_in, chain(whole_words, spelt_out)))
            or any(len(phrase) >= _SHORTEST_PHRASE and phrase in self._words for phrase in phrases)
        )


@cache
def _harmless() -> frozenset[str]:
    return frozenset((_DATA / "harmless.words").read_text(encoding="utf-8").split())


def _read(language: str) -> frozenset[str]:
    file = _DATA / f"{language}.txt"
    return frozenset(file.read_text(encoding="utf-8").splitlines() if file.is_file() else ())
