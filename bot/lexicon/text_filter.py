"""Finds offensive terms in what a person wrote, where they also turn up by chance inside ordinary words."""

from collections.abc import Callable, Collection
from functools import cached_property
from importlib.resources import files
from itertools import groupby

import regex

from bot.engine.spelling.folding import fold, plain_form
from bot.lexicon.dictionary import LANGUAGES, word_counter
from bot.lexicon.offensive import OffensiveWords

_HARMLESS = files("bot.lexicon") / "data" / "harmless"
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\p{Cf}'’]+")
_ELIDED = regex.compile(r"^(?:[cdjlmnst]|qu|un|[dn]ell)['’]")
_LONGEST_PHRASE = 4  # in words
_SHORTEST_PHRASE = 5  # in letters: neighbouring words often spell a shorter term by chance


class TextFilter:
    """Judges text in English and any of these languages. Make and use one in a thread, as both are slow."""

    def __init__(self, languages: Collection[str]) -> None:
        self._languages = {"en", *languages}
        self._lists = [OffensiveWords(language) for language in set(languages)]
        lists = filter(lambda file: file.is_file(), (_HARMLESS / f"{each}.txt" for each in self._languages))
        self._harmless = {fold(word) for file in lists for word in file.read_text(encoding="utf-8").split()}

    def is_in_letters(self, text: str) -> bool:
        """Whether an offensive term is among the letters, even by chance. This is the test for a scramble."""
        return any(each.found_in(text) for each in self._lists)

    def catches(self, text: str) -> bool:
        """Whether the text has an offensive word or phrase, other than inside an ordinary word."""
        if not self.is_in_letters(text) or fold(text) in self._harmless:
            return False
        written = [_ELIDED.sub("", word) for word in _WORD.findall(plain_form(text).lower())]
        words = [fold(word) for word in written]
        spelt_out = ("".join(run) for size, run in groupby(words, len) if size == 1)
        phrases = (
            "".join(words[start : start + size])
            for size in range(2, _LONGEST_PHRASE + 1)
            for start in range(len(words) - size + 1)
        )
        return (
            any(self._is_a_term(fold(each)) for each in (text, *text.split()))
            or any(map(self._catches_word, written))
            or any(map(self.is_in_letters, spelt_out))
            or any(len(phrase) >= _SHORTEST_PHRASE and self._is_a_term(phrase) for phrase in phrases)
        )

    def _is_a_term(self, key: str) -> bool:
        return key not in self._harmless and any(each.is_a_term(key) for each in self._lists)

    def _catches_word(self, word: str) -> bool:
        key = fold(word)
        if key in self._harmless or not self.is_in_letters(word):
            return False
        is_built_on_a_term = any(each.is_a_term(key) or each.is_stem_of(key) for each in self._lists)
        forms = {word, word.removesuffix("s")}  # The Spanish dictionary has few plurals.
        return is_built_on_a_term or not any(count(form) for count in self._dictionaries for form in forms)

    @cached_property
    def _dictionaries(self) -> list[Callable[[str], int]]:
        """Load the dictionaries that vouch for a word as ordinary.

        The English one has many rude compounds, so its harmless words are listed instead.
        """
        return [word_counter(language) for language in (self._languages - {"en"}) & LANGUAGES.keys()]
