"""The importer's entry point: turns bytes into tables, and collects the entries of each."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from bot.engine.lists.entries import Entry, Kind, kind_of
from bot.importers.export import is_export
from bot.importers.formats.containers import read_container
from bot.importers.formats.decoding import decode
from bot.importers.formats.signatures import is_container, refuse_other_formats
from bot.importers.limits import refusal, refuse_size
from bot.importers.model import (
    Choices,
    LeftOutLine,
    LineWarning,
    Part,
    Reading,
    Role,
    Row,
    Table,
    at_least_half,
    most,
    quoted,
    shortened,
    spread,
)
from bot.importers.table.collect import Collector
from bot.importers.table.headings import is_section
from bot.importers.table.table_reader import TableSummary, read_table
from bot.importers.text.text_file import read_export, read_text
from bot.importers.text.unmarked import SEVERAL_WORDS

_NO_CHOICES = Choices()
_KIND_NAMES = {"meanings": "Words with meanings", "pairs": "Scrambles with answers", "words": "Words only"}
_COVER_NAME = re.compile(
    r"(?i)(?:instructions?|read ?me|about|cover|contents|licen[cs]e|anleitung|instrucciones)$"
)
_WORDS_IN_PROSE = 6  # from here, a line that stands alone is an instruction and not a phrase to learn
_WORDS_IN_A_TITLE = 2
_LINES_IN_A_TITLE = 2


def read_word_list(data: bytes, choices: Choices = _NO_CHOICES) -> Reading:
    """Read a file's bytes into entries. It blocks, and any bytes give either a reading or a UserError."""
    refuse_size(len(data))
    tables, encoding = _tables_of(data, choices)
    if not tables:
        raise refusal("This file has no text in it." if is_container(data) else "This file is empty.")
    collector, warnings = Collector(), []
    covers = _covers(tables)
    chosen = set(range(len(tables))) - covers if choices.parts is None else choices.parts
    has_units = (
        len({table.unit for index, table in enumerate(tables) if index in chosen or index not in covers}) > 1
    )
    first: TableSummary | None = None
    left_out: list[LeftOutLine] = []
    for index, table in enumerate(tables):
        collector.part_name, collector.warnings = table.name, []
        if index in chosen:
            collector.warnings += table.warnings
            keeps = partial(_is_kept, choices, index)
            summary = read_table(
                table if has_units else replace(table, unit=""), choices, keeps, first, collector
            )
            first = first or summary
            rows = sorted(summary.not_entries, key=lambda row: row.line) if summary else ()
            left_out += (LeftOutLine((index, row.line), shortened(row.text), keeps(row)) for row in rows)
        elif choices.parts is None:
            message = "This does not look like a word list, so I left it out."
            collector.warnings.append(LineWarning(table.rows[0].line, message))
        where = f"In {quoted(table.name)}: " if len(tables) > 1 else ""
        ordered = sorted(collector.warnings, key=lambda warning: warning.line)
        warnings += [replace(each, message=where + each.message) for each in ordered]
    entries = collector.entries()
    _refuse_unplayable(entries, first, warnings, is_guessed=choices.leaves_columns and not tables[0].exported)
    assert first is not None
    kind = kind_of(entries)
    return Reading(
        kind=kind,
        entries=entries,
        warnings=tuple(warnings),
        description=_description(kind, first),
        columns=tuple(
            replace(column, role=Role.UNUSED) if first.source == SEVERAL_WORDS else column
            for column in first.columns
        ),
        encoding=encoding,
        parts=tuple(
            Part(table.name, index in chosen) for index, table in enumerate(tables) if len(tables) > 1
        ),
        left_out=tuple(left_out),
    )


def _tables_of(data: bytes, choices: Choices) -> tuple[list[Table], str | None]:
    if is_container(data):
        return [table for table in read_container(data, choices) if table.rows], None
    refuse_other_formats(data)
    warnings: list[LineWarning] = []
    # An export is in UTF-8, whatever a few damaged bytes may suggest.
    exported = is_export(data) and choices.encoding in (None, "utf-8")
    text, encoding = decode(data, "utf-8" if exported else choices.encoding, warnings)
    table = read_export(text, warnings) if exported else read_text(text, choices, warnings)
    return [replace(table, warnings=tuple(warnings))] if table.rows or table.header else [], encoding


def _is_kept(choices: Choices, part: int, row: Row) -> bool:
    return choices.keep_all_lines or (part, row.line) in choices.kept_lines


def _covers(tables: Sequence[Table]) -> set[int]:
    """The parts that hold a title or instructions, unless all do."""
    covers = {index for index, table in enumerate(tables) if _is_cover(table)}
    return covers if len(covers) < len(tables) else set()


def _is_cover(table: Table) -> bool:
    rows = spread(table.rows)
    if _COVER_NAME.match(table.name) or most(
        ["___" in row.text or row.cells[0].endswith(":") for row in rows]
    ):
        return True
    if table.header or is_section(table.name):
        return False
    lengths = [len(row.text.split()) if row.filled == 1 and row.text[0].isupper() else 0 for row in rows]
    is_title = len(rows) <= _LINES_IN_A_TITLE and min(lengths) >= _WORDS_IN_A_TITLE
    return is_title or at_least_half([length >= _WORDS_IN_PROSE for length in lengths])


def _refuse_unplayable(
    entries: Sequence[Entry], first: TableSummary | None, warnings: Sequence[LineWarning], *, is_guessed: bool
) -> None:
    left_out = [warning for warning in warnings if warning.message.endswith("left it out.")]
    if first is None and not left_out:
        raise refusal("This file has a header but no words. Add them below it.")
    if not entries:
        example = f" Line {left_out[-1].line}: {left_out[-1].message}" if left_out else ""
        raise refusal(f"This file has no word that can be played.{example}")
    if is_guessed and not any(letter.isalpha() for entry in entries for letter in entry.word):
        raise refusal("This file has numbers or symbols, but no words.")


def _description(kind: Kind, table: TableSummary) -> str:
    source = f" ({table.source})" if table.source else ", one a line"
    below = f", below a header on line {table.header.line}" if table.header and table.header.line else ""
    return f"{_KIND_NAMES[kind]}{source}{below}."
