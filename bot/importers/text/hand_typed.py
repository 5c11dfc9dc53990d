"""Repairs a table that was typed by hand: numbering, padding, an odd separator, a meaning that wraps."""

import re
from collections.abc import Iterator

from bot.importers.cells import LIST_MARK, counts_up, is_sentence, tidy, without_list_mark
from bot.importers.model import LineWarning, Row
from bot.importers.sampling import at_least_half, fraction, spread
from bot.importers.table.headings import is_heading
from bot.importers.text.delimited import Separator
from bot.importers.text.separators import (
    CLEAR_COVERAGE,
    COMMA,
    SEMICOLON,
    TAB,
    WEAK_BELOW,
    best_separator,
    cut_once,
)

_SPACED_MARK = re.compile(r"[^\W\d]\)?(?: [-–—=] |: )\w")
_ANY_MARK = re.compile(r"[-–—=:,;|→>]")
_NUMBER_AND_MARK = re.compile(r"^ {0,20}(\d{1,6})[.)]? ?([-–:\t])(?: |(?<!\d-))(?=[^\W\d])", re.MULTILINE)

_SPLIT_ROWS = 0.3  # from this fraction of rows with a meaning, a line with no separator may continue one
_PADDED_ROWS = 0.9  # above this fraction of equally full rows, empty cells are only alignment
_FULL_LINE = 65  # a longer line may have been wrapped at the margin


def with_plain_numbering(text: str) -> str:
    """Writes `1: cat, a pet` as `1. cat, a pet`, so that the colon is not taken for the separator."""
    lines = [line for line in spread(text.split("\n")) if line.strip() and not is_heading(line)]
    numbered = [found for line in lines if (found := _NUMBER_AND_MARK.match(line))]
    others = [line for line in lines if not _NUMBER_AND_MARK.match(line)]
    numbers = [int(found[1]) for found in numbered]
    if not counts_up(numbers, len(lines) - bool(others)) and (numbers != [1] or len(others) > 1):
        return text
    items = [found.string[found.end() :] for found in numbered]
    vote, mark = best_separator(items), numbered[0][2]
    if vote is None or vote.coverage < CLEAR_COVERAGE:
        return text
    # Where the same mark also parts the header or the other cells, the numbers are a column.
    if any(mark in line for line in others[:1]) or cut_once(f"a {mark} b", vote.separator):
        return text
    return _NUMBER_AND_MARK.sub(r"\1. ", text)


def repair_rows(rows: list[Row], separator: Separator, text: str, warnings: list[LineWarning]) -> list[Row]:
    """Mend what typing by hand does to rows: padding, wrapped lines, and a line with another separator."""
    sample, lines = spread(rows), text.split("\n")
    if separator is TAB and _is_padded(rows):
        rows = [Row(row.line, tuple(filter(None, row.cells))) if row.cells[0] else row for row in rows]
    if separator.loose and fraction(len(row.cells) > 1 for row in sample) >= _SPLIT_ROWS:
        rows = list(_unwrapped(rows, lines, warnings))
    # A mark that many words contain is part of them, not a second separator.
    marks_are_rare = not at_least_half(_SPACED_MARK.search(r.cells[0][:200]) for r in sample if r.cells[1:])

    def has_own_separator(row: Row) -> bool:
        if len(row.cells) == 1:
            return bool(_ANY_MARK.search(row.cells[0], 0, 200))
        return marks_are_rare and separator is not TAB and bool(_SPACED_MARK.search(row.cells[0], 0, 200))

    def cut(row: Row) -> Row:
        is_one_cell = lines[row.line - 1].rstrip(" ").endswith((",", ";", "\t"))
        return cut_again(row, separator, warnings, is_one_cell=is_one_cell)

    return [cut(row) if has_own_separator(row) else row for row in rows]


def _is_padded(rows: list[Row]) -> bool:
    sample = [row for row in spread(rows) if row.filled > 1]
    fullest = max((row.filled for row in sample), default=0)
    ragged = len({len(row.cells) for row in sample}) > 1
    return ragged and fraction(row.filled == fullest for row in sample) > _PADDED_ROWS


def _unwrapped(rows: list[Row], lines: list[str], warnings: list[LineWarning]) -> Iterator[Row]:
    index = 0
    while index < len(rows):
        row, more = rows[index], []
        index += 1
        while row.cells[1:] and index < len(rows) and _continues(rows[index], rows[index - 1], row, lines):
            more.append(rows[index].cells[0])
            warnings.append(LineWarning(rows[index].line, "I joined this line to the meaning above it."))
            index += 1
        yield Row(row.line, (*row.cells[:-1], " ".join((row.cells[-1], *more))), row.gaps) if more else row


def _continues(row: Row, above: Row, entry: Row, lines: list[str]) -> bool:
    if len(row.cells) > 1 or row.line != above.line + 1:
        return False
    line, text = lines[row.line - 1], row.cells[0]
    if LIST_MARK.match(text) or is_heading(text) or re.search(r"\w(?:[-–—] |: | [-–—=]|[–—=])", line[:40]):
        return False
    if line[0].isspace() and not lines[entry.line - 1][0].isspace():
        return True
    runs_to_the_margin = len(lines[above.line - 1]) > _FULL_LINE and text.endswith(".")
    return text[0].islower() and (text.count(" ") >= 4 or runs_to_the_margin) and above.cells[-1][-1] != "."


def cut_again(row: Row, usual: Separator, warnings: list[LineWarning], *, is_one_cell: bool = False) -> Row:
    """Splits a row at a separator of its own. In what a spreadsheet saved as one cell, a comma is punctuation."""
    first = without_list_mark(row.cells[0])
    if is_heading(first) or (vote := best_separator([first])) is None:
        return row
    separator = vote.separator
    is_one_cell = is_one_cell or (is_sentence(first) and usual not in (COMMA, SEMICOLON))
    sides = None if is_one_cell and separator in (COMMA, SEMICOLON) else cut_once(first, separator)
    if sides is None or not (separator.strength > WEAK_BELOW or separator.name == usual.name):
        return row
    if separator.name != usual.name:
        message = f"This line has {separator.name} where the others have {usual.name}, so I cut it there."
        warnings.append(LineWarning(row.line, message))
    rest = Row(row.line, (sides[1], *row.cells[1:]), row.gaps).joined(0, len(row.cells))
    return Row(row.line, (sides[0], tidy(rest)))
