"""Whether a guess at a cell is right, close or wrong, and whether a message could be a guess at all."""

import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import regex
from msgspec import Struct
from rapidfuzz.distance import OSA

from bot.engine.cells.articles import agreeing_articles, articles_of, take_article
from bot.engine.cells.cell import Cell, read_cell
from bot.engine.cells.spellings import has_tone_numbers, keyboard_keys, tones_agree
from bot.engine.spelling.folding import ascii_letters, fold, plain_form
from bot.engine.spelling.matching import has_more_letters, match_key

_SHORTEST_WITH_NEAR_MISSES = 4  # One letter away from `cat` are dozens of unrelated words.
_LONGEST_ARTICLE = 5
_TONE_NUMBERS = b"012345"
_DECORATION = ' *_|~`"“”«»'
# A letter that no folding turns into an ASCII one, or removes.
_OTHER_SCRIPT = r"[\p{L}--[\p{Latin}\p{Common}\p{Default_Ignorable_Code_Point}\ufb50-\ufeff]]"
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
    if key in target.exact:
        return Verdict.EXACT
    keys = {key} if guess.isascii() else keyboard_keys(guess)
    tones = _compare_tones(guess, target.forms)
    if True in tones or not target.forgiven.isdisjoint(keys):
        return Verdict.NEAR if strict else Verdict.FORGIVEN
    if False in tones or _has_wrong_article(guess, target, language) or _is_one_slip_away(keys, target):
        return Verdict.NEAR
    return Verdict.WRONG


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
    forms = (cell.text, *cell.forms)
    if reading:
        forms += (reading, *read_cell(reading, language).forms)
    keys = {key for form in forms for key in keyboard_keys(form) if key}
    forgiven = set(keys)
    for form in forms:
        article, word = take_article(form, language)
        if cell.article and word in forms:
            for other in agreeing_articles(article, word, language):
                forgiven |= keyboard_keys(f"{other} {word}")
    if language == "zh":
        forgiven |= {"".join(filter(str.isalpha, key)) for key in keys if has_tone_numbers(key)}
    # In pieces, so that one wrong letter of a Hangul syllable is one slip.
    near = [pieces for key in keys if len(pieces := _in_pieces(key)) >= _SHORTEST_WITH_NEAR_MISSES]
    longest = max(map(len, [*forgiven, *near]), default=len(cell.text))
    alphabet = ascii_letters("".join([*forgiven, *map(fold, articles_of(language).words)]))
    has_marks = not all(map(str.isascii, forms))
    return _Target(
        forms=forms,
        exact=frozenset(match_key(form, strict=True) for form in forms),
        forgiven=frozenset(forgiven),
        near=tuple(near),
        sieve=Sieve(
            text=cell.text,
            # Tone numbers can double the length.
            most_letters=(2 * longest if has_marks else longest) + _LONGEST_ARTICLE,
            fewest_ascii_letters=min((len(ascii_letters(key)) for key in forgiven), default=0),
            ascii_alphabet=alphabet + alphabet.upper() + (_TONE_NUMBERS + b"vV" if has_marks else b""),
            is_latin=all(map(str.isascii, forgiven)),
        ),
    )


def _compare_tones(guess: str, forms: tuple[str, ...]) -> set[bool | None]:
    key = fold(guess)
    return {tones_agree(key, form) for form in forms} if has_tone_numbers(key) else set()


def _has_wrong_article(guess: str, target: _Target, language: str) -> bool:
    article, word = take_article(" ".join(plain_form(guess).strip(_DECORATION).split()), language)
    return bool(article) and not target.forgiven.isdisjoint(keyboard_keys(word))


def _is_one_slip_away(keys: set[str], target: _Target) -> bool:
    return any(
        OSA.distance(guess, right, score_cutoff=1) <= 1
        for guess in map(_in_pieces, keys)
        for right in target.near
    )


def _in_pieces(key: str) -> str:
    return unicodedata.normalize("NFD", key) if "가" <= key[:1] <= "힣" else key
