"""Columns in different languages or scripts: which is studied, which explains it, and which is its reading."""

import re
from collections.abc import Sequence

from bot.importers.cells import script_of
from bot.importers.model import LineWarning, at_least_half, most, quoted
from bot.importers.table.header_names import OWN_NAMES
from bot.importers.table.headers import words_of_name
from bot.importers.table.profiles import Column

_KANA = re.compile(r"[\u3040-\u30ff～,、()・ ]+")
_SYLLABLE = r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?+[aeiouüvāáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ]{1,3}+(?:ng|[nr])?[1-5]?"
_PINYIN = re.compile(rf"(?i)(?=.{{1,40}}$)(?:{_SYLLABLE}[ '’-]?)+")


def studied_column(
    first: Column, columns: Sequence[Column], line: int, warnings: list[LineWarning]
) -> Column:
    """Pick the column of the language that is being learned.

    `first` is the first column named for a language. The teacher is asked unless the header is plain.
    """
    before = [
        c
        for c in columns
        if c.index < first.index and c.is_text and c.role in (None, "reading") and not c.repeats(2)
    ]
    languages = [c for c in columns if c.role == "language" and c.values]
    has_partner = len(languages) > 1 or any(c.role == "meaning" for c in columns)
    # In `Yoruba,English` and `Kana,English` the first name stands for a language too.
    unlisted = [
        c for c in before if _is_in_another_script(c) or (c.index == first.index - 1 and not has_partner)
    ]
    languages = unlisted[:1] + languages
    if len(languages) < 2:
        return first
    # Whoever writes `English,Spanish` or `Deutsch,Englisch` speaks the first language, and teaches the second.
    studied = (
        languages[1]
        if _has_own_name(languages[0]) and not _has_own_name(languages[1]) and _is_named(languages[1])
        else languages[0]
    )
    if len(languages) > 2 or _is_english(languages[0]) or studied is not languages[0]:
        message = (
            f"I took {quoted(studied.label)} as the language being studied. If not, choose the word column."
        )
        warnings.append(LineWarning(line, message))
    return studied


def explaining_column(rest: Sequence[Column]) -> Column | None:
    """Of the languages that are not studied: English, or else the first."""
    languages = [column for column in rest if column.role == "language" and column.values]
    return next(filter(_is_english, languages), languages[0] if languages else None)


def reading_column(rest: Sequence[Column], word: Column) -> Column | None:
    """The kana or pinyin of words that are written in characters. Kana is preferred to romaji."""
    if not any(script_of(value) in ("CJK", "HANGUL") for value in word.values):
        return None
    named = [c for c in rest if c.role == "reading" and c.values]
    others = [c for c in rest if c.role in (None, "answer") or "pronunciation" in words_of_name(c.name)]
    found = named or [c for c in others if _is_kana(c) or _is_pinyin(c)]
    return min(found, key=lambda column: not _is_kana(column), default=None)


def _is_kana(column: Column) -> bool:
    return at_least_half([_KANA.fullmatch(value) for value in column.values])


def _is_pinyin(column: Column) -> bool:
    """Whether a column holds pinyin. Tone marks or numbers tell it from short English words."""
    return most(
        [_PINYIN.fullmatch(v) and not (v.isascii() and v.replace(" ", "").isalpha()) for v in column.values]
    )


def _is_in_another_script(column: Column) -> bool:
    return most([script_of(value) not in ("LATIN", "") for value in column.values])


def _has_own_name(column: Column) -> bool:
    return not OWN_NAMES.isdisjoint(words_of_name(column.name))


def _is_named(column: Column) -> bool:
    """Whether a column's language is named in words. A code such as `es` shows nothing about its writer."""
    return not re.fullmatch(r"(?i)[a-z]{2,3}|source|target", column.name)


def _is_english(column: Column) -> bool:
    return "english" in words_of_name(column.name)
