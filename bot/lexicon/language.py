"""Telling a list's language from a sample of its words."""

from collections.abc import Sequence

import regex

from bot.engine.cells import read_cell
from bot.engine.spelling.folding import plain_form
from bot.lexicon.dictionary import look_up

_SAMPLE_SIZE = 120
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
# English comes first because most lists are English, and it wins ties.
_LATIN_CANDIDATES = ("en", "es", "fr", "de", "it", "pt", "nl", "eu", "lv")
_CANDIDATES_BY_SCRIPT = {
    r"\p{Latin}": _LATIN_CANDIDATES,
    r"\p{Cyrillic}": ("ru",),
    r"\p{Arabic}": ("ar", "fa"),
}
# Scripts that name a language by themselves. These have no dictionary.
_LANGUAGE_BY_SCRIPT = {r"[\p{Hira}\p{Kana}]": "ja", r"\p{Hang}": "ko", r"\p{Thai}": "th", r"\p{Greek}": "el"}
# Latin has none either, and is known by a dictionary's forms: `-a, -um`, `-ae`, `-are`, `regis, m.`
_LATIN_FORM = regex.compile(
    r"a,? -?\w*um\b|a,? -?\w*ae\b|[oō],? (?:-\w+re\b|\w+re,)|[, ]\S*(?:[iī]|is),? [mfn]\b"
)
# Above these fractions of the sample, a script decides the language, or the candidates for it.
_OWN_SCRIPT_FRACTION = 1 / 3
_MAIN_SCRIPT_FRACTION = 1 / 2
# Fractions of the sample that a dictionary must know: to end the search, and to be chosen.
_CERTAINLY_ENGLISH = 0.9
_LEAST_ENGLISH_FRACTION = 0.5
_LEAST_FRACTION = 0.6
# Another language is as likely as English if it knows this fraction of what English knows.
_RIVAL_FRACTION = 0.9


def guess_language(words: Sequence[str]) -> str:
    """The code of the language that most of the words are in, or "und". Blocks, and keeps nothing loaded."""
    cells = _spread(words)
    sample = _sample(cells)
    if not sample:
        return "und"
    for script, language in _LANGUAGE_BY_SCRIPT.items():
        if _fraction_in_script(sample, script) > _OWN_SCRIPT_FRACTION:
            return language
    if sum(bool(_LATIN_FORM.search(cell[:100])) for cell in cells) > _OWN_SCRIPT_FRACTION * len(cells):
        return "la"
    for script, candidates in _CANDIDATES_BY_SCRIPT.items():
        if _fraction_in_script(sample, script) > _MAIN_SCRIPT_FRACTION:
            return _best_fit(sample, cells, candidates)
    return "und"


def is_surely_english(words: Sequence[str]) -> bool:
    """Whether no other language fits the words nearly as well as English. Blocks.

    `guess_language` lets English win ties, but `pain`, `table` and `lion` are French too.
    """
    cells = _spread(words)
    sample = _sample(cells)
    english, *others = (
        len(look_up(language, sample)) + _count_signs(cells, language) for language in _LATIN_CANDIDATES
    )
    return max(others) < _RIVAL_FRACTION * english


def _spread(words: Sequence[str]) -> Sequence[str]:
    return words[:: max(1, len(words) // _SAMPLE_SIZE)]


def _sample(cells: Sequence[str]) -> set[str]:
    # Notes are often in the class's own language.
    answers = (read_cell(cell, "und").answers[0] for cell in cells)
    # The longest word of a phrase says the most: `la` and `die` are in many dictionaries.
    phrases = (_WORD.findall(plain_form(answer).lower()) for answer in answers)
    return {max(phrase, key=len) for phrase in phrases if phrase}


def _fraction_in_script(sample: set[str], script: str) -> float:
    return sum(bool(regex.search(script, word)) for word in sample) / len(sample)


def _best_fit(sample: set[str], cells: Sequence[str], candidates: Sequence[str]) -> str:
    signs = {language: _count_signs(cells, language) for language in candidates}
    may_be_english = signs.get("en") == max(signs.values())
    known = {}
    for language in candidates:
        found = len(look_up(language, sample))
        # Signs alone are not enough: `to` and `de` start phrases in many languages.
        known[language] = found + min(found, signs[language])
        if may_be_english and language == "en" and found >= _CERTAINLY_ENGLISH * len(sample):
            break
    best = max(known, key=known.__getitem__)
    # The + 1 is stricter on a short list, whose few words may be in a large dictionary by chance.
    needed = _LEAST_ENGLISH_FRACTION * len(sample) if best == "en" else _LEAST_FRACTION * (len(sample) + 1)
    return best if known[best] >= needed else "und"


def _count_signs(cells: Sequence[str], language: str) -> int:
    """How many cells have one of the language's articles: `la table` is French, though `table` is English."""
    return sum(bool(read_cell(cell, language).article) for cell in cells)
