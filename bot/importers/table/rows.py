"""Takes the entries out of a table's rows, once its columns are known."""

import re
from collections.abc import Sequence

from bot.engine.entries import Entry
from bot.importers.cells import (
    LONGEST_WORD_CELL,
    bare_word,
    on_one_line,
    split_furigana,
    unescaped,
    word_cleaner,
)
from bot.importers.limits import MAX_ROWS, refuse_count
from bot.importers.model import Layout, LineWarning, Row, at_least_half, quoted, spread
from bot.importers.table.collect import Collector
from bot.importers.table.headings import is_heading
from bot.importers.table.units import units_named


def has_partners(rows: Sequence[Row], layout: Layout) -> bool:
    """Whether it is usual for a word to have a meaning or a scramble."""
    partner = layout.meaning if layout.scramble is None else layout.scramble
    sample = [row for row in spread(rows) if row.filled > 1 or not is_heading(row.text)]
    return partner is not None and at_least_half([row.cell(partner) for row in sample])


def collect_cells(rows: Sequence[Row], header: Row | None, collector: Collector) -> None:
    """Every cell is a word. The names in a header, such as `Week 1,Week 2`, are their units."""
    refuse_count(sum(row.filled for row in rows), MAX_ROWS, "words")
    units = dict(enumerate(map(units_named, header.cells))) if header and header.filled > 1 else {}
    for row in rows:
        last = row.cells[-1]
        if row.filled > 2:
            # A list written as a sentence ends `…, and owl.`
            last = re.sub(r"^(?:and|or|&) |(?<=[a-z]{3})\.$", "", last)
        for column, cell in enumerate((*row.cells[:-1], last)):
            if cell and not cell.strip(".)").isdigit():
                collector.add(row.line, Entry(word=bare_word(cell), units=units.get(column) or row.units))


def collect_exported(rows: Sequence[Row], layout: Layout, collector: Collector) -> None:
    """Takes each cell as it is, so that the list comes back the same."""
    for row in rows:
        word, meaning, scramble, sentence, reading = (
            unescaped(row.cell(column)) or None
            for column in (layout.word, layout.meaning, layout.scramble, layout.sentence, layout.reading)
        )
        entry = Entry(
            word=word or "",
            meaning=meaning,
            scramble=scramble,
            sentence=sentence,
            units=row.units,
            reading=reading,
            also=_added_answers(row.cell(layout.also)),
        )
        collector.add(row.line, entry, whole=True)


def collect_rows(rows: Sequence[Row], header: Row | None, layout: Layout, collector: Collector) -> None:
    warnings = collector.warnings
    needs_meaning = layout.scramble is None and has_partners(rows, layout)
    clean = word_cleaner([row.cell(layout.word) for row in spread(rows)])
    clean_scramble = word_cleaner([row.cell(layout.scramble) for row in spread(rows)])
    # A Kotoba deck lists every answer that it accepts.
    lists_answers = header is not None and header.cell(layout.word).lower() == "answers"
    for row in rows:
        word, scramble = row.cell(layout.word), row.cell(layout.scramble)
        if scramble and not word:
            warnings.append(LineWarning(row.line, f"{quoted(scramble)} has no answer, so I left it out."))
            continue
        if "\n" in word and len(word) <= LONGEST_WORD_CELL:
            word = on_one_line(word)
            warnings.append(
                LineWarning(row.line, f"This word is on several lines. I read it as {quoted(word)}.")
            )
        reading = _first_reading(row.cell(layout.reading))
        if "[" in word:
            word, reading = split_furigana(word, reading)
        # A word that has no kanji is only in the column of kana.
        word = clean(word.partition(",")[0] if lists_answers else word) or reading
        entry = Entry(
            word=word,
            meaning=unescaped(row.cell(layout.meaning)) or None,
            scramble=(scramble and clean_scramble(scramble)) or None,
            sentence=unescaped(row.cell(layout.sentence)) or row.sentence or None,
            units=row.units,
            reading=reading if reading and reading != word else None,
            also=_added_answers(row.cell(layout.also)),
        )
        if collector.add(row.line, entry) and needs_meaning and not entry.meaning:
            warnings.append(LineWarning(row.line, f"{quoted(word)} has no meaning."))


def _added_answers(cell: str) -> tuple[str, ...]:
    if not cell:
        return ()
    answers = (each.strip() for each in re.split("[;\n]", unescaped(cell)))
    return tuple(dict.fromkeys(each for each in answers if each))


def _first_reading(cell: str) -> str:
    return cell and re.split("[,;、\n]", unescaped(cell[:LONGEST_WORD_CELL]), maxsplit=1)[0].strip()
