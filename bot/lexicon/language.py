"""Telling a list's language from a sample of its words."""

from collections.abc import Sequence

import regex

from bot.engine.folding import plain_form
from bot.lexicon.dictionary import look_up

_SAMPLE_SIZE = 120
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
# English comes first because most lists are English, and it wins ties.
_CANDIDATES_BY_SCRIPT = {
    r"\p{Latin}": ("en", "es", "fr", "de", "it", "pt", "nl", "eu", "lv"),
    r"\p{Cyrillic}": ("ru",),
    r"\p{Arabic}": ("ar", "fa"),
}
# Scripts that name a language by themselves. These have offensive words but no dictionary.
_LANGUAGE_BY_SCRIPT = {r"[\p{Hiragana}\p{Katakana}]": "ja", r"\p{Hangul}": "ko", r"\p{Thai}": "th"}
# Above these shares of the sample, a script decides the language, or the candidates for it.
_OWN_SCRIPT_SHARE = 1 / 3
_MAIN_SCRIPT_SHARE = 1 / 2
# Shares of the sample that a dictionary must know: to end the search, and to be chosen.
_CERTAINLY_ENGLISH = 0.9
_LEAST_ENGLISH_SHARE = 0.5
_LEAST_SHARE = 0.6


def guess_language(words: Sequence[str]) -> str:
    """The code of the language that most of the words are in, or "und". Blocks, and keeps nothing loaded."""
    sample = _sample(words)
    if not sample:
        return "und"
    for script, language in _LANGUAGE_BY_SCRIPT.items():
        if _share_in_script(sample, script) > _OWN_SCRIPT_SHARE:
            return language
    for script, candidates in _CANDIDATES_BY_SCRIPT.items():
        if _share_in_script(sample, script) > _MAIN_SCRIPT_SHARE:
            return _best_fit(sample, candidates)
    return "und"


def _sample(words: Sequence[str]) -> set[str]:
    step = max(1, len(words) // _SAMPLE_SIZE)
    # The longest word of a phrase says the most: `la` and `die` are in many dictionaries.
    phrases = (_WORD.findall(plain_form(phrase).lower()) for phrase in words[::step])
    return {max(phrase, key=len) for phrase in phrases if phrase}


def _share_in_script(sample: set[str], script: str) -> float:
    return sum(bool(regex.search(script, word)) for word in sample) / len(sample)


def _best_fit(sample: set[str], candidates: Sequence[str]) -> str:
    known = {}
    for language in candidates:
        known[language] = len(look_up(language, sample))
        if known.get("en", 0) >= _CERTAINLY_ENGLISH * len(sample):
            break
    best = max(known, key=known.__getitem__)
    # The + 1 is stricter on a short list, whose few words may be in a large dictionary by chance.
    needed = _LEAST_ENGLISH_SHARE * len(sample) if best == "en" else _LEAST_SHARE * (len(sample) + 1)
    return best if known[best] >= needed else "und"
