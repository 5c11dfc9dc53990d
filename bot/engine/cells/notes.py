"""What a cell says about its word, besides the word itself.

That is a note (brackets, a part of speech, `sb/sth`, a German plural), a reading (`猫（ねこ）`),
or a textbook's shorthand (`auf|stehen`, `r Tisch`, `rex regis m.`).
"""

import re

import regex

from bot.engine.cells.articles import articles_of, take_article
from bot.engine.cells.endings import with_ending
from bot.engine.cells.spellings import is_kana, is_romaji, romaji_key, sound_alike

_BRACKETS = re.compile(r"( ?)[(\[{【〔〈《]((?:[^()\[\]{}【】〔〕〈〉《》]|\([^()]*\))*)(?:[)\]}】〕〉》]|$)")
_ALPHABETIC = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{M}]")
_LONGEST_OPTIONAL_END = 2  # `program(me)` is a spelling and `bark(dog)` a note.

_NEEDS_NO_DOT = "adj|adv|prep|conj|pron|interj|nm|nf|nmf|mf|vt|vi|pl"
_NEEDS_A_DOT = "n|v|a|m|f|nt|sg|det|num|art|aux|exclam|excl|int|phr|prép|abbr|inv|irr|fam|indecl|dep"
_NEEDS_A_DOT += "|n\\.[mf]|v\\.[ti]|м|ж|ср"
_LABEL = rf"(?:(?:{_NEEDS_NO_DOT})\b\.?|(?:{_NEEDS_A_DOT}|noun|verb)\.)"
_LABELS_AFTER = re.compile(
    rf",? ((?:modal )?{_LABEL}(?:[ ,/&]{{0,3}}(?:{_LABEL}|[ABC][12]\b)){{0,7}})(?=[,;]|$)"
)
_LABEL_BEFORE = re.compile(r"(?:^|(?<=, )(?=gen))((?:n|v|vt|vi|adj|adv|prep|conj|gen)\.) ")
# A gender, the number of a Latin conjugation, or the `sum` of a deponent verb.
_BARE_LABEL = regex.compile(
    r"(?:(?<=\w\w\.?), ?| )([mfn]|m/f|(?<=, )c\.|(?<=-\w+us )sum"
    r"|(?<=(?:r[eiī]|[oō]r?), )(?<!\b(?i:uno|two|duo|[cq]uat\w+), )[1-4])$"
)
_BRACKETED_LABELS = {"n", "v", "m", "f", "pl", "sg", "nm", "nf", "vt", "vi"}
# What stands for a verb's object, short and in full: a person, then a thing.
_OBJECTS = (
    (
        r"sb|smb|sby|s[./][ob]|qn|qqn|qqun|qcn|qlcu|jdn|jdm|jds|jmdn|jmdm|jmd|jd|algn",
        "somebody|someone|quelqu['’]un|jemand(?:e[mns])?|alguien|qualcuno",
    ),
    (
        r"sth|smth|sthg|s\.t|s[./]th|qc|qch|qqc|qqch|qcs|qlco|etw",
        "something|quelque chose|etwas|algo|qualcosa",
    ),
)
_SHORT_OBJECTS = "|".join(short for short, _ in _OBJECTS)
_PLACEHOLDER = rf"(?:{_SHORT_OBJECTS})\b\.?(?:['’]s)?"
_PLACEHOLDERS = re.compile(rf"(?<!\S)({_PLACEHOLDER}(?: ?/ ?{_PLACEHOLDER})*)(?![^\s,;])")
OBJECTS = [re.compile(rf"(?i)\b(?:{short}|{full})\b\.?(?:['’]?s\b| or(?= s))?") for short, full in _OBJECTS]
_GOVERNS = re.compile(r" (\+ ?[^\W\d_][^,;+]*)$")
_PRONUNCIATION = re.compile(r" /[^\s/][^/]*(?<! )/(?!\S)")
_PHONETIC_SIGN = re.compile(r"[\u0250-\u02af\u02c8\u02cc\u02d0]")
# `, -n`, `, ¨-e`, `, "er`, `, -ä, er`, `, -(e)s, -e` and a lone `, -`. Not the feminine `-in`.
_PLURAL = r"""(?:[-–¨"'’=\u0308]{1,3} ?(?:\(e\))?[a-zäöüÄÖÜ]{0,4}|-?[äöüÄÖÜ](?:-\w{1,2})?|e[nr]?|n|nen|s)"""
_GERMAN_PLURAL = re.compile(rf"(?:, ?| (?=[-¨]))(?!-in\b)({_PLURAL}(?:, ?{_PLURAL}){{0,2}})(?= ?[;/]|, d|$)")
_GERMAN_NOUN = re.compile(r"""(?:der|die|das)\b|.*[ ,](?:¨|["'’]-)""", re.I)
# The only notes that need no punctuation.
NOTE_WORDS = frozenset(f"{_NEEDS_NO_DOT}|{_SHORT_OBJECTS}|m|f|n".split("|"))

_TONE_MARKS = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
_PINYIN = rf"(?i:(?=.*(?:[{_TONE_MARKS}]|[a-z][1-5]))[a-zü{_TONE_MARKS}][a-zü{_TONE_MARKS}1-5'’ -]*)"
_IS_PINYIN = regex.compile(_PINYIN)
READING_AFTER = regex.compile(rf"(?<=[\p{{Han}}\p{{Hira}}\p{{Kana}}ー]) ({_PINYIN}|[a-z][a-z' -]+)$")
_CHARACTER = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}ー]+")
_KANA_AT_END = regex.compile(r"\p{Hiragana}*$")
# What a list says goes with a word: `勉強（する）`, `変（な）`, `（お）金`.
_GRAMMAR = frozenset({"する", "をする", "します", "な", "の", "に", "を", "が", "と", "で", "へ", "お", "ご"})

_SEPARABLE = (
    "ab|an|auf|aus|bei|dar|durch|ein|fern|fest|fort|frei|her|heraus|herein|herunter|hin|hinaus|hoch|kennen|los"
    "|mit|nach|rein|raus|statt|teil|um|vor|vorbei|weg|weh|weiter|wieder|zu|zurück|zusammen"
)
# These end as a verb does, but are alternatives: `auf/offen`, `vor/zwischen`, `ein/aussteigen`.
_NOT_VERBS = r"oben|neben|zwischen|offen|gegen|wegen|geschlossen|von|hinten|unten|(?:ab|auf|aus|ein|zu)\w+"
_SPLIT_VERB = re.compile(rf"\b((?i:{_SEPARABLE}))[|/·](?!(?:{_NOT_VERBS})\b)(?=[a-zäöüß]{{2,}}n\b)")
_SHORT_ARTICLE = re.compile(r"^[res](?= [A-ZÄÖÜ]\w)")
_ARTICLES = {"r": "der", "e": "die", "s": "das"}
# A Latin noun, adjective or verb, or a Greek noun, whose forms have only spaces between them.
_SPACED_FORMS = re.compile(
    r"(?:(\w)\w+ (?:\1\w+(?:ae|[iī]s?|[uū]s)|ae|[iī]s?)(?= [mfn]\.?$)|(\w+)us \2a \2um$|\w+us a um$"
    r"|(\w\w)\w*[oō] \3\w*re \w+[iī](?: \w+u[ms])?$|\w+ (?:ὁ|ἡ|τό)$)"
)


def take_notes(text: str, language: str) -> tuple[str, list[str]]:
    """Split a text into what is left and its notes. Brackets that hold an article or an ending stay."""
    notes: list[str] = []

    def take(found: re.Match[str] | regex.Match[str]) -> str:
        notes.append(found[1])
        return ""

    text = _BRACKETS.sub(lambda found: _read_brackets(found, language, notes), text)
    text = _PRONUNCIATION.sub("", text).strip()
    if language == "de" or _GERMAN_NOUN.match(text):
        text = _GERMAN_PLURAL.sub(take, text)
    for pattern in (_LABEL_BEFORE, _LABELS_AFTER, _GOVERNS, _PLACEHOLDERS):
        text = pattern.sub(take, text)
    if not text.isascii():
        text = READING_AFTER.sub(take, text)
    if language != "en" or "," in text:
        text = _BARE_LABEL.sub(take, text)
    # A pronunciation gives the word away.
    return " ".join(text.split()), [note for note in notes if note and not _PHONETIC_SIGN.search(note)]


def _read_brackets(found: re.Match[str], language: str, notes: list[str]) -> str:
    """What stands in the brackets' place. If they hold a note, it is added to the notes."""
    space, inside = found[1], found[2].strip()
    before, after = found.string[: found.start()], found.string[found.end() :]
    word = before.rpartition(" ")[2]
    is_article = articles_of(language).one.fullmatch
    comes_first = not before or before.endswith((",", ";", "/")) or is_article(word)
    if is_article(inside) and after.strip():
        if comes_first:
            return f"{space}({inside})"
    elif space and _is_article_put_last(inside, before, language):
        return f", {inside}"
    if inside.startswith("-") and ", -" in inside and language != "de" and not after:
        return f", {inside}"  # `bonus (-a, -um)`
    if _is_part_of_word(word, inside, after, language, is_attached=not space):
        return f"{space if after[:1].isalpha() else ''}({inside})"
    notes.append(inside)
    is_between_words = _ALPHABETIC.match(after) and (space or _ALPHABETIC.match(before[-1:]))
    return " " if is_between_words else ""


def _is_article_put_last(inside: str, before: str, language: str) -> bool:
    """Whether brackets hold the word's article: `Schrank (der)`, but not `listen (to)` or `alto (a)`."""
    return (
        inside.lower() in articles_of(language).words
        and inside != "to"
        and not take_article(before, language)[0]
        and not (inside.isascii() and with_ending(before, inside))
    )


def _is_part_of_word(word: str, inside: str, after: str, language: str, *, is_attached: bool) -> bool:
    letters = inside.strip("-")
    if not letters.isalpha() or not _ALPHABETIC.match(letters):
        return False
    if _ALPHABETIC.match(after):
        return True
    if not word[-1:].isalpha() and not word.endswith(")"):
        return False
    if inside.startswith("-"):
        # In German it is the plural, which is not the word.
        return language != "de" or letters == "in"
    # With a space before it, `(a)` is an ending of `alto` but a preposition after `jugar`.
    if with_ending(word, letters):
        is_feminine = word.endswith(("o", "or")) if letters[0] == "a" else letters == "e" and language != "es"
        return is_attached or is_feminine
    is_label = letters in _BRACKETED_LABELS and (letters, language) != ("n", "es")  # `me gusta(n)`
    return is_attached and len(letters) <= _LONGEST_OPTIONAL_END and not is_label


def is_reading(note: str, word: str, language: str) -> bool:
    """Whether a note is the word in kana, romaji or pinyin."""
    if not _CHARACTER.search(word):
        return is_kana(word) and sound_alike(word, note)
    # A reading is no shorter than its word, and ends in the same kana.
    ending = "".join(_KANA_AT_END.findall(word))
    if _KANA.fullmatch(note):
        return note not in _GRAMMAR and len(note) >= len(word) and note.endswith(ending)
    if language != "zh" and is_romaji(note) and romaji_key(note).endswith(romaji_key(ending)):
        return True
    return _IS_PINYIN.fullmatch(note) is not None


def without_shorthand(text: str, language: str) -> str:
    """Write shorthand in full: `auf|stehen` as `aufstehen`, `r Tisch` as `der Tisch`, `rex regis` with a comma."""
    if forms := _SPACED_FORMS.match(text):
        return forms[0].replace(" ", ", ") + text[forms.end() :]
    if language not in ("de", "und"):
        return text
    return _SHORT_ARTICLE.sub(lambda found: _ARTICLES[found[0]], _SPLIT_VERB.sub(r"\1", text))
