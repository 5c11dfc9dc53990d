"""The words that a player may type in place of a button. Those of every language work everywhere."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.engine.spelling.matching import match_key


class Words(NamedTuple):
    """One language's words, with spaces between them."""

    yes: str
    no: str
    hint: str
    skip: str


BY_LANGUAGE = {
    "en": Words("yes y yeah yep", "no n nope", "hint", "skip"),
    "es": Words("sí s", "no n", "pista", "saltar"),
    "pt": Words("sim s", "não n", "dica", "pular"),
    "fr": Words("oui o ouais", "non n", "indice", "passer"),
    "de": Words("ja j", "nein n nee", "tipp hinweis", "überspringen"),
    "ja": Words("はい うん ええ hai", "いいえ ううん いや iie", "ヒント", "スキップ"),
}


def _keys(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(match_key(word) for text in texts for word in text.split())


YES, NO, HINT, SKIP = map(_keys, zip(*BY_LANGUAGE.values(), strict=True))
YES_OR_NO = YES | NO
