"""Finds the columns of scrambles and answers, by their names or because they have the same letters."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations

from msgspec.structs import replace

from bot.engine.spelling.matching import same_letters
from bot.importers.cells import LONGEST_WORD_CELL, bare_word, word_cleaner
from bot.importers.model import LineWarning, Row, at_least_half, most, share, spread
from bot.importers.table.profiles import Column, named
from bot.lexicon import load_lexicon

_INNER_MARK = re.compile(r" ?[,;:=|(–—] ?| -+>? ")

_MOST_SLIPS = 2  # letters by which a mistyped scramble differs from its answer
_LETTERS_FOR_A_SLIP = 5
_SAME_ORDER = 0.6  # from this similarity, two cells are look-alike translations and not a scramble
# Shares of the rows.
_SOME_EXACT_PAIRS = 0.3  # from here they are pairs, if most of the rest are only mistyped
_PAIR_SHARE = 0.6  # above it, two columns are scrambles and answers
_MORE_REAL_WORDS = 0.4  # the lead in dictionary words that shows the answers to be on the left


def split_hints_from_pairs(rows: list[Row]) -> list[Row]:
    """Splits `bta:bat, it flies` into three cells. It has two separators, and the table was split at only one."""
    sample = [row for row in spread(rows, runs=4) if row.filled > 1]
    if most([_starts_with_pair(row) and len(row.cells) > 2 for row in sample]):
        return rows
    for column in (1, 0):
        cut = [_cut_cell(row, column) for row in sample]
        if cut != sample and share(list(map(_starts_with_pair, cut))) > _PAIR_SHARE:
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


def pair_columns(
    columns: Sequence[Column], sample: Sequence[Row], warnings: list[LineWarning]
) -> tuple[int, int] | None:
    """The scramble's column and the answer's."""
    if scrambles := named(columns, "scramble"):
        others = [column for column in columns if column is not scrambles]
        if answers := named(others, "answer", "word") or next((c for c in others if c.is_text), None):
            return scrambles.index, answers.index
    for left, right in combinations(
        [column for column in columns if column.is_text and column.role != "meaning"][:4], 2
    ):
        sides = [pair for pair in zip(_side(sample, left), _side(sample, right), strict=True) if all(pair)]
        if not _are_pairs(sides):
            continue
        if right.role in ("word", "answer"):
            return left.index, right.index
        if (
            left.role == "answer"
            or (left.role == "word" and right.role is None)
            or _answers_come_first(sides)
        ):
            if left.role is None:
                warnings.append(
                    LineWarning(sample[0].line, "The answers seem to come before their scrambles.")
                )
            return right.index, left.index
        return left.index, right.index
    return None


def _side(sample: Sequence[Row], column: Column) -> list[str]:
    clean = word_cleaner(column.values)
    return [clean(row.cell(column.index)[:LONGEST_WORD_CELL]).casefold() for row in sample[:200]]


def _are_pairs(sides: list[tuple[str, str]]) -> bool:
    """Whether one side scrambles the other.

    Typing slips and equal sides are allowed for, but translations often look alike too.
    """
    unequal = [(a, b) for a, b in sides if a != b]
    exact = [same_letters(a, b, strict=True) for a, b in unequal]
    if at_least_half(exact) or (
        share(exact) >= _SOME_EXACT_PAIRS and most([_slips(a, b) <= _MOST_SLIPS for a, b in sides])
    ):
        return True
    return (
        share([same or _is_mistyped_scramble(*pair) for same, pair in zip(exact, unequal, strict=True)])
        > _PAIR_SHARE
    )


def _slips(first: str, second: str) -> int:
    a, b = Counter(first), Counter(second)
    return (a - b).total() + (b - a).total()


def _is_mistyped_scramble(scramble: str, word: str) -> bool:
    """Nearly the same letters in quite another order, which a look-alike translation does not have."""
    return (
        _slips(scramble, word) <= min(_MOST_SLIPS, len(word) // _LETTERS_FOR_A_SLIP)
        and SequenceMatcher(a=scramble, b=word).ratio() < _SAME_ORDER
    )


def _answers_come_first(sides: list[tuple[str, str]]) -> bool:
    english = load_lexicon("en")
    left, right = (share([english.is_word(pair[side]) for pair in sides]) for side in (0, 1))
    return left > right + _MORE_REAL_WORDS
