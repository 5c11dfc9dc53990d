"""Knows scrambles and their answers by their names, or by having the same letters."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from bot.engine.matching import same_letters
from bot.importers.cells import LONGEST_WORD_CELL, bare_word
from bot.importers.model import LineWarning, Row, share
from bot.importers.profiles import Column, named


def pair_columns(
    columns: Sequence[Column], sample: Sequence[Row], warnings: list[LineWarning]
) -> tuple[int, int] | None:
    """The scramble's column and the answer's."""
    if scrambles := named(columns, "scramble"):
        others = [column for column in columns if column is not scrambles]
        if answers := named(others, "answer", "word") or next((c for c in others if c.is_text), None):
            return scrambles.index, answers.index
    for left, right in combinations([column for column in columns if column.is_text][:4], 2):
        sides = [(_side(row, left), _side(row, right)) for row in sample[:200]]
        sides = [pair for pair in sides if all(pair)]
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


def _side(row: Row, column: Column) -> str:
    return bare_word(row.cell(column.index)[:LONGEST_WORD_CELL]).casefold()


def _are_pairs(sides: list[tuple[str, str]]) -> bool:
    """Typing slips and equal sides are allowed for, but translations often look alike too."""
    exact = share([same_letters(a, b, strict=True) for a, b in sides if a != b])
    return exact >= 0.5 or (exact >= 0.3 and share([_nearly_same(a, b) for a, b in sides]) > 0.5)


def _nearly_same(first: str, second: str) -> bool:
    a, b = Counter(first), Counter(second)
    return (a - b).total() + (b - a).total() <= 2


def _answers_come_first(sides: list[tuple[str, str]]) -> bool:
    from bot.lexicon import load_lexicon

    english = load_lexicon("en")
    left, right = (share([english.is_word(pair[side]) for pair in sides]) for side in (0, 1))
    return left > right + 0.4
