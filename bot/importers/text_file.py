"""Turns a text file into a table, whichever way its words and meanings were typed."""

import re

from bot.importers.anki import read_anki, without_markup
from bot.importers.cells import tidy, visible, without_list_mark
from bot.importers.delimited import Separator, split_rows
from bot.importers.headers import is_header_name
from bot.importers.headings import is_heading
from bot.importers.json_file import read_json
from bot.importers.limits import MAX_ROWS, refuse_count
from bot.importers.model import Choices, LineWarning, Row, Table, share, spread
from bot.importers.run_on import split_run_on
from bot.importers.separators import COMMA, PIPE, SEMICOLON, cut_once, named_separator, rank_separators
from bot.importers.unmarked import split_unmarked

_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;\t]*(?=\n|$)', re.IGNORECASE)
_RULE = re.compile(r"^[-=_*~+|:#`─━═ \t]{3,}$", re.MULTILINE)


def read_text(text: str, choices: Choices, warnings: list[LineWarning]) -> Table:
    text = visible(text)
    if table := read_json(text) or read_anki(text, warnings):
        return table
    if (declared := _DECLARED.match(text)) and (separator := named_separator(declared[1])):
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
        table = Table(split_rows(text, separator, warnings), separator.name)
    else:
        table = _split(_RULE.sub("", text), choices, warnings)
    return without_markup(split_single_column(table, choices, warnings))


def split_single_column(table: Table, choices: Choices, warnings: list[LineWarning]) -> Table:
    """A list that was pasted into one column still has its separators inside the cells."""
    sample = spread(table.rows)
    if (
        share([sum(not cell.strip(".)").isdigit() for cell in row.cells if cell) == 1 for row in sample])
        < 0.9
    ):
        return table
    if share([row.filled == 1 or row.cell(0).strip(".)").isdigit() for row in sample]) < 0.9:
        return table
    ranked = rank_separators([row.cells[-1] for row in sample if not is_header_name(row.cells[-1])])
    if not ranked or ranked[0][1] < 0.7:
        return table
    lines = [""] * table.rows[-1].line
    for row in table.rows:
        lines[row.line - 1] = row.joined(row.cell(0).strip(".)").isdigit(), len(row.cells)).replace("\n", " ")
    if len({row.line for row in table.rows}) < len(table.rows):
        return table
    return _split("\n".join(lines), choices, warnings)


def _split(text: str, choices: Choices, warnings: list[LineWarning]) -> Table:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(" \t,;|\u3000")]
    refuse_count(len(lines), MAX_ROWS, "rows")
    sample = [line for _, line in spread(lines)]
    sample = [line for line in sample if not is_heading(line.strip(" \t,;"))] or sample
    if table := split_run_on(lines, sample):
        return table
    ranked = rank_separators(sample)
    separator, coverage = ranked[0] if ranked else (None, 0.0)
    if (
        separator is not None
        and coverage < 0.9
        and (table := split_unmarked(lines, choices, warnings, coverage))
    ):
        return table
    if separator is None or not _is_convincing(separator, coverage, text):
        rows = split_rows(text, Separator("lines", "(?!)"), warnings)
        bare = [(row.line, row.cells[0].strip(" ,;|")) for row in rows]
        bare = [(number, line) for number, line in bare if line]
        table = split_unmarked(bare, choices, warnings, 0.0) if len(rows) else None
        return table or Table([Row(number, (line,)) for number, line in bare], "")
    rows = split_rows(text, separator, warnings)
    if separator is PIPE and share([not row.cells[0] for row in spread(rows)]) > 0.5:
        rows = [row if row.cells[0] else Row(row.line, row.cells[1:], row.gaps[1:]) for row in rows]
    rows = [_with_other_separator(row, separator, warnings) for row in rows]
    spaced = separator in (COMMA, SEMICOLON) and share(
        [row.gaps[-1].endswith(" ") for row in spread(rows) if row.gaps]
    )
    return Table(rows, separator.name, separator.loose or spaced > 0.5)


def _is_convincing(separator: Separator, coverage: float, text: str) -> bool:
    if separator.strength < 0.8:
        return coverage >= 0.6
    # In a list of phrases, a few hold a comma.
    return coverage >= 0.4 or separator is not COMMA or bool(re.search(r'\w,(?![ \d])[\w"]|\w,\n', text))


def _with_other_separator(row: Row, usual: Separator, warnings: list[LineWarning]) -> Row:
    """A list typed by hand changes its separator now and then."""
    first = row.cells[0]
    if first.isalpha() or len(first) > 2000 or (len(row.cells) > 1 and not (usual.loose or usual is COMMA)):
        return row
    if len(row.cells) > 1 and not re.search(r"\D(?: [-–—=] |: )", first) or is_heading(first):
        return row
    for separator, _ in rank_separators([first])[:1]:
        is_fair = separator.strength > 0.8 or separator.name == usual.name
        if is_fair and (sides := cut_once(without_list_mark(first), separator)):
            if separator.name != usual.name:
                message = (
                    f"This line has {separator.name} where the others have {usual.name}, so I cut it there."
                )
                warnings.append(LineWarning(row.line, message))
            rest = Row(row.line, (sides[1], *row.cells[1:]), row.gaps).joined(0, len(row.cells))
            return Row(row.line, (sides[0], tidy(rest)))
    return row
