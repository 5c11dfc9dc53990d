"""The importer's entry point: turns bytes into a table, chooses its columns, and collects the entries."""

from msgspec.structs import replace

from bot.engine.entries import Kind, kind_of
from bot.importers.cells import visible
from bot.importers.export import collect_exported, is_export
from bot.importers.formats.decoding import decode
from bot.importers.formats.signatures import is_workbook, refuse_other_formats
from bot.importers.limits import refusal, refuse_size
from bot.importers.model import Choices, LineWarning, Reading, Row, Table
from bot.importers.table.collect import Collector
from bot.importers.table.columns import choose_layout
from bot.importers.table.headers import find_header
from bot.importers.table.pairs import split_hints_from_pairs
from bot.importers.table.profiles import profile_columns, sample_rows
from bot.importers.table.rows import collect_cells, collect_rows
from bot.importers.table.shapes import is_word_grid, stack_repeated_columns
from bot.importers.text.delimited import split_rows
from bot.importers.text.separators import COMMA
from bot.importers.text.text_file import read_text, split_single_column
from bot.importers.text.unmarked import SIDE_BY_SIDE

_NO_CHOICES = Choices()
_KIND_NAMES = {"meanings": "Words with meanings", "pairs": "Scrambles with answers", "words": "Words only"}


def read_word_list(data: bytes, choices: Choices = _NO_CHOICES) -> Reading:
    """Blocking and pure. Any bytes give a reading or a UserError."""
    refuse_size(len(data))
    warnings: list[LineWarning] = []
    table, encoding = _table_of(data, choices, warnings)
    if not table.rows:
        raise refusal("This file is empty.")
    uncorrected = choices == Choices(encoding=choices.encoding)
    exported = is_export(data)
    header, rows = (table.rows[0], table.rows[1:]) if exported else find_header(table.rows, warnings)
    if not rows:
        raise refusal("This file has a header but no words. Add them below it.")
    header, rows = stack_repeated_columns(header, rows) if header else (None, split_hints_from_pairs(rows))
    table, sample = replace(table, rows=rows), sample_rows(rows)
    columns = profile_columns(sample, header)
    collector, layout = Collector(warnings), None
    if header and exported and uncorrected:
        layout = collect_exported(header, rows, collector)
    elif choices.only_words or (uncorrected and is_word_grid(table, header, warnings)):
        collect_cells(rows, collector, warnings)
    else:
        layout = choose_layout(table, columns, sample, choices, warnings)
        collect_rows(rows, header, layout, collector, warnings)
    entries = collector.entries()
    warnings.sort(key=lambda warning: warning.line)
    if not entries:
        example = f" Line {warnings[-1].line}: {warnings[-1].message}" if warnings else ""
        raise refusal(f"This file has no word that can be played.{example}")
    if uncorrected and not exported and not any(c.isalpha() for entry in entries for c in entry.word):
        raise refusal("This file has numbers or symbols, but no words.")
    kind = kind_of(entries)
    return Reading(
        kind=kind,
        entries=entries,
        warnings=tuple(warnings),
        description=_description(kind, table, header),
        columns=tuple(column.label for column in columns),
        word_column=layout.word if layout and table.source != SIDE_BY_SIDE else None,
        meaning_column=layout.meaning if layout else None,
        encoding=encoding,
    )


def _table_of(data: bytes, choices: Choices, warnings: list[LineWarning]) -> tuple[Table, str | None]:
    if is_workbook(data):
        from bot.importers.formats.workbook import read_workbook

        return split_single_column(read_workbook(data, warnings), choices, warnings), None
    refuse_other_formats(data)
    text, encoding = decode(data, choices.encoding, warnings)
    if is_export(data):
        return Table(split_rows(visible(text), COMMA, []), COMMA.name), encoding
    return read_text(text, choices, warnings), encoding


def _description(kind: Kind, table: Table, header: Row | None) -> str:
    source = f" ({table.source})" if table.source else ", one a line"
    return f"{_KIND_NAMES[kind]}{source}" + (f", below a header on line {header.line}." if header else ".")
