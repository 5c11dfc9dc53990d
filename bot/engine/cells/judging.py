"""Whether a guess at a cell is right, close or wrong, and whether a message could be a guess at all."""

import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate
from string import ascii_lowercase
from typing import NamedTuple

import regex
from msgspec import Struct
from rapidfuzz.distance import OSA

from bot.engine.cells.articles import agreeing_articles, articles_of, take_article
from bot.engine.cells.cell import Cell, read_cell
from bot.engine.cells.notes import OBJECTS
from bot.engine.cells.spellings import (
    has_tone_numbers,
    is_kana,
    is_romaji,
    keyboard_keys,
    other_english,
    romaji_keys,
    tones_agree,
    with_short_vowels,
)
from bot.engine.spelling.folding import ascii_letters, fold, plain_form
from bot.engine.spelling.matching import has_more_letters, inflections, match_key, telling_marks

_SHORTEST_WITH_NEAR_MISSES = 4  # One letter away from `cat` are dozens of unrelated words.
_LONGEST_ARTICLE = 5
_MOST_IN_A_ROW = 6
_ROOM_FOR_OBJECTS = 30  # in letters: `sb` may be typed as `somebody`
_TONE_NUMBERS = b"012345"
_DECORATION = ' *_|~`"“”«»'
# A letter that no folding turns into an ASCII one, or removes.
_OTHER_SCRIPT = r"[\p{L}--[\p{Latin}\p{Common}\p{Default_Ignorable_Code_Point}\ufb50-\ufeff]]"
_MAY_BE_JAPANESE = regex.compile(r"ō(?!u)|[kgnry]ū")  # Pinyin has these marks too, but seldom so.
_IN_ANOTHER_SCRIPT = regex.compile(rf"{_OTHER_SCRIPT}{{3}}", regex.V1)


class Verdict(StrEnum):
    """How a guess compares with a cell."""

    EXACT = "exact"
    FORGIVEN = "forgiven"  # Right, and the player should be shown the right spelling.
    NEAR = "near"  # Wrong, but close.
    WRONG = "wrong"

    @property
    def is_right(self) -> bool:
        return self in (Verdict.EXACT, Verdict.FORGIVEN)

    @property
    def is_near(self) -> bool:
        return self is Verdict.NEAR


class Sieve(Struct, frozen=True, gc=False):
    """A quick test by letters alone. It stops most chat, but no right or near guess, and no anagram."""

    text: str  # the cell as it was written
    most_letters: int
    fewest_ascii_letters: int
    ascii_alphabet: bytes
    is_latin: bool

    def passes(self, message: str) -> bool:
        """Whether the message could be a try at the cell."""
        letters = ascii_letters(message)
        # A near miss may have one letter that the cell lacks, or lack one of its own.
        if len(letters) > self.most_letters or len(letters.translate(None, self.ascii_alphabet)) > 1:
            return False
        if message.isascii():
            return len(letters) >= self.fewest_ascii_letters - 1
        if self.is_latin and _IN_ANOTHER_SCRIPT.search(message):
            return False
        has_letters = any(map(str.isalnum, message)) or message == self.text
        return has_letters and not has_more_letters(message, self.most_letters)


class _Target(NamedTuple):
    """What guesses at one cell are compared with, worked out once."""

    forms: tuple[str, ...]
    exact: frozenset[str]
    forgiven: frozenset[str]
    near: tuple[str, ...]
    marks: dict[str, set[tuple[str, ...]]]  # for each form's key, the punctuation that it must have
    romaji: frozenset[str]
    sieve: Sieve


@lru_cache(maxsize=512)  # One typed guess is judged several times on its way to being played.
def judge(cell: Cell, guess: str, *, language: str, strict: bool, reading: str | None = None) -> Verdict:
    """Compare a guess with a cell, or with its reading (`ねこ` for `猫`).

    What only a lenient list forgives is NEAR on a strict one.
    """
    if guess == cell.text:
        return Verdict.EXACT
    target = _target(cell, language, reading)
    if has_more_letters(guess, target.sieve.most_letters) or not (key := match_key(guess, strict=True)):
        return Verdict.WRONG
    marks = target.marks.get(match_key(guess))
    if marks and telling_marks(guess, language) not in marks:
        return Verdict.NEAR
    is_put_otherwise = _has_object_put_otherwise(guess, target, strict)
    if (marks or is_put_otherwise) and _is_inflected_otherwise(guess, target):
        return Verdict.NEAR
    if key in target.exact or is_put_otherwise:
        return Verdict.EXACT
    keys = keyboard_keys(guess)
    tones = _compare_tones(guess, target.forms)
    # Kana for kana must be the same kana, though others may sound alike.
    is_heard = target.romaji and not (is_kana(guess) and any(map(is_kana, target.forms)))
    sounds = romaji_keys(guess) if is_heard else set()
    if True in tones or keys & target.forgiven or sounds & target.romaji:
        return Verdict.NEAR if strict else Verdict.FORGIVEN
    if False in tones or _is_one_slip_away(keys | sounds, target):
        return Verdict.NEAR
    article, word = article_in(guess, language)
    return Verdict.NEAR if article and keyboard_keys(word) & target.forgiven else Verdict.WRONG


def article_in(guess: str, language: str) -> tuple[str, str]:
    """Split a guess into its article, which may be empty, and the rest."""
    return take_article(" ".join(plain_form(guess).strip(_DECORATION).split()), language)


def sieve_of(cell: Cell, language: str, reading: str | None = None) -> Sieve:
    """The `Sieve` that tells tries at this cell from chat."""
    return _target(cell, language, reading).sieve


def right_keys(cell: Cell) -> Iterable[str]:
    """The non-strict match keys of the cell's right forms. A key may come more than once."""
    if not cell.forms and cell.text.isascii():
        return (match_key(cell.text),)
    return [key for form in (cell.text, *cell.forms) for key in keyboard_keys(form)]


@lru_cache(maxsize=16384)
def _target(cell: Cell, language: str, reading: str | None) -> _Target:
    # A dictionary's forms are also given in a row, and with their note: `rex, regis, m.`
    rows = list(accumulate(cell.answers[:_MOST_IN_A_ROW], "{}, {}".format))
    noted = [f"{row} {cell.note}" for row in (*rows, cell.answers[-1]) if cell.note]
    forms = (cell.text, *cell.forms, *rows[1:], *noted)
    if reading:
        forms += (reading, *read_cell(reading, language).forms)
    spellings = {*forms, *(other_english(form, language) for form in forms)}
    keys = {key for form in spellings for key in keyboard_keys(form) if key}
    forgiven = set(keys)
    marks: dict[str, set[tuple[str, ...]]] = {}
    for form in spellings:
        marks.setdefault(match_key(form), set()).add(telling_marks(form, language))
        article, word = take_article(form, language)
        if cell.article and word in spellings:
            for other in agreeing_articles(article, word, language):
                forgiven |= keyboard_keys(f"{other} {word}")
    if language == "zh":
        forgiven |= {"".join(filter(str.isalpha, key)) for key in keys if has_tone_numbers(key)}
    romaji = _romaji_of(forms, language)
    # In pieces, so that one wrong letter of a Hangul syllable is one slip.
    close = keys | romaji | {with_short_vowels(key, only_safe=False) for key in romaji}
    near = [pieces for key in close if len(pieces := _in_pieces(key)) >= _SHORTEST_WITH_NEAR_MISSES]
    longest = max(map(len, [*forgiven, *near, *romaji]), default=len(cell.text))
    has_object = any(kind.search(form) for kind in OBJECTS for form in forms)
    others = ascii_lowercase if romaji or has_object else "".join(articles_of(language).words)
    alphabet = ascii_letters("".join([*forgiven, others]))
    has_marks = bool(romaji) or not all(map(str.isascii, forms))
    fewest = 0 if romaji or has_object else min((len(ascii_letters(key)) for key in forgiven), default=0)
    return _Target(
        forms=forms,
        exact=frozenset(match_key(form, strict=True) for form in forms),
        forgiven=frozenset(forgiven),
        near=tuple(near),
        marks=marks,
        romaji=frozenset(romaji),
        sieve=Sieve(
            text=cell.text,
            # Tone numbers can double the length.
            most_letters=longest * (1 + has_marks) + _LONGEST_ARTICLE + _ROOM_FOR_OBJECTS * has_object,
            fewest_ascii_letters=fewest,
            ascii_alphabet=alphabet + alphabet.upper() + (_TONE_NUMBERS + b"vV" if has_marks else b""),
            is_latin=not romaji and all(map(str.isascii, forgiven)),
        ),
    )


def _romaji_of(forms: tuple[str, ...], language: str) -> set[str]:
    """The romaji keys of the forms that are Japanese. A list of romaji alone is known by its long vowels."""
    is_japanese = language == "ja" or (language == "und" and _MAY_BE_JAPANESE.search("".join(forms)))
    spoken = (form for form in forms if is_kana(form) or (is_japanese and is_romaji(form)))
    keys = {key for form in spoken for key in romaji_keys(form)}
    return keys | {with_short_vowels(key, only_safe=True) for key in keys}


def _has_object_put_otherwise(guess: str, target: _Target, strict: bool) -> bool:
    """Whether the guess differs only in its words for somebody and something: `help someone` for `help sb`."""
    if not any(kind.search(guess) for kind in OBJECTS):
        return False
    kinds = [kind for kind in OBJECTS if any(map(kind.search, target.forms))]
    texts = [guess, *target.forms]
    for kind in kinds:
        texts = [kind.sub("", text) for text in texts]
    key, *keys = (match_key(text, strict=strict) for text in texts)
    return bool(key) and key in keys


def _is_inflected_otherwise(guess: str, target: _Target) -> bool:
    """Whether both show an owner or a case, but not the same: `girl's` for `girls'`, `jemanden` for `jdm.`"""
    written = inflections("\n".join(target.forms))
    return bool(written) and not inflections(guess) <= written


def _compare_tones(guess: str, forms: tuple[str, ...]) -> set[bool | None]:
    key = fold(guess)
    return {tones_agree(key, form) for form in forms} if has_tone_numbers(key) else set()


def _is_one_slip_away(keys: set[str], target: _Target) -> bool:
    return any(
        OSA.distance(guess, right, score_cutoff=1) <= 1
        for guess in map(_in_pieces, keys)
        for right in target.near
    )


def _in_pieces(key: str) -> str:
    return unicodedata.normalize("NFD", key) if "가" <= key[:1] <= "힣" else key
