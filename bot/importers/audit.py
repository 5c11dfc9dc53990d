"""Checks a reading against its file, whatever the format, and turns each doubt into a question."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice

from msgspec.structs import replace

from bot.engine.lists.entries import Entry
from bot.importers.cells import is_part_of_speech, is_sentence
from bot.importers.export import EXPORT_HEADERS
from bot.importers.model import (
    NO_COLUMN,
    Answer,
    Choices,
    Doubt,
    Guess,
    LeftOutLine,
    Question,
    Role,
    Row,
    Table,
    at_least_half,
    fraction,
    most,
    quoted,
    shortened,
    spread,
)
from bot.importers.table.headings import is_section
from bot.importers.table.profiles import LINK, Profile
from bot.importers.table.shapes import FEWEST_SIDE_BY_SIDE
from bot.importers.table.table_reader import Sheet

_COVER_NAME = re.compile(
    r"(?i)(?:instructions?|read ?me|about|cover|contents|licen[cs]e|anleitung|instrucciones)$"
)
_FOOTER = re.compile(r"(?i)(?:total|page|seite|página)\b[\w ]{0,12}\W+\d+(?: of \d+)?|.*(?:©|copyright \d).*")
_SENSES = re.compile(r"[,;，；、]|\w\. ?\w")

_SHOWN = 3  # cells in a sample
_MOST_COLUMNS_OFFERED = 4
_WORDS_IN_PROSE = 6  # from here, a line that stands alone is an instruction and not a phrase to learn
_WORDS_IN_A_DEFINITION = 2.5
_LINES_IN_A_NOTICE = 5  # a longer part may be a list of sentences
_FEW = 0.2  # of the rows
_BARE = 0.3  # from this fraction of words with no meaning, another column may hold the meanings
_FOREIGN = 0.7  # a column with fewer English words is in another language

# The label of each guess, and that of the other reading with the correction that gives it.
_SHAPES: Mapping[Guess, tuple[str, str, Callable[[Choices], Choices]]] = {
    Guess.MEANINGS: ("Words with meanings", "Words only", lambda c: replace(c, only_words=True)),
    Guess.PHRASES: ("One phrase a line", "Several words a line", lambda c: replace(c, only_words=True)),
    Guess.SEVERAL: ("Several words a line", "One phrase a line", lambda c: c.with_column(Role.WORD, 0)),
    Guess.GRID: ("Words only", "Words with meanings", lambda c: c.with_column(Role.MEANING, 1)),
    Guess.KEYS_AS_WORDS: ("Words with meanings", "Units of words", lambda c: c.with_column(Role.WORD, 1)),
    Guess.KEYS_AS_UNITS: ("Units of words", "Words with meanings", lambda c: c.with_column(Role.WORD, 0)),
}


def judge_parts(tables: Sequence[Table], sheets: Sequence[Sheet | None]) -> tuple[set[int], set[int]]:
    """Of a file's parts, those to leave out, and those that may or may not belong."""
    covers = {index for index, table in enumerate(tables) if _is_cover(table)}
    looks = {index: _looks(sheet) for index, sheet in enumerate(sheets) if sheet and index not in covers}
    if not looks:
        return set(), set()
    main = looks[max(looks, key=lambda index: (looks[index][:2], len(tables[index].rows)))]
    unlike = {index for index in looks if looks[index] != main}
    long = {
        i
        for i in covers
        if len(tables[i].rows) > _LINES_IN_A_NOTICE and not _COVER_NAME.match(tables[i].name)
    }
    return covers | {index for index in unlike if not looks[index][1]}, unlike | long


def _is_cover(table: Table) -> bool:
    rows = spread(table.rows)
    if _COVER_NAME.match(table.name) or most(
        ["___" in row.text or row.cells[0].endswith(":") for row in rows]
    ):
        return True
    if table.header or is_section(table.name):
        return False
    lengths = [len(row.text.split()) if row.filled == 1 and row.text[0].isupper() else 0 for row in rows]
    return len(rows) <= 2 <= min(lengths) or at_least_half([length >= _WORDS_IN_PROSE for length in lengths])


def _looks(sheet: Sheet) -> tuple[bool, bool, str]:
    """Whether a part has meanings, whether it is more than names with their marks, and its words' script."""
    word = sheet.column(Role.WORD) or sheet.columns[0]
    marks = [c for c in sheet.unused if c.index > word.index and most([v[0].isdigit() for v in c.values])]
    has_meanings = sheet.column(Role.MEANING) is not None
    return has_meanings, has_meanings or not marks or word.name == "word", word.script


def stray_rows(sheet: Sheet) -> list[Row]:
    """The few rows that are unlike the entries around them: a link, a footer, or prose that has no meaning."""
    layout, rows = sheet.layout, sheet.rows
    if layout is None or sheet.table.exported:
        return []

    # A spreadsheet that saves an export again makes it look hand-made.
    may_be_export = sheet.header is not None and sheet.header.cells in EXPORT_HEADERS

    def is_stray(row: Row) -> bool:
        word = row.cell(layout.word)[:200]
        if may_be_export or word.isalpha():
            return False
        is_prose = word.count(" ") + 1 >= _WORDS_IN_PROSE and (is_sentence(word) or word.endswith(":"))
        return bool(LINK.search(word)) or (is_prose and row.filled == 1)

    footer = [
        row for row in rows[1:][-2:] if not row.text[:1].islower() and _FOOTER.fullmatch(row.text[:200])
    ]
    strays = [row for row in rows if row in footer or is_stray(row)]
    return strays if len(strays) <= max(1, _FEW * len(rows)) < len(rows) else []


def sample_of(entries: Iterable[Entry]) -> str:
    return _sample(f"{shortened(e.word)} = {e.meaning}" if e.meaning else e.word for e in entries)


def _sample(cells: Iterable[str]) -> str:
    return " · ".join(dict.fromkeys(map(shortened, islice(cells, _SHOWN))))


def question(doubt: Doubt, message: str, answers: Iterable[tuple[str, str, Choices]]) -> Question:
    """A question from its answers, the best first: each a label, a sample and the choices that take it."""
    made = [Answer(label, sample, replace(c, answered=c.answered | {doubt})) for label, sample, c in answers]
    return Question(doubt, message, (replace(made[0], is_best=True), *made[1:]))


def ask_shape(
    sheet: Sheet, entries: Sequence[Entry], choices: Choices, read_again: Callable[[Choices], Sequence[Entry]]
) -> Iterator[Question]:
    """Ask about a guess at how the lines are cut, unless it gave definitions, or the other way gives nothing."""
    guess, meanings = sheet.table.guess, sheet.column(Role.MEANING)
    if (
        guess is None
        or not choices.leaves_columns
        or (meanings and meanings.length >= _WORDS_IN_A_DEFINITION)
    ):
        return
    taken, other, correct = _SHAPES[guess]
    if (others := read_again(correct(choices))) and others != entries:
        answers = [(taken, sample_of(entries), choices), (other, sample_of(others), correct(choices))]
        yield question(Doubt.SHAPE, "What does this list hold?", answers)


def ask_parts(
    tables: Sequence[Table], read: set[int], doubtful: set[int], choices: Choices
) -> Iterator[Question]:
    if doubtful and choices.parts is None:
        odd = tables[min(doubtful)]
        more = f" and {len(doubtful) - 1} more" if len(doubtful) > 1 else ""
        ways = [
            ("Leave out", read - doubtful, tables[min(read - doubtful)]),
            ("Read too", read | doubtful, odd),
        ]
        ways.sort(key=lambda way: way[1] != read)
        if ways[0][1] != read:
            ways.insert(0, ("Read those with words", read, tables[min(read & doubtful)]))
        yield question(
            Doubt.PARTS,
            f"Part of this file is unlike the rest: {quoted(odd.name)}{more}. Does it belong in the list?",
            [
                (label, _sample(row.text for row in shown.rows), replace(choices, parts=frozenset(parts)))
                for label, parts, shown in ways
            ],
        )


def ask_lines(
    strays: Sequence[LeftOutLine], entries: Sequence[Entry], choices: Choices
) -> Iterator[Question]:
    """Ask about a block of stray lines. One alone gets only its warning."""
    if len(strays) > 1 and not any(line.kept for line in strays):
        kept = replace(choices, kept_lines=choices.kept_lines | {line.place for line in strays})
        answers = [
            ("Leave out", sample_of(entries), choices),
            ("Keep", _sample(s.text for s in strays), kept),
        ]
        message = (
            f"{len(strays):,} lines are unlike the rest, such as {quoted(strays[0].text)}. Do they belong?"
        )
        yield question(Doubt.LINES, message, answers)


def ask_columns(sheet: Sheet, choices: Choices) -> Iterator[Question]:
    """Ask about each role that has a rival, or whose column gave a poor result."""
    word = sheet.column(Role.WORD)
    if word is None or sheet.table.exported or sheet.column(Role.SCRAMBLE):
        return
    for role, doubt, message, others in (
        (Role.WORD, Doubt.WORD, "Which are students learning", _other_words(sheet, word)),
        (
            Role.MEANING,
            Doubt.MEANING,
            f"Which is the meaning of {quoted(word.values[0])}" if word.values else "",
            _other_meanings(sheet),
        ),
        (Role.UNIT, Doubt.UNIT, "Which gives the units", _other_units(sheet)),
    ):
        taken, rivals = (
            sheet.column(role),
            [c for c in sheet.rivals.get(role, ()) if c in sheet.unused or role is Role.WORD],
        )
        columns = list(dict.fromkeys([taken, *rivals, *others]))[:_MOST_COLUMNS_OFFERED]
        if len(columns) < 2 or role in choices.columns or not word.values:
            continue
        answers = [
            (
                shortened(c.header) or f"Column {c.index + 1}",
                _sample(dict.fromkeys(c.values)),
                choices.with_column(role, c.index),
            )
            if c
            else (f"No {role}s", _sample(word.values), choices.with_column(role, NO_COLUMN))
            for c in columns
        ]
        texts = [c for c in sheet.columns if c.is_text]
        if (
            role is Role.MEANING
            and len(texts) >= FEWEST_SIDE_BY_SIDE
            and not (sheet.header or choices.side_by_side)
        ):
            twos = (f"{a.values[0]} = {b.values[0]}" for a, b in zip(texts[::2], texts[1::2], strict=False))
            answers.append(("Lists side by side", _sample(twos), replace(choices, side_by_side=True)))
        offered = " or ".join(quoted(c.values[0]) if c else "none" for c in columns)
        yield question(doubt, f"{message}: {offered}?", answers)


def _other_words(sheet: Sheet, word: Profile) -> list[Profile]:
    """Columns that may be studied instead: the words read as links or sentences, or as one of two languages."""
    others = [c for c in sheet.columns if c is not word and c.is_text and c.fill > 0.5 and not c.repeats(3)]
    if (
        most([LINK.search(value) or not any(map(str.isalpha, value)) for value in word.values])
        and not word.name
    ):
        return others
    if word.length >= _WORDS_IN_PROSE - 1:
        return [c for c in others if c.length < word.length / 2 and c.script != "CJK" and c.name != "other"]
    meaning = sheet.column(Role.MEANING)
    if meaning is None or meaning not in others or word.name or meaning.name or len(meaning.values) < _SHOWN:
        return []
    is_term = meaning.length < _WORDS_IN_A_DEFINITION and not at_least_half(
        list(map(_SENSES.search, meaning.values))
    )
    return [meaning] if is_term and word.script != "CJK" and meaning.english < _FOREIGN else []


def _other_meanings(sheet: Sheet) -> list[Profile]:
    """The full columns that go unused while many words have no meaning, or that have no header to explain them."""
    meaning = sheet.column(Role.MEANING)
    full = [c for c in sheet.unused if c.is_text and c.fill > 1 - _BARE and not c.repeats(3)]
    if meaning is None or meaning.fill <= 1 - _BARE:
        return [c for c in full if c.name not in ("other", "sentence", "reading", "unit", "topic")]
    return full if len(full) > 1 and not sheet.header and full[1].length >= meaning.length / 2 else []


def _other_units(sheet: Sheet) -> list[Profile]:
    """In a list with no units, the unused columns that part it into runs of rows, as units would."""
    if any(row.units for row in spread(sheet.rows)):
        return []
    return [
        column
        for column in sheet.unused
        if column.name is None and column.fill > 1 - _FEW and column.repeats(4)
        if 1 < len(set(column.values)) == len(list(groupby(column.values)))
        if fraction(list(map(is_part_of_speech, column.values))) < _FEW
    ]
