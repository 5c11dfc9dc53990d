"""The small words that a list puts before a word: articles, `to`, and reflexive pronouns."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bot.engine.spelling.folding import fold

# A group is a definite article and the others that go with the same words.
_GROUPS = {
    "en": "the a an, to",
    "es": "el un, la una, los unos, las unas",
    "fr": "le un du, la une de_la, l', de_l', les des, se, s'",
    "de": "der ein, die eine, das ein, sich",
    "it": "il un, lo uno, la una, l', un', i, gli, le",
    "pt": "o um, a uma, os uns, as umas",
    "nl": "de een, het een, zich",
    "sv": "en, ett, att",
    "da": "en, et, at",
    "no": "en ei, et, å",
    "el": "ο ὁ ένας, η ἡ μια μία, το τό τὸ ένα, οι οἱ αἱ, τα τά τὰ",
}
# In a list of unknown language these are as likely to be something else: `a menudo`, `de nada`, `I am`.
_UNSAFE_ANYWHERE = {"a", "an", "as", "at", "de", "du", "en", "et", "i", "lo", "o", "os", "se", "um"}
# Known languages that have no such words, or write them as part of the word.
_WITHOUT_ARTICLES = "ar cs eu fa fi hi hu ja ko la lv pl ru th tr zh"
_BEFORE_VERBS = {"to", "se", "s'", "sich", "zich", "att", "at", "å"}
_FEMININE = {
    "es": {"el": "la", "un": "una", "los": "las", "unos": "unas"},
    "fr": {"le": "la", "un": "une"},
    "de": {"der": "die", "ein": "eine"},
    "it": {"il": "la", "lo": "la", "un": "una", "uno": "una", "i": "le", "gli": "le"},
    "pt": {"o": "a", "um": "uma", "os": "as", "uns": "umas"},
}
_GERMAN = {"der", "die", "das", "ein", "eine"}
_FRENCH_INFINITIVE = re.compile(r"\S+(?:er|ir|re)\b", re.I)
_FIXED_PHRASE = re.compile(
    r"(?:a (?:lot|little|little bit|few|bit|while|couple|priori|posteriori|cappella|la carte)"
    r"|to (?:and fro|(?:the|a|an|my|your|some|no) .*|me|you|him|her|us|them)|the (?:same|other day)"
    r"|un (?:poco|poquito|peu|po')|una vez|une fois|du (?:tout|coup)|de la part|ein (?:bisschen|wenig|paar)"
    r"|een (?:beetje|paar)|um pouco|uma vez|o qu[eê]|lo so|a (?:pé|gente|partir|menos|seguir|tempo|sério))"
    r"(?: of| de| di)?"
)
_MOST_WORDS_AFTER = 4  # More words than this are a sentence, whose article is part of it.


class Articles(NamedTuple):
    """One language's articles, in lower case, and the patterns that find them."""

    groups: tuple[tuple[str, ...], ...]
    words: frozenset[str]
    one: re.Pattern[str]
    leading: re.Pattern[str]


def _compile(groups: Iterable[str], leave_out: Iterable[str] = ()) -> Articles:
    table = tuple(tuple(word.replace("_", " ") for word in group.split()) for group in groups)
    words = frozenset(word for group in table for word in group).difference(leave_out)
    patterns = (word.replace("'", "['’ʼ]") if "'" in word else word + r"\b" for word in words)
    one = f"(?:{'|'.join(sorted(patterns, key=len, reverse=True)) or '(?!)'})"
    # `el`, `el/la`, `el (la)`, `un(e)` or `(to)`.
    second = rf"(?:{one}|[ae]\b)"
    several = rf"{one}(?: ?/ ?{second}| ?\({second}\)){{0,3}}"
    leading = rf"(?:\(({several})\) ?|({several})(?: |(?<=['’ʼ])))(?=[^\s/,;])"
    return Articles(table, words, re.compile(one, re.I), re.compile(leading, re.I))


_BY_LANGUAGE = {language: _compile(groups.split(",")) for language, groups in _GROUPS.items()}
_BY_LANGUAGE |= dict.fromkeys(_WITHOUT_ARTICLES.split(), _compile(()))
_OF_ANY_LANGUAGE = _compile(",".join(_GROUPS.values()).split(","), _UNSAFE_ANYWHERE)


def articles_of(language: str) -> Articles:
    """A language's articles or, for an unknown one, those that are safe to assume in any."""
    return _BY_LANGUAGE.get(language, _OF_ANY_LANGUAGE)


def take_article(text: str, language: str) -> tuple[str, str]:
    """Split off whatever looks like an article at the start. The article is empty if there is none."""
    found = articles_of(language).leading.match(text)
    return (found[1] or found[2], text[found.end() :]) if found else ("", text)


def split_article(text: str, language: str) -> tuple[str, str]:
    """Split a text into its article and its word. A name, a fixed phrase or a sentence stays whole."""
    article, rest = take_article(text, language)
    if not article or _belongs_to_phrase(article, rest, language) or _FIXED_PHRASE.fullmatch(_plain(text)):
        return "", text
    return article, rest


def _belongs_to_phrase(article: str, rest: str, language: str) -> bool:
    word = _plain(article)
    if rest.count(" ") >= _MOST_WORDS_AFTER:
        return True
    if word in ("se", "s'") and not _FRENCH_INFINITIVE.match(rest):
        return True
    if word in _GERMAN:
        # A German noun has a capital, which `das ist gut` and the English `die hard` lack.
        return rest.islower() and (" " in rest or (language != "de" and word == "die"))
    is_name = article[0].isupper() and rest[0].isupper() and not rest.isupper()
    return is_name and word not in _BEFORE_VERBS


def each_article(written: str, language: str) -> list[str]:
    """List the articles that are written as one: `el/la` is `el` and `la`, and `un(e)` is `un` and `une`."""
    first, *others = (word.strip() for word in re.findall(r"[^/()]+", _plain(written)))
    known = articles_of(language).words
    return [first, *(word if word in known else first + word for word in others if word)]


def feminine_articles(articles: Iterable[str], language: str) -> list[str]:
    """The feminine of each article, or the article itself if it has none."""
    tables = [_FEMININE[language]] if language in _FEMININE else _FEMININE.values()
    return [
        feminine
        for article in articles
        for feminine in [table[article] for table in tables if article in table] or [article]
    ]


def possible_articles(beside: Iterable[str], language: str) -> list[str]:
    """The articles that may go with an alternative that has none of its own, and so no known gender."""
    before_verbs = [article for article in beside if article in _BEFORE_VERBS]
    return before_verbs or sorted(articles_of(language).words - _BEFORE_VERBS)


def may_stand_before(article: str, translation: str) -> bool:
    """Whether an article suits a word that has this translation: `to` does not suit `el libro`."""
    own = _plain(take_article(translation, "und")[0])
    return not own or (own in _BEFORE_VERBS) == (_plain(article) in _BEFORE_VERBS)


def agreeing_articles(article: str, word: str, language: str) -> tuple[str, ...]:
    """The articles that show the same gender: `un` for `el`, and `el` for `un`, but not `der` for `ein`."""
    article = _plain(article)
    groups = [group for group in articles_of(language).groups if article in group]
    if len(groups) != 1:
        return ()
    definite, *others = groups[0]
    if article == definite:
        return tuple(others)
    return ("l'",) if language in ("fr", "it") and fold(word).startswith(tuple("aeiouh")) else (definite,)


def _plain(text: str) -> str:
    return text.lower().replace("’", "'").replace("ʼ", "'")
