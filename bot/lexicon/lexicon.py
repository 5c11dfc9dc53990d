"""A language's dictionary and its offensive words, loaded once."""

from functools import cache
from threading import Lock

from bot.engine.spelling.folding import fold
from bot.lexicon.dictionary import LANGUAGES, Dictionary
from bot.lexicon.offensive import OffensiveWords, languages_with_a_list

# One for each language, so that loading one keeps nobody waiting for another.
_LOCKS = {code: Lock() for code in (*LANGUAGES, *languages_with_a_list(), "und")}


class Lexicon:
    """One language's real and offensive words, from `load_lexicon`. Quick, and safe in any thread."""

    def __init__(self, dictionary: Dictionary | None, offensive: OffensiveWords) -> None:
        self._dictionary = dictionary
        self._offensive = offensive

    def is_word(self, text: str) -> bool:
        """Whether it is a real word, whatever its case and accents. Offensive words never count."""
        key = fold(text)
        return any(fold(word) == key for word in self._inoffensive_anagrams(key))

    def is_offensive(self, text: str) -> bool:
        """Whether a scramble is unfit to show. It errs towards yes, so never test a teacher's words."""
        return self._offensive.found_in(text)

    def likely_word(self, letters: str) -> str | None:
        """The commonest word with exactly these letters."""
        return next(iter(self._inoffensive_anagrams(letters)), None)

    def _inoffensive_anagrams(self, letters: str) -> list[str]:
        words = self._dictionary.anagrams(letters) if self._dictionary else []
        return [word for word in words if not self._offensive.is_listed(word)]


def load_lexicon(language: str) -> Lexicon:
    """Get a language's lexicon, which for an unknown code has no dictionary. The first call blocks for seconds."""
    code = language.lower().replace("_", "-").partition("-")[0]
    if code not in _LOCKS:
        code = "und"
    with _LOCKS[code]:
        return _load(code)


@cache
def _load(language: str) -> Lexicon:
    return Lexicon(Dictionary(language) if language in LANGUAGES else None, OffensiveWords(language))
