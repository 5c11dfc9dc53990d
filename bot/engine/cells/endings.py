"""Spelling out a second form that a list gives only in part: `negro/a`, `heureux(-euse)`, `colo(u)r`."""

import re

from bot.engine.spelling.folding import fold

# For each ending, how a word that takes it ends, and how it ends afterwards. The first that fits is used.
_ROMANCE = {
    "a": "ão>ã o>a e>a és>esa ês>esa án>ana ón>ona ín>ina r>ra l>la z>za es>esa an>ana on>ona",
    "as": "os>as o>as es>as r>ras",
    "os": "o>os",
    "ra": "r>ra",
    "ora": "or>ora",
    "la": "ol>ola",
    "esa": "és>esa ês>esa es>esa e>esa",
    "sa": "és>esa ês>esa so>sa",
    "ana": "án>ana an>ana ano>ana",
    "na": "án>ana ón>ona ín>ina no>na",
    "ona": "ón>ona on>ona ão>ona",
    "ina": "ín>ina ino>ina",
    "triz": "tor>triz dor>triz",
    "ã": "ão>ã",
    "essa": "e>essa",
    "trice": "teur>trice tore>trice",
    "rice": "eur>rice ore>rice",
    "euse": "eur>euse eux>euse",
    "se": "eur>euse x>se s>sse",
    "sse": "s>sse ux>usse",
    "ive": "if>ive",
    "ve": "f>ve",
    "ère": "er>ère",
    "ière": "ier>ière",
    "ète": "et>ète",
    "ne": "n>nne",
    "nne": "n>nne",
    "enne": "en>enne",
    "ienne": "ien>ienne",
    "onne": "on>onne",
    "le": "l>lle",
    "lle": "l>lle",
    "elle": "el>elle eau>elle",
    "te": "t>tte",
    "tte": "t>tte",
    "he": "c>che",
    "che": "c>che",
    "que": "c>que",
    "ue": "g>gue",
    "aux": "al>aux ail>aux",
    "e": "er>ère f>ve eux>euse o>e a>e >e",
    "i": "o>i e>i a>i",
    "s": ">s",
    "es": "z>ces >es",
    "x": "u>ux",
}
_GERMAN = {"in": "e>in >in", "innen": "en>innen e>innen >innen", "r": "e>er"}
_RUSSIAN = {"ая": "ый>ая ой>ая ий>ая", "ое": "ый>ое ой>ое ий>ое", "яя": "ий>яя", "ее": "ий>ее"}
_BY_LANGUAGE = dict.fromkeys(("es", "fr", "it", "pt"), _ROMANCE) | {
    "de": _GERMAN,
    "en": {"s": ">s", "es": ">es"},
    "ru": _RUSSIAN,
}
_OF_ANY_LANGUAGE = _ROMANCE | _GERMAN | _RUSSIAN
_SHORTEST_STEM = 3  # `me/te` and `le/la` are words, not a word and its ending.
_LONGEST_CHANGE = 4  # An ending replaces at most this many letters.

_WORD_WITH_ENDINGS = re.compile(
    r"([¿¡]?(?:[^\W\d_]+[-'’])*)([^\W\d_]+)((?:[/*:·_.]-?[^\W\d_]+|\(-?[^\W\d_]+\))+)([.,?!]*)"
)
_ENDING = re.compile(r"(\(?)(-?)([^\W\d_]+)")
_OPTIONAL_LETTERS = re.compile(r"\(([^\W\d_]+-?)\)")


def with_ending(word: str, ending: str, language: str) -> str | None:
    """The word's other form, or None if this is not an ending that such a word is known to take."""
    if len(word) < _SHORTEST_STEM:
        return None
    for change in _BY_LANGUAGE.get(language, _OF_ANY_LANGUAGE).get(ending.lower(), "").split():
        old, new = change.split(">")
        if word.lower().endswith(old):
            return word[: len(word) - len(old)] + (new.upper() if word.isupper() else new)
    return None


def with_marked_ending(word: str, ending: str, language: str) -> str:
    """The word's other form, where a hyphen marks the ending. An unknown one starts where it overlaps the word."""
    if known := with_ending(word, ending, language):
        return known
    if len(ending) > 1:
        for start in range(len(word) - 1, max(0, len(word) - _LONGEST_CHANGE - 1), -1):
            if fold(word[start]) == fold(ending[0]):
                return word[:start] + ending
    return word + ending


def word_forms(word: str, language: str) -> list[str]:
    """The forms that one written word stands for, the plainest first."""
    if found := _WORD_WITH_ENDINGS.fullmatch(word):
        start, stem, endings, end = found.groups()
        forms = [stem]
        for bracket, hyphen, ending in _ENDING.findall(endings):
            form = (with_marked_ending if hyphen else with_ending)(stem, ending, language)
            if not form and not bracket:
                return [word]
            forms.append(form or stem + ending)
        return [start + form + end for form in forms]
    if _OPTIONAL_LETTERS.search(word):
        return [_OPTIONAL_LETTERS.sub("", word), _OPTIONAL_LETTERS.sub(r"\1", word)]
    return [word]


def phrase_forms(phrase: str, language: str) -> list[str]:
    """The forms that a phrase stands for. Words agree, so `mejor amigo/a mío/a` has two rather than four."""
    words = [word_forms(word, language) for word in phrase.split(" ")]
    count = max(map(len, words))
    return [" ".join(forms[min(index, len(forms) - 1)] for forms in words) for index in range(count)]
