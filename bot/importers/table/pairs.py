"""Finds the columns of scrambles and answers, by their names or because they have the same letters."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations

from msgspec.structs import replace

from bot.engine.spelling.matching import same_letters
from bot.importers.cells import LONGEST_WORD_CELL, bare_word, word_cleaner
from bot.importers.model import Row
from bot.importers.sampling import at_least_half, fraction, most, spread
from bot.importers.table.profiles import Profile

_INNER_MARK = re.compile(r" ?[,;:=|(–—] ?| -+>? ")

_MOST_SLIPS = 2  # letters by which a mistyped scramble differs from its answer
_LETTERS_FOR_A_SLIP = 5
_SAME_ORDER = 0.6  # from this similarity, two cells are look-alike translations and not a scramble
# Fractions of the rows.
_SOME_EXACT_PAIRS = 0.3  # from here they are pairs, if most of the rest are only mistyped
_PAIR_FRACTION = 0.6  # above it, two columns are scrambles and answers
_MORE_REAL_WORDS = 0.4  # the lead in dictionary words that shows the answers to be on the left


def split_hints_from_pairs(rows: list[Row]) -> list[Row]:
    """Splits `bta:bat, it flies` into three cells. It has two separators, and the table was split at only one."""
    sample = [row for row in spread(rows, runs=4) if row.filled > 1]
    if most(_starts_with_pair(row) and len(row.cells) > 2 for row in sample):
        return rows
    for column in (1, 0):
        cut = [_cut_cell(row, column) for row in sample]
        if cut != sample and fraction(map(_starts_with_pair, cut)) > _PAIR_FRACTION:
            return [_cut_cell(row, column) for row in rows]
    return rows


def _cut_cell(row: Row, column: int) -> Row:
    rest = row.joined(1, len(row.cells))
    text = rest if column else row.cells[0]
    mark = _INNER_MARK.search(text, 1)
    if mark is None:
        return row
    left, right = text[: mark.start()], text[mark.end() :]
    if "(" in mark[0]:
        right = right.removesuffix(")")
    return replace(row, cells=(row.cells[0], left, right) if column else (left, right, rest), gaps=())


def _starts_with_pair(row: Row) -> bool:
    first, second = (bare_word(row.cell(column)[:LONGEST_WORD_CELL]).casefold() for column in (0, 1))
    return first != second and same_letters(first, second, strict=True)


def pair_columns(columns: Sequence[Profile], sample: Sequence[Row]) -> tuple[Profile, Profile] | None:
    """The scramble's column and the answer's."""
    if scrambles := next((column for column in columns if column.name == "scramble"), None):
        others = [c for c in columns if c is not scrambles and (c.is_text or c.name in ("answer", "word"))]
        if others:
            return scrambles, min(others, key=lambda column: (column.name != "answer", column.name != "word"))
    for left, right in combinations([c for c in columns if c.is_text and c.name != "meaning"][:4], 2):
        sides = [pair for pair in zip(_side(sample, left), _side(sample, right), strict=True) if all(pair)]
        if _are_pairs(sides):
            is_named = left.name == "answer" or (left.name == "word" and right.name is None)
            is_real = left.english > right.english + _MORE_REAL_WORDS
            swaps = right.name not in ("word", "answer") and (is_named or is_real)
            return (right, left) if swaps else (left, right)
    return None


def _side(sample: Sequence[Row], column: Profile) -> list[str]:
    clean = word_cleaner(column.values)
    return [clean(row.cell(column.index)[:LONGEST_WORD_CELL]).casefold() for row in sample[:200]]


def _are_pairs(sides: list[tuple[str, str]]) -> bool:
    """Whether one side scrambles the other.

    Typing slips and equal sides are allowed for, but translations often look alike too.
    """
    unequal = [(a, b) for a, b in sides if a != b]
    exact = [same_letters(a, b, strict=True) for a, b in unequal]
    has_slips = fraction(exact) >= _SOME_EXACT_PAIRS and most(_slips(a, b) <= _MOST_SLIPS for a, b in sides)
    nearly = (same or _is_mistyped_scramble(*pair) for same, pair in zip(exact, unequal, strict=True))
    return at_least_half(exact) or has_slips or fraction(nearly) > _PAIR_FRACTION


def _slips(first: str, second: str) -> int:
    a, b = Counter(first), Counter(second)
    return (a - b).total() + (b - a).total()


def _is_mistyped_scramble(scramble: str, word: str) -> bool:
    """Nearly the same letters in quite another order, which a look-alike translation does not have."""
    is_near = _slips(scramble, word) <= min(_MOST_SLIPS, len(word) // _LETTERS_FOR_A_SLIP)
    return is_near and SequenceMatcher(a=scramble, b=word).ratio() < _SAME_ORDER
