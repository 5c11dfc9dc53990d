"""The lists of offensive words."""

from importlib.resources import files

import regex

from bot.engine.spelling.folding import fold

_DATA = files("bot.lexicon") / "data"
_STRONG = "*"
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_SHORTEST_STEM = 5  # that counts before an ending of any length
_SHORT_ENDING = 2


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

    def is_a_term(self, key: str) -> bool:
        """Whether a folded text is on the English list or the language's own."""
        return key in self._words

    def is_stem_of(self, key: str) -> bool:
        """Whether a folded word is a strong term with an ending. Many words open with a short term by chance."""
        return any(
            key[:length] in self._strong and (length >= _SHORTEST_STEM or len(key) - length <= _SHORT_ENDING)
            for length in self._strong_lengths
        )


def _read(language: str) -> frozenset[str]:
    file = _DATA / f"{language}.txt"
    return frozenset(file.read_text(encoding="utf-8").splitlines() if file.is_file() else ())
