"""Takes the entries out of a table's rows, once its columns are known."""

import re
from collections.abc import Sequence

from bot.engine.cells import read_cell
from bot.engine.lists.entries import Entry
from bot.importers.cells import (
    LONGEST_WORD_CELL,
    bare_word,
    on_one_line,
    split_furigana,
    unescaped,
    word_cleaner,
)
from bot.importers.limits import refuse_unread_words
from bot.importers.model import Layout, LineWarning, Row, at_least_half, quoted, spread
from bot.importers.table.collect import Collector
from bot.importers.table.headings import is_heading
from bot.importers.table.profiles import ARTICLE
from bot.importers.table.units import units_named

_FEWEST_NAMES = 3  # fewer with an article may well be names


def has_partners(rows: Sequence[Row], layout: Layout) -> bool:
    """Whether it is usual for a word to have a meaning or a scramble."""
    partner = layout.meaning if layout.scramble is None else layout.scramble
    sample = [row for row in spread(rows) if row.filled > 1 or not is_heading(row.text)]
    return partner is not None and at_least_half([row.cell(partner) for row in sample])


def collect_cells(rows: Sequence[Row], header: Row | None, collector: Collector) -> None:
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
        collector.add(row.line, entry)


def collect_rows(rows: Sequence[Row], header: Row | None, layout: Layout, collector: Collector) -> None:
    """Collect an entry from each row, by the layout's columns."""
    warnings = collector.warnings
    needs_meaning = layout.scramble is None and has_partners(rows, layout)
    clean = word_cleaner([row.cell(layout.word) for row in spread(rows)])
    clean_scramble = word_cleaner([row.cell(layout.scramble) for row in spread(rows)])
    # A Kotoba deck lists every answer that it accepts.
    lists_answers = header is not None and header.cell(layout.word).lower() == "answers"
    _warn_of_articles_in_names(spread(rows), layout.word, warnings)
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
            also=_added_answers(row.cell(layout.also)) + _with_article(row.cell(layout.article), word),
        )
        if collector.add(row.line, entry) and needs_meaning and not entry.meaning:
            warnings.append(LineWarning(row.line, f"{quoted(word)} has no meaning."))


def _warn_of_articles_in_names(sample: Sequence[Row], column: int, warnings: list[LineWarning]) -> None:
    """Warn if many words are capitalised after their article.

    One cell cannot tell `El Perro` from `La Paz`, but a list that is full of them is worth a question.
    """
    with_article = [row for row in sample if ARTICLE.fullmatch(row.cell(column).partition(" ")[0])]
    with_article = [row for row in with_article if " " in row.cell(column)]
    names = [
        row
        for row in with_article
        if row.cell(column).istitle() and not read_cell(row.cell(column), "und").article
    ]
    if len(names) >= _FEWEST_NAMES and len(names) * 2 > len(with_article):
        message = (
            f"{quoted(names[0].cell(column))} and the like have capitals, as names do, so their articles are "
            "scrambled too. If they are not names, write the articles in lower case."
        )
        warnings.append(LineWarning(names[0].line, message))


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
    return cell and re.split("[,;、\n]", unescaped(cell[:LONGEST_WORD_CELL]), maxsplit=1)[0].strip()
