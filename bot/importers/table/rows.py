"""Takes the entries out of a table's rows."""

import re
from collections.abc import Sequence

from bot.importers.cells import bare_word, unescaped, word_cleaner
from bot.importers.limits import MAX_ROWS, refuse_count
from bot.importers.model import Layout, LineWarning, Row, at_least_half, quoted, spread
from bot.importers.table.collect import Collector
from bot.importers.table.headings import without_headings


def collect_cells(rows: Sequence[Row], collector: Collector, warnings: list[LineWarning]) -> None:
    """Every cell is a word."""
    refuse_count(sum(row.filled for row in rows), MAX_ROWS, "words")
    for row in without_headings(rows, 0, False, warnings):
        # A list written as a sentence ends `…, and owl.`
        last = (
            re.sub(r"^(?:and|or|&) |(?<=[a-z]{3})\.$", "", row.cells[-1]) if row.filled > 2 else row.cells[-1]
        )
        for cell in (*row.cells[:-1], last):
            if cell and not cell.strip(".)").isdigit():
                collector.add(row.line, bare_word(cell))


def collect_rows(
    rows: Sequence[Row], header: Row | None, layout: Layout, collector: Collector, warnings: list[LineWarning]
) -> None:
    partner = layout.meaning if layout.scramble is None else layout.scramble
    has_partners = partner is not None and at_least_half([row.cell(partner) for row in spread(rows)])
    first_column = layout.word if layout.scramble is None else min(layout.word, layout.scramble)
    rows = without_headings(rows, first_column, has_partners, warnings)
    clean = word_cleaner([row.cell(layout.word) for row in spread(rows)])
    clean_scramble = word_cleaner([row.cell(layout.scramble) for row in spread(rows)])
    # A Kotoba deck lists every answer that it accepts.
    lists_answers = header is not None and header.cell(layout.word).lower() == "answers"
    for whole in rows:
        row = _rejoined(whole, layout, warnings)
        word, scramble = row.cell(layout.word), row.cell(layout.scramble)
        if scramble and not word:
            warnings.append(LineWarning(row.line, f"{quoted(scramble)} has no answer, so I left it out."))
            continue
        word = clean(word.partition(",")[0] if lists_answers else word)
        meaning = unescaped(row.cell(layout.meaning))
        sentence = unescaped(row.cell(layout.sentence)) or whole.sentence
        added = collector.add(row.line, word, meaning, scramble and clean_scramble(scramble), sentence)
        if added and has_partners and not meaning and layout.scramble is None:
            warnings.append(LineWarning(row.line, f"{quoted(word)} has no meaning."))


def _rejoined(row: Row, layout: Layout, warnings: list[LineWarning]) -> Row:
    """Puts together a meaning, or the sentence after it, that unquoted separators cut apart."""
    if layout.width is None or layout.meaning is None or len(row.cells) <= layout.width:
        return row
    start, end = layout.meaning, len(row.cells)
    if "" in row.cells[start:]:
        # An empty cell shows real columns.
        return row
    if layout.sentence == layout.width - 1 == start + 1:
        opening = next((column for column in range(start + 1, end) if row.cells[column][:1].isupper()), None)
        if opening is not None:
            return Row(row.line, (*row.cells[:start], row.joined(start, opening), row.joined(opening, end)))
    if start < layout.width - 1:
        warnings.append(LineWarning(row.line, "This row has extra cells, which I added to its meaning."))
    stop = start + 1 + end - layout.width
    return Row(row.line, (*row.cells[:start], row.joined(start, stop), *row.cells[stop:]))
