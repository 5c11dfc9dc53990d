"""The marks of German textbooks, which are no part of a word: `auf|stehen`, `r Tisch`."""

import re

_SEPARABLE = (
    "ab|an|auf|aus|bei|dar|durch|ein|fern|fest|fort|frei|her|heraus|herein|herunter|hin|hinaus|hoch|kennen|los"
    "|mit|nach|rein|raus|statt|teil|um|vor|vorbei|weg|weh|weiter|wieder|zu|zurück|zusammen"
)
# These end as a verb does, but are alternatives: `auf/offen`, `vor/zwischen`, `ein/aussteigen`.
_NOT_VERBS = r"oben|neben|zwischen|offen|gegen|wegen|geschlossen|von|hinten|unten|(?:ab|auf|aus|ein|zu)\w+"
_SPLIT_VERB = re.compile(rf"\b((?i:{_SEPARABLE}))[|/·](?!(?:{_NOT_VERBS})\b)(?=[a-zäöüß]{{2,}}n\b)")
_SHORT_ARTICLE = re.compile(r"^[res](?= [A-ZÄÖÜ]\w)")
_ARTICLES = {"r": "der", "e": "die", "s": "das"}


def without_shorthand(text: str, language: str) -> str:
    if language not in ("de", "und"):
        return text
    return _SHORT_ARTICLE.sub(lambda found: _ARTICLES[found[0]], _SPLIT_VERB.sub(r"\1", text))
