"""Takes the entries out of a table's rows, once its columns are known."""

import re
from collections.abc import Sequence

from bot.engine.cells import read_cell
from bot.engine.lists.entries import Entry
from bot.importers.cells import (
    LONGEST_WORD_CELL,
    bare_word,
    kana_of,
    on_one_line,
    quoted,
    unescaped,
    without_furigana,
    word_cleaner,
)
from bot.importers.limits import refuse_unread_words
from bot.importers.model import Cause, Layout, Row
from bot.importers.sampling import spread
from bot.importers.table.collect import Collector
from bot.importers.table.header_names import name_of
from bot.importers.table.headings import has_partners
from bot.importers.table.profiles import ARTICLE
from bot.importers.table.table_reader import Sheet
from bot.importers.table.units import units_named

_FEWEST_NAMES = 3  # fewer with an article may well be names


def collect_sheet(sheet: Sheet, collector: Collector) -> None:
    """Collect the entries of a table that has been understood."""
    header = sheet.header
    if sheet.layout is None:
        names_units = header is not None and all(name_of(name) in (None, "other") for name in header.cells)
        _collect_cells(sheet.rows, header if names_units else None, collector)
    else:
        _collect_rows(sheet, sheet.layout, collector)


def _collect_cells(rows: Sequence[Row], header: Row | None, collector: Collector) -> None:
    """Collect every cell as a word. The names in a header, such as `Week 1,Week 2`, are their units."""
    refuse_unread_words(sum(row.filled for row in rows))
    units = dict(enumerate(map(units_named, header.cells))) if header and header.filled > 1 else {}
    for row in rows:
        last = row.cells[-1]
        if row.filled > 2:
            # A list written as a sentence ends `…, and owl.`
            last = re.sub(r"^(?:and|or|&) |(?<=[a-z]{3})\.$", "", last)
        for column, cell in enumerate((*row.cells[:-1], last)):
            if cell and not cell.strip(".)").isdigit():
                collector.add(row.line, Entry(word=bare_word(cell), units=units.get(column) or row.units))


def _collect_rows(sheet: Sheet, layout: Layout, collector: Collector) -> None:
    """Collect an entry from each row. An export's cells are taken as they are, so that it comes back the same."""
    rows, is_exact = sheet.rows, sheet.table.exported
    needs_meaning = layout.scramble is None and has_partners(rows, layout) and not is_exact
    clean = word_cleaner([row.cell(layout.word) for row in spread(rows)])
    clean_scramble = word_cleaner([row.cell(layout.scramble) for row in spread(rows)])
    # A Kotoba deck lists every answer that it accepts.
    lists_answers = sheet.columns[layout.word].header.lower() == "answers"
    if not is_exact:
        _warn_of_articles_in_names(spread(rows), layout.word, collector)
    for row in rows:
        word, scramble, meaning, sentence, reading = (
            unescaped(row.cell(column))
            for column in (layout.word, layout.scramble, layout.meaning, layout.sentence, layout.reading)
        )
        if scramble and not word:
            collector.warn(row.line, f"{quoted(scramble)} has no answer, so I left it out.", Cause.UNPLAYABLE)
            continue
        if not is_exact:
            if "\n" in word and len(word) <= LONGEST_WORD_CELL:
                word = on_one_line(word)
                collector.warn(row.line, f"I read this word's lines as {quoted(word)}.", Cause.MENDED)
            reading = _first_reading(reading or next(filter(None, map(row.cell, layout.other_readings)), ""))
            if (plain := without_furigana(word)) != word:
                word, reading = plain, reading or kana_of(word)
            # A word that has no kanji is only in a column of readings.
            word = clean(word.partition(",")[0] if lists_answers else word) or reading
            scramble, reading = scramble and clean_scramble(scramble), reading if reading != word else ""
            meaning, sentence = without_furigana(meaning), without_furigana(sentence or row.sentence)
        entry = Entry(
            word=word,
            meaning=meaning or None,
            scramble=scramble or None,
            sentence=sentence or None,
            units=row.units,
            reading=reading or None,
            also=_added_answers(row.cell(layout.also)) + _with_article(row.cell(layout.article), word),
        )
        if collector.add(row.line, entry) and needs_meaning and not meaning:
            collector.warn(row.line, f"{quoted(word)} has no meaning.", Cause.NO_MEANING)


def _warn_of_articles_in_names(sample: Sequence[Row], column: int, collector: Collector) -> None:
    """Warn if many words are capitalised after their article.

    One cell cannot tell `El Perro` from `La Paz`, but a list that is full of them is worth a warning.
    """
    with_article = [row for row in sample if ARTICLE.fullmatch(row.cell(column).partition(" ")[0])]
    with_article = [row for row in with_article if " " in row.cell(column)]
    titled = (row for row in with_article if row.cell(column).istitle())
    names = [row for row in titled if not read_cell(row.cell(column), "und").article]
    if len(names) >= _FEWEST_NAMES and len(names) * 2 > len(with_article):
        message = (
            f"{quoted(names[0].cell(column))} and the like have capitals, as names do, so their articles are "
            "scrambled too. If they are not names, write the articles in lower case."
        )
        collector.warn(names[0].line, message, Cause.NAMES)


def _added_answers(cell: str) -> tuple[str, ...]:
    if not cell:
        return ()
    answers = (each.strip() for each in re.split("[;\n]", unescaped(cell)))
    return tuple(dict.fromkeys(each for each in answers if each))


def _with_article(article: str, word: str) -> tuple[str, ...]:
    """The word with its article, as a further right answer. The word itself stays as its column has it."""
    if not ARTICLE.fullmatch(article) or word.lower().startswith(f"{article.lower()} "):
        return ()
    return (f"{article} {word}" if article[-1].isalpha() else article + word,)


def _first_reading(cell: str) -> str:
    return cell and re.split("[,;、\n]", kana_of(cell[:LONGEST_WORD_CELL]), maxsplit=1)[0].strip()
