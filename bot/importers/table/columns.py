"""Decides which column holds the word, the meaning and the sentence."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bot.importers.cells import PRONUNCIATION, bare_word, is_part_of_speech
from bot.importers.limits import refusal
from bot.importers.model import (
    NO_COLUMN,
    Choices,
    Layout,
    LineWarning,
    Row,
    Table,
    at_least_half,
    most,
    quoted,
    share,
)
from bot.importers.table.languages import explaining_column, reading_column, studied_column
from bot.importers.table.pairs import pair_columns
from bot.importers.table.profiles import ARTICLE, Column, article_column, named, played_length
from bot.importers.table.spills import ENDING, usual_width
from bot.importers.table.units import unit_column
from bot.lexicon import load_lexicon

_PRONOUNCED = re.compile(
    rf"{PRONUNCIATION}|[\u3040-\u30ff～, ]+|.*?(?:[ˈˌəɪʊʃʒːǎěǐǒǔāēīōū]|[áà]o|[áàéèóò]ng).*"
)
# Alternatives, as in `el coche / el carro`, make a cell long without making it a definition.
_DEFINITION_START = re.compile(
    r"(?i)(?:an?|the|someone|something|having|used|when) \S+ |.*\?$"
    rf"|(?!.* / |.*[,;] {ARTICLE.pattern} )(?:\S+ ){{4}}"
)
_IDIOM = re.compile(
    r"(?i)^\w+ (?:the|an?|your|one's) |\b(?:up|out|off|on|in|of|to|with|for|down|away|after)$"
)
_NUMBER = re.compile(r"[-+]?\d[\d.,]*%?")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")

# Mean words in a cell.
_SINGLE_WORDS = 1.2  # below it, a column holds single words
_SHORT_TERMS = 1.7  # up to it, terms; these are also several times shorter than their definitions
_DEFINITION_TO_TERM = 2.5
_PHRASES = 2.2  # above it, phrases or meanings
_TERMS_AFTER_TOPIC = 2.5  # below it, the column after a repeating one holds words and not meanings
_SENTENCES = 3  # from here, a column may hold example sentences
_TOO_LONG_FOR_WORDS = 5
# Shares of a column's cells.
_PROSE_SHARE = 0.3  # from here, enough start like a definition for the column to be prose
_IDIOM_SHARE = 0.4  # from here, phrases are idioms to learn and not explanations
_EXAMPLE_SHARE = 0.6  # from here, enough contain their row's word to be examples of it
_LABEL_SHARE = 0.6  # above it, levels or parts of speech and not meanings
_SENTENCE_SHARE = 0.8  # from here, enough have a capital and a full stop to be sentences
_ENGLISH_SHARE = 0.85  # above it, the column is in English
_FULL_COLUMN = 0.9  # from here, a real column and not the overflow of some rows


def choose_layout(
    table: Table,
    columns: Sequence[Column],
    sample: Sequence[Row],
    choices: Choices,
    warnings: list[LineWarning],
) -> Layout:
    """Decide which column holds the words, and which the meanings and the rest."""
    for chosen, lowest in ((choices.word_column, 0), (choices.meaning_column, NO_COLUMN)):
        if chosen is not None and not lowest <= chosen < len(columns):
            raise refusal(f"This file has no column {chosen + 1}. Choose one from 1 to {len(columns)}.")
    free = [column for column in columns if column.index != choices.meaning_column] or columns
    guesses: list[LineWarning] = []
    scramble, word = pair_columns(free, sample, guesses) or (None, None)
    if choices.word_column is not None:
        scramble = (
            scramble if choices.word_column == word else word if choices.word_column == scramble else None
        )
        word, guesses = choices.word_column, []
    elif word is None:
        word = _word_column(free, sample, guesses)
    if (
        choices.word_column is None
        and (empty := _empty_word_column(columns[:word]))
        and columns[word].role != "word"
    ):
        message = f"The column {quoted(empty.name)} is empty, so I used {quoted(columns[word].label)}."
        guesses.append(LineWarning(sample[0].line, message))
    rest = [column for column in free if column.index not in (word, scramble)]
    # Only by the name that an export gives it: `also` is too common a word to mark a row as a header.
    also = next((column.index for column in rest if column.name.lower() == "also"), None)
    rest = [column for column in rest if column.index != also]
    unit = unit_column(rest, word)
    reading = reading_column(rest, columns[word])
    rest = [column for column in rest if column.index != unit and column is not reading]
    sentence = _sentence_column(rest, word, sample, has_meaning=choices.meaning_column is not None)
    rest = [column for column in rest if column.index != sentence]
    meaning = choices.meaning_column
    if meaning is None:
        meaning = _meaning_column(rest, columns[word], sample[0].line, guesses)
        if meaning is None and reading and not any(column.role == "meaning" for column in rest):
            meaning, reading = reading.index, None
    layout = Layout(
        word,
        scramble=scramble,
        sentence=sentence,
        unit=unit,
        reading=reading.index if reading else None,
        also=also,
        article=article_column(rest, meaning),
    )
    warnings += guesses
    if meaning is None or meaning in (NO_COLUMN, word):
        return layout
    layout = replace(layout, meaning=meaning)
    width = usual_width(table, columns, sample, layout, choices)
    unused = [
        c
        for c in rest
        if c.is_text and not c.name and c.index != meaning and c.index < (width or len(columns))
    ]
    if unused and choices.meaning_column is None:
        message = f"Column {unused[0].index + 1} ({quoted(unused[0].label)}) was not used. Check the columns."
        if len(unused) > 1:
            message += " If they hold more words and meanings, choose lists side by side."
        warnings.append(LineWarning(sample[0].line, message))
    return replace(layout, width=width)


def _word_column(columns: Sequence[Column], sample: Sequence[Row], warnings: list[LineWarning]) -> int:
    question, answer = named(columns, "question"), named(columns, "answer")
    if question and answer and not named(columns, "word"):
        asks = question.length > max(2, answer.length + 1) or most(["?" in v for v in question.values])
        return (answer if asks else question).index
    texts = [column for column in columns if column.is_text and column.role is None]
    texts = [column for column in texts if len(column.values) * 2 >= len(sample)] or texts
    # A column of words that repeats may hold topics.
    words = [
        column for column in columns if column.role == "word" and column.is_text and not column.repeats(2)
    ]
    if known := named(words, "word") or named(columns, "word", "answer", "language", "subject"):
        return (
            studied_column(known, columns, sample[0].line, warnings) if known.role == "language" else known
        ).index
    if not texts:
        if known := named([column for column in columns if column.is_text], "reading", "topic", "unit"):
            return known.index
        return max(columns, key=lambda column: sum(any(map(str.isalpha, v)) for v in column.values)).index
    while len(texts) > 1 and _is_topic(texts):
        if len(texts) == 2:
            warnings.append(
                LineWarning(sample[0].line, f"I took {quoted(texts[0].label)} as a topic, not a word.")
            )
        texts = texts[1:]
    if later := _word_after_prose(texts, sample):
        message = f"The meanings seem to come first, so I took the words from column {later.index + 1}."
        warnings.append(LineWarning(sample[0].line, message))
        return later.index
    longer = (
        len(texts) > 1
        and texts[0].length > _PHRASES
        and texts[1].length < _SINGLE_WORDS
        and texts[1].values[0].isascii()
    )
    if texts[0].length > _TOO_LONG_FOR_WORDS or (
        longer and "," not in texts[0].values[0] and played_length(texts[0]) > _PHRASES
    ):
        message = (
            f"I took {quoted(texts[0].label)} as the word. If it is the meaning, choose another word column."
        )
        warnings.append(LineWarning(sample[0].line, message))
    return texts[0].index


def _empty_word_column(columns: Sequence[Column]) -> Column | None:
    return next((c for c in columns if c.role in ("word", "language") and not c.values), None)


def _word_after_prose(texts: Sequence[Column], sample: Sequence[Row]) -> Column | None:
    """The short column that follows meanings or example sentences."""
    sentences = [column for column in texts if column.length >= _SENTENCES and _are_sentences(column)]
    is_prose = (
        texts[0].length > 2
        and share([_DEFINITION_START.match(value) for value in texts[0].values]) >= _PROSE_SHARE
    )
    if is_prose or texts[0] in sentences:
        for column in texts[1:]:
            if column.length < 2 and any(
                _share_with_word(sample, other, column.index) >= _EXAMPLE_SHARE for other in sentences
            ):
                return column
    return texts[1] if len(texts) > 1 and _first_defines_second(texts[0], texts[1]) else None


def _is_topic(texts: Sequence[Column]) -> bool:
    """Whether the first column is a topic. A word with several meanings also repeats, but before longer text."""
    first, second = texts[:2]
    if len(texts) > 2:
        return first.repeats(2) and second.length < _TERMS_AFTER_TOPIC
    return len(first.values) > 4 and first.repeats(3) and not second.repeats(2) and second.length < 2


def _first_defines_second(first: Column, second: Column) -> bool:
    if len(second.values) < _FULL_COLUMN * len(first.values) or any(
        map(_UNSPACED_SCRIPT.search, second.values)
    ):
        return False
    if second.length <= min(_SHORT_TERMS, first.length / _DEFINITION_TO_TERM) and at_least_half(
        [_DEFINITION_START.match(v) for v in first.values]
    ):
        return True
    if len(first.values) < 3 or first.length <= _PHRASES or second.length >= _SINGLE_WORDS:
        return False
    # Phrases beside single words of the same language explain them, unless they are idioms.
    return (
        share([_IDIOM.search(v) for v in first.values]) < _IDIOM_SHARE
        and _is_english(first)
        and _is_english(second)
    )


def _is_english(column: Column) -> bool:
    english = load_lexicon("en")
    words = [word for value in column.values[:30] for word in re.findall(r"\w{3,}", value.lower())]
    return share([english.is_word(word) for word in words]) > _ENGLISH_SHARE


def _sentence_column(
    rest: Sequence[Column], word: int, sample: Sequence[Row], *, has_meaning: bool
) -> int | None:
    if known := named(rest, "sentence"):
        return known.index
    texts = [column for column in rest if column.is_text]
    if len(texts) + has_meaning < 2:
        return None
    # From the right, since a meaning may also be written as a sentence.
    unnamed = [column for column in reversed(texts) if column.role is None and column.length >= _SENTENCES]
    # The tail of a meaning that was cut at a dash or comma is in only some of the rows.
    unnamed = [c for c in unnamed if _are_sentences(c) or len(c.values) >= max(3, _FULL_COLUMN * len(sample))]
    for column in unnamed:
        if _share_with_word(sample, column, word) >= _EXAMPLE_SHARE and (
            column is not texts[0] or _are_sentences(column)
        ):
            return column.index
    return next((c.index for c in unnamed if c is not texts[0] and _are_sentences(c)), None)


def _share_with_word(sample: Sequence[Row], column: Column, word: int) -> float:
    """The share of the column's cells that hold their row's word."""
    rows = [row for row in sample if row.cell(column.index) and row.cell(word)]
    return share([_stem(row.cell(word)) in row.cell(column.index).casefold() for row in rows])


def _stem(word: str) -> str:
    return bare_word(word).casefold().rpartition(" ")[2][:4]


def _are_sentences(column: Column) -> bool:
    return share([value[0].isupper() and value[-1] in ".!?" for value in column.values]) >= _SENTENCE_SHARE


def _meaning_column(
    rest: Sequence[Column], word: Column, line: int, warnings: list[LineWarning]
) -> int | None:
    comments, varied = named(rest, "note"), [column for column in rest if not column.repeats(3)]
    if (
        known := named(rest, "meaning", "question")
        or explaining_column(rest)
        or named(varied, "answer", "word")
    ):
        return known.index
    unnamed = [column for column in rest if column.role is None and column.values]
    unnamed = [c for c in unnamed if c.index > word.index] + [
        c for c in unnamed if c.index < word.index and not c.repeats(2)
    ]
    texts = [c for c in unnamed if c.is_text and not (len(c.values) > 5 and c.repeats(4))]
    texts = [c for c in texts if not c.name or len(c.values) * 2 > len(word.values)]
    if texts:
        best = min(
            texts,
            key=lambda column: (_are_about_form(column), len(column.values) > 3 and column.repeats(3)),
        )
        if best.name and len(texts) > 1:
            warnings.append(LineWarning(line, f"I took the column {quoted(best.name)} as the meanings."))
        return best.index
    if comments:
        return comments.index
    if len(rest) != 1 or not unnamed or unnamed[0].index < word.index or _are_labels(unnamed[0]):
        return None
    if most([_NUMBER.fullmatch(value) for value in unnamed[0].values]):
        message = (
            f"I ignored {quoted(unnamed[0].label)} and other numbers. If they are meanings, choose them."
        )
        warnings.append(LineWarning(line, message))
        return None
    warnings.append(LineWarning(line, f"I took {quoted(unnamed[0].label)} and the like as meanings."))
    return unnamed[0].index


def _are_about_form(column: Column) -> bool:
    """Whether a column holds pronunciations, or endings such as plurals."""
    return at_least_half([_PRONOUNCED.fullmatch(v) or ENDING.fullmatch(v) for v in column.values])


def _are_labels(column: Column) -> bool:
    """Whether a column holds levels or parts of speech. Symbols do not count, as they can be meanings."""
    labels = [is_part_of_speech(v) or re.fullmatch(rf"[ABC][12]|{PRONUNCIATION}", v) for v in column.values]
    return share(labels) > _LABEL_SHARE
