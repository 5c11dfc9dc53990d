"""Decides which column holds the word, the meaning, the scramble and the sentence."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import mean

from msgspec import Struct

from bot.engine.matching import same_letters
from bot.importers.cells import PRONUNCIATION, bare_word, is_part_of_speech
from bot.importers.header_names import Role
from bot.importers.headers import role_of
from bot.importers.headings import is_heading
from bot.importers.limits import refusal
from bot.importers.model import NO_COLUMN, Choices, Layout, LineWarning, Row, Table, quoted, share, spread

MAX_COLUMNS = 60

_CODE = re.compile(
    r"[\W\d_]*|[ABC][12]\+?|[A-Z]{1,4}[-_ ]?\d+\w?|https?://\S+|\S+\.(?i:jpe?g|png|gif|mp3|wav)|\d\S*\d|\w+::.*"
)
_SOUNDS = re.compile(rf"{PRONUNCIATION}|.*[ˈˌəɪʊʃʒæŋːǎěǐǒǔāīōū].*")
_KANA = re.compile("[\u3040-\u30ff～ ]+")
_ARTICLES = frozenset({"der", "die", "das", "el", "la", "los", "las", "le", "les", "il", "lo", "de", "het"})


class _Column(Struct, frozen=True):
    index: int
    role: Role | None
    values: list[str]
    is_text: bool
    length: float


def choose_layout(table: Table, header: Row | None, choices: Choices, warnings: list[LineWarning]) -> Layout:
    sample = [row for row in spread(table.rows) if row.filled > 1] or list(spread(table.rows))
    widest = min(MAX_COLUMNS, max(len(row.cells) for row in (*sample, header or sample[0])))
    columns = [_profile(index, sample, header) for index in range(widest)]
    _refuse_missing(choices, widest)
    scramble, word = _pair_columns(columns, sample, warnings)
    if choices.word_column is not None and choices.word_column != word:
        scramble, word = (word if choices.word_column == scramble else None), choices.word_column
    if choices.meaning_column == scramble:
        scramble = None
    if word is None:
        word = _word_column(
            [c for c in columns if c.index != choices.meaning_column] or columns, sample, warnings
        )
    rest = [column for column in columns if column.index not in (word, scramble)]
    sentence = _sentence_column(rest, word, sample, choices)
    rest = [column for column in rest if column.index != sentence]
    guess = _meaning_column(rest, columns[word])
    meaning = guess if choices.meaning_column is None else choices.meaning_column
    if meaning in (None, NO_COLUMN, word):
        return Layout(word, None, scramble, sentence)
    assert meaning is not None
    width = _width(table, header, sample, columns, max(word, sentence or 0, scramble or 0), meaning)
    unused = [
        c for c in rest[: width or widest] if c.is_text and c.index != meaning and c.index < (width or widest)
    ]
    if unused and header is None and choices.meaning_column is None:
        message = (
            f"Column {unused[0].index + 1} ({quoted(unused[0].values[0])}) was not used. Check the columns."
        )
        warnings.append(LineWarning(sample[0].line, message))
    return Layout(word, meaning, scramble, sentence, width)


def _refuse_missing(choices: Choices, widest: int) -> None:
    for column, lowest in ((choices.word_column, 0), (choices.meaning_column, NO_COLUMN)):
        if column is not None and not lowest <= column < widest:
            raise refusal(f"This file has no column {column + 1}. Choose one from 1 to {widest}.")


def _profile(index: int, sample: Sequence[Row], header: Row | None) -> _Column:
    values = [row.cell(index)[:400] for row in sample if row.cell(index)]
    role = role_of(header.cell(index)) if header else None
    labels = share(
        [
            _CODE.fullmatch(v) or is_part_of_speech(v) or is_heading(v) or (len(v) == 1 and v.isascii())
            for v in values
        ]
    )
    distinct = len(set(values))
    repeats = distinct * 3 <= len(values) or (distinct == 1 < len(values)) or set(values) <= _ARTICLES
    is_text = bool(values) and labels <= 0.6 and not repeats
    return _Column(index, role, values, is_text, mean([v.count(" ") + 1 for v in values] or [0]))


def _named(columns: Sequence[_Column], *roles: Role) -> _Column | None:
    return next((c for role in roles for c in columns if c.role == role and c.values), None)


def _pair_columns(
    columns: Sequence[_Column], sample: Sequence[Row], warnings: list[LineWarning]
) -> tuple[int | None, int | None]:
    """The scramble's column and the answer's, known by their names or by having the same letters."""
    if scrambles := _named(columns, "scramble"):
        others = [c for c in columns if c is not scrambles and c.values]
        if answers := _named(others, "answer", "word") or next((c for c in others if c.is_text), None):
            return scrambles.index, answers.index
    candidates = [column for column in columns if column.is_text and column.role != "meaning"][:4]
    for left, right in combinations(candidates, 2):
        sides = [(row.cell(left.index)[:400], row.cell(right.index)[:400]) for row in sample[:200]]
        sides = [(bare_word(a).casefold(), bare_word(b).casefold()) for a, b in sides if a and b]
        unequal = [(a, b) for a, b in sides if a != b]
        exact = share([same_letters(a, b) for a, b in unequal])
        if exact >= 0.5 or (exact >= 0.25 and share([_nearly_same(a, b) for a, b in sides]) > 0.5):
            if right.role in ("word", "answer") or not (
                left.role in ("word", "answer") or _reversed(unequal)
            ):
                return left.index, right.index
            if left.role is None:
                warnings.append(
                    LineWarning(sample[0].line, "The answers seem to come before their scrambles.")
                )
            return right.index, left.index
    return None, None


def _nearly_same(first: str, second: str) -> bool:
    a, b = Counter(first), Counter(second)
    return (a - b).total() + (b - a).total() <= 2


def _reversed(sides: list[tuple[str, str]]) -> bool:
    from bot.lexicon import load_lexicon

    english = load_lexicon("en")
    left, right = (share([english.is_word(pair[side]) for pair in sides]) for side in (0, 1))
    return left > right + 0.4


def _word_column(columns: Sequence[_Column], sample: Sequence[Row], warnings: list[LineWarning]) -> int:
    question, answer = _named(columns, "question"), _named(columns, "answer")
    if named := _named(columns, "word"):
        return named.index
    if question and answer:
        asks = (
            question.length > max(2.5, answer.length + 1) or share(["?" in v for v in question.values]) > 0.5
        )
        return (answer if asks else question).index
    if named := _named(columns, "answer", "language"):
        return named.index
    texts = [column for column in columns if column.is_text and column.role is None]
    texts = [column for column in texts if len(column.values) * 2 >= len(sample)] or texts
    if not texts:
        return max(columns, key=lambda column: sum(any(map(str.isalpha, v)) for v in column.values)).index
    full = [column for column in texts[1:2] if len(column.values) >= 0.9 * len(sample)]
    if full and texts[0].length >= 3 and full[0].length <= min(1.5, texts[0].length / 2.5):
        message = f"The meanings seem to come first, so I took the words from column {full[0].index + 1}."
        warnings.append(LineWarning(sample[0].line, message))
        return full[0].index
    first = columns[0]
    if len(texts) == 1 and first.index < texts[0].index and first.role is None and len(columns) == 2:
        # One word with several meanings repeats, but it is not a label.
        return (
            first
            if first.values
            and all(
                v.isalpha() and len(v) > 1 and v not in _ARTICLES and not is_part_of_speech(v)
                for v in first.values
            )
            and first.length <= texts[0].length
            and (len(set(first.values)) == 1 and len(sample) < 4 or texts[0].length > 1.5)
            else texts[0]
        ).index
    return texts[0].index


def _sentence_column(
    rest: Sequence[_Column], word: int, sample: Sequence[Row], choices: Choices
) -> int | None:
    free = [column for column in rest if column.index != choices.meaning_column]
    if named := _named(free, "sentence"):
        return named.index
    texts = [column for column in rest if column.is_text]
    for column in texts[1:]:
        if column.role is None and column.length >= 3 and column in free:
            rows = [row for row in sample if row.cell(column.index)]
            uses = [bare_word(row.cell(word)).casefold().split()[-1:] for row in rows]
            used = share(
                [w and w[0][:4] in r.cell(column.index).casefold() for w, r in zip(uses, rows, strict=True)]
            )
            complete = share([value[0].isupper() and value[-1] in ".!?" for value in column.values])
            if used >= 0.6 or complete >= 0.8:
                return column.index
    return None


def _meaning_column(rest: Sequence[_Column], word: _Column) -> int | None:
    if word.role == "question" and (named := _named(rest, "meaning", "note", "answer")):
        answers = _named(rest, "answer")
        # A Kotoba deck asks for the reading, and keeps the meaning as its comment.
        is_reading = answers is None or share([_KANA.match(value) for value in answers.values]) > 0.5
        return (named if is_reading or named.role == "meaning" or answers is None else answers).index
    if named := _named(rest, "meaning", "question", "language", "answer", "word"):
        return named.index
    unnamed = [column for column in rest if column.role is None and column.values]
    texts = [column for column in unnamed if column.is_text]
    glosses = [
        c for c in texts if share([_SOUNDS.fullmatch(v) or _KANA.fullmatch(v) for v in c.values]) < 0.6
    ]
    texts = glosses or [c for c in texts if not all(re.fullmatch(PRONUNCIATION, v) for v in c.values)]
    if named := None if texts else _named(rest, "note"):
        return named.index
    after = [column for column in texts if column.index > word.index] or texts
    if after:
        return after[0].index
    # Numbers and symbols can be meanings too: `twelve,12`.
    if len(rest) == 1 and unnamed and unnamed[0].index > word.index:
        values = unnamed[0].values
        if (
            share([is_part_of_speech(v) or re.fullmatch(rf"[ABC][12]|{PRONUNCIATION}", v) for v in values])
            < 0.6
        ):
            return unnamed[0].index
    return None


def _width(
    table: Table,
    header: Row | None,
    sample: Sequence[Row],
    columns: Sequence[_Column],
    last_other: int,
    meaning: int,
) -> int | None:
    """How many cells a row has when its meaning holds no separator; None when cells never spill."""
    if not any(row.gaps for row in table.rows):
        return None
    if header is not None and header.filled > 1:
        extra = share([len(row.cells) > len(header.cells) for row in sample])
        return len(header.cells) if table.loose or extra < 0.9 or len(sample) < 5 else None
    widths = Counter(len(row.cells) for row in sample)
    if last_other > meaning:
        return None if table.source == "tabs" else max(last_other + 1, min(widths))
    later = [column for column in columns[meaning + 1 :] if column.values]
    labelled = any(not column.is_text and len(column.values) > max(1, len(sample) / 2) for column in later)
    if table.loose and not labelled:
        return meaning + 1
    if table.source not in ("commas", "semicolons") or labelled:
        return widths.most_common(1)[0][0] if table.source == "commas" else None
    # Where commas inside a cell were quoted, or all rows are as wide, the other commas part real columns.
    mark = "," if table.source == "commas" else ";"
    if any(mark in cell for row in sample for cell in row.cells) and min(widths) > meaning + 1:
        return None
    return meaning + 1 if len(widths) > 1 or len(sample) < 4 else None
