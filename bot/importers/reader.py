"""The one way in: bytes, then a table, then its columns, then entries."""

import re
from collections.abc import Sequence

from bot.engine.entries import Entry, Kind
from bot.engine.spreadsheet_text import original_text
from bot.importers.cells import bare_word, is_part_of_speech, word_cleaner
from bot.importers.collect import Collector
from bot.importers.columns import MAX_COLUMNS, choose_layout
from bot.importers.decoding import decode, repair_misread_utf8
from bot.importers.delimited import split_rows
from bot.importers.export import is_export
from bot.importers.headers import find_header, role_of
from bot.importers.headings import is_heading, without_headings
from bot.importers.limits import MAX_ROWS, refusal, refuse_count, refuse_size
from bot.importers.model import (
    Choices,
    Layout,
    LineWarning,
    Reading,
    Row,
    Table,
    quoted,
    share,
    shortened,
    spread,
)
from bot.importers.separators import COMMA
from bot.importers.shapes import is_word_grid, unfolded
from bot.importers.signatures import is_workbook, refuse_other_formats
from bot.importers.text_file import read_text, split_single_column

_NO_CHOICES = Choices()
_KIND_NAMES = {"meanings": "Words with meanings", "pairs": "Scrambles with answers", "words": "Words only"}


def read_word_list(data: bytes, choices: Choices = _NO_CHOICES) -> Reading:
    """Blocking and pure. Any bytes give a reading or a UserError."""
    refuse_size(len(data))
    warnings: list[LineWarning] = []
    table, encoding = _table_of(data, choices, warnings)
    if not table.rows:
        raise refusal("This file is empty.")
    header, rows = find_header(table.rows, warnings)
    if not rows:
        raise refusal("This file has a header but no words. Add them below it.")
    header, rows = unfolded(header, rows)
    table = Table(rows, table.source, table.loose)
    collector = Collector(warnings)
    layout = None
    if choices.only_words or (
        choices == Choices(encoding=choices.encoding) and is_word_grid(table, header, warnings)
    ):
        _collect_cells(rows, collector, warnings)
    else:
        layout = choose_layout(table, header, choices, warnings)
        if is_export(data):
            _collect_exported(rows, layout, collector)
        else:
            _collect_rows(rows, header, layout, collector, warnings)
    entries = collector.entries()
    warnings.sort(key=lambda warning: warning.line)
    if not entries:
        example = f" Line {warnings[-1].line}: {warnings[-1].message}" if warnings else ""
        raise refusal(f"This file has no word that can be played.{example}")
    kind = _kind_of(entries)
    return Reading(
        kind,
        entries,
        tuple(warnings),
        _description(kind, table, header),
        _labels(header, rows),
        layout.word if layout and table.source != "several words on a line" else None,
        layout.meaning if layout else None,
        encoding,
    )


def _table_of(data: bytes, choices: Choices, warnings: list[LineWarning]) -> tuple[Table, str | None]:
    if is_workbook(data):
        from bot.importers.workbook import read_workbook

        return split_single_column(read_workbook(data, warnings), choices, warnings), None
    refuse_other_formats(data)
    if is_export(data):
        text, encoding = decode(data, choices.encoding, warnings)
        return Table(split_rows(text, COMMA, []), COMMA.name), encoding
    text, encoding = decode(data, choices.encoding, warnings)
    return read_text(repair_misread_utf8(text, warnings), choices, warnings), encoding


def _collect_cells(rows: Sequence[Row], collector: Collector, warnings: list[LineWarning]) -> None:
    refuse_count(sum(row.filled for row in rows), MAX_ROWS, "words")
    for row in without_headings(rows, 0, False, warnings):
        for cell in row.cells:
            if cell and not cell.strip(".)").isdigit():
                collector.add(row.line, bare_word(cell))


def _collect_exported(rows: Sequence[Row], layout: Layout, collector: Collector) -> None:
    columns = (layout.word, layout.meaning, layout.scramble, layout.sentence)
    for row in rows:
        collector.add(row.line, *(original_text(row.cell(column)) for column in columns))


def _collect_rows(
    rows: Sequence[Row], header: Row | None, layout: Layout, collector: Collector, warnings: list[LineWarning]
) -> None:
    partner = layout.meaning if layout.scramble is None else layout.scramble
    with_meanings = partner is not None and share([row.cell(partner) for row in spread(rows)]) >= 0.5
    rows = without_headings(
        rows,
        min(layout.word, layout.scramble if layout.scramble is not None else layout.word),
        with_meanings,
        warnings,
    )
    clean = word_cleaner([row.cell(layout.word) for row in spread(rows)])
    lists_answers = header is not None and header.cell(layout.word).lower() == "answers"
    for row in rows:
        row = _rejoined(row, layout, warnings)
        word, scramble = row.cell(layout.word), row.cell(layout.scramble)
        if scramble and not word:
            word, scramble = scramble, ""
            warnings.append(LineWarning(row.line, f"{quoted(word)} has no partner, so I took it as a word."))
        word = clean(word.partition(",")[0] if lists_answers else word)
        meaning = original_text(row.cell(layout.meaning))
        sentence = original_text(row.cell(layout.sentence))
        added = collector.add(row.line, word, meaning, scramble and bare_word(scramble), sentence)
        if added and with_meanings and not meaning and layout.scramble is None:
            warnings.append(LineWarning(row.line, f"{quoted(word)} has no meaning."))


def _rejoined(row: Row, layout: Layout, warnings: list[LineWarning]) -> Row:
    """Puts together a meaning, or a last sentence, that unquoted separators cut apart."""
    if layout.width is None or layout.meaning is None or len(row.cells) <= layout.width:
        return row
    start, extra = layout.meaning, len(row.cells) - layout.width
    if layout.sentence == layout.width - 1:
        opening = next((c for c in range(start + 1, len(row.cells)) if row.cells[c][:1].isupper()), None)
        if opening is not None and layout.sentence == start + 1:
            cells = (*row.cells[:start], row.joined(start, opening), row.joined(opening, len(row.cells)))
            return Row(row.line, cells)
    if start < layout.width - 1:
        warnings.append(LineWarning(row.line, "This row has extra cells, which I added to its meaning."))
    stop = start + extra + 1
    return Row(row.line, (*row.cells[:start], row.joined(start, stop), *row.cells[stop:]))


def _kind_of(entries: Sequence[Entry]) -> Kind:
    """From the entries alone, so that an export reads back as the same kind."""
    if any(entry.scramble for entry in entries):
        return "pairs"
    return "meanings" if any(entry.meaning for entry in entries) else "words"


def _description(kind: Kind, table: Table, header: Row | None) -> str:
    source = f" ({table.source})" if table.source else ", one a line"
    return f"{_KIND_NAMES[kind]}{source}" + (f", below a header on line {header.line}." if header else ".")


def _labels(header: Row | None, rows: Sequence[Row]) -> tuple[str, ...]:
    sample = [row for row in spread(rows) if row.filled > 1] or list(spread(rows))
    sources = [header, *sample] if header else sample
    widest = min(MAX_COLUMNS, max(len(row.cells) for row in sources))
    return tuple(
        shortened(next((row.cell(column) for row in sources if row.cell(column)), "(empty)"))
        for column in range(widest)
    )
