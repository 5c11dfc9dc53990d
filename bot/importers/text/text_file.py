"""Turns a text file into a table, whichever way its words and meanings were typed."""

import re

from bot.importers.cells import is_numbered, visible
from bot.importers.limits import MAX_ROWS, refuse_count
from bot.importers.model import Choices, LineWarning, Row, Table, most, share, spread
from bot.importers.table.headers import is_header_name
from bot.importers.table.headings import is_heading
from bot.importers.text.anki import has_markup, read_anki, without_markup
from bot.importers.text.delimited import Separator, split_rows
from bot.importers.text.hand_typed import repair_rows, with_plain_numbering
from bot.importers.text.json_file import read_json
from bot.importers.text.labelled import with_sentences, without_labels
from bot.importers.text.run_on import split_run_on
from bot.importers.text.separators import (
    CLEAR_COVERAGE,
    COMMA,
    PIPE,
    SEMICOLON,
    WEAK_BELOW,
    Vote,
    best_separator,
    named_separator,
)
from bot.importers.text.unmarked import split_side_by_side, split_unmarked

_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;\t]*(?=\n|$)', re.IGNORECASE)
_RULE = re.compile(r"^(?=[ \t|:]*[-=_*~+#`─━═]{2})[-=_*~+|:#`─━═ \t]+$|^```\w+$", re.MULTILINE)
_BOLD_COLON = re.compile(r"^([^*\n]{0,9}(?:\* )?\*\*[^*\n]{1,80}):\*\*", re.MULTILINE)
_NO_SEPARATOR = Separator("lines", "(?!)")
_PADDING = " \t,;|\u3000"

_ONE_COLUMN = 0.9  # from this share of rows with one cell, a table is a single column
# The share of lines that a mark must be in to be the separator.
_COVERAGE_FOR_A_COMMA = 0.4
_COVERAGE_BEYOND_DOUBT = 0.5
_COVERAGE_FOR_A_WEAK_MARK = 0.6


def read_text(text: str, choices: Choices, warnings: list[LineWarning]) -> Table:
    text = visible(text)
    if table := read_json(text) or read_anki(text, warnings):
        return table
    sentences: dict[int, str] = {}
    if (declared := _DECLARED.match(text)) and (separator := named_separator(declared[1])):
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
        table = Table(split_rows(text, separator, warnings), separator.name)
    else:
        text, sentences = without_labels(_BOLD_COLON.sub(r"\1**:", _RULE.sub("", text)), warnings)
        table = _split(with_plain_numbering(text), choices, warnings)
    table = split_single_column(table, choices, warnings)
    return with_sentences(without_markup(table) if has_markup(text) else table, sentences)


def split_single_column(table: Table, choices: Choices, warnings: list[LineWarning]) -> Table:
    """A list that was pasted into one column still has its separators inside the cells."""
    sample = spread(table.rows)
    if share([row.filled - is_numbered(row) == 1 for row in sample]) < _ONE_COLUMN:
        return table
    texts = [row.cells[-1] for row in sample]
    vote = best_separator([text for text in texts if not is_header_name(text) and not is_heading(text)])
    if (
        vote is None
        or vote.coverage < CLEAR_COVERAGE
        or len({row.line for row in table.rows}) < len(table.rows)
    ):
        return table
    lines = [""] * table.rows[-1].line
    for row in table.rows:
        lines[row.line - 1] = row.joined(is_numbered(row), len(row.cells)).replace("\n", " ")
    return _split("\n".join(lines), choices, warnings)


def _split(text: str, choices: Choices, warnings: list[LineWarning]) -> Table:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(_PADDING)]
    refuse_count(len(lines), MAX_ROWS, "rows")
    sample = [line for _, line in spread(lines)]
    sample = [line for line in sample if not is_heading(line.strip(_PADDING))] or sample
    if table := split_run_on(lines, sample):
        return table
    vote = best_separator(sample)
    if vote is not None and _is_convincing(vote):
        is_doubtful = vote.may_be_punctuation or vote.coverage < _COVERAGE_BEYOND_DOUBT
        unmarked = split_unmarked(lines, vote, choices, warnings) if is_doubtful else None
        return unmarked or _split_at(vote.separator, text, sample, warnings)
    text = "\n".join(line.strip(_PADDING) for line in text.split("\n"))
    rows = split_rows(text, _NO_SEPARATOR, warnings)
    lines = [(row.line, row.cells[0]) for row in rows]
    table = split_unmarked(lines, None, choices, warnings) or split_side_by_side(lines, choices, warnings)
    return table or Table(rows, "")


def _is_convincing(vote: Vote) -> bool:
    if vote.separator.strength < WEAK_BELOW:
        return vote.coverage >= _COVERAGE_FOR_A_WEAK_MARK
    # In a list of phrases, a few hold a comma.
    return (
        vote.coverage >= _COVERAGE_FOR_A_COMMA
        or not vote.may_be_punctuation
        or vote.separator not in (COMMA, SEMICOLON)
    )


def _split_at(separator: Separator, text: str, sample: list[str], warnings: list[LineWarning]) -> Table:
    padding = tuple(mark for mark in ",;" if not re.match(separator.pattern, mark))
    if most([line.endswith(padding) for line in sample]):
        text = "\n".join(line.rstrip(",;") for line in text.split("\n"))
    rows = split_rows(text, separator, warnings)
    if separator is PIPE and most([not row.cells[0] for row in spread(rows)]):
        rows = [row if row.cells[0] else Row(row.line, row.cells[1:], row.gaps[1:]) for row in rows]
    spaced = most([row.gaps[-1].endswith(" ") for row in spread(rows) if row.gaps])
    loose = separator.loose or (spaced and separator in (COMMA, SEMICOLON))
    return Table(repair_rows(rows, separator, text, warnings), separator.name, loose)
