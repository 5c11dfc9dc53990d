"""The evidence about each column: its header, and its cells' fill, script and length."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import mean

from bot.importers.cells import LONGEST_WORD_CELL, PRONUNCIATION, is_part_of_speech, is_sentence, script_of
from bot.importers.model import Row, fraction, most, spread
from bot.importers.table.header_names import LANGUAGES, Name, name_of, words_of_name
from bot.importers.table.headings import is_comment, is_heading
from bot.lexicon.dictionary import word_counter

_MOST_COLUMNS = 60
_LABELS = 0.6  # with more codes, levels or parts of speech than this, a column is not text
_SENTENCES = 0.8
_ONCE = 1.001  # as `repeats` counts, some value comes again
ARTICLE = re.compile(r"(?i:der|die|das|el|la|los|las|les?|il|lo|de|het|l['’]|un[ae]?|el/la|le/la|der/die)")
LINK = re.compile(r"https?://|\bwww\.|\w@[\w-]+\.\w|\w\.(?i:jpe?g|png|gif|svg|mp3|wav|ogg)\b")
PERSON = re.compile(r"(?i)(?:(?:your|first|last|full|student|pupil)\S* ?|sur)name\W*|students?|pupils?")
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[ T]\d.*)?"
_CODE = re.compile(
    rf"[\W\d_]*|[a-zA-Z]|[ABC][12]\+?|[A-Z]{{1,4}}[-_ ]?\d+\w?|\S*(?:{LINK.pattern})\S*"
    rf"|\d\S*\d|\w+::.*|(?=.*\d)[\da-f-]{{8,}}|{ARTICLE.pattern}|{PRONUNCIATION}|{DATE}"
)
_LEVELS = frozenset({"easy", "medium", "hard", "difficult", "beginner", "basic", "intermediate", "advanced"})
_word_counter = cache(word_counter)  # making one unpacks the dictionary


@dataclass(eq=False)
class Profile:
    """One column, from a sample of its cells. `name` is what its header says, and `values` are not empty."""

    index: int
    header: str
    name: Name | None
    values: list[str]
    fill: float
    is_lettered: bool = False  # A, B, C, in or before its cells, as in the shuffled half of an exercise

    def repeats(self, times: float) -> bool:
        """Whether its values come about that many times each, as a topic's do."""
        distinct = len(set(self.values))
        return distinct * times <= len(self.values) or distinct == 1 < len(self.values)

    @property
    def is_label(self) -> bool:
        """Whether a few values come again and again."""
        return len(self.values) > 3 and self.repeats(2)

    def mostly(self, pattern: re.Pattern[str]) -> bool:
        return most(map(pattern.fullmatch, self.values))

    def is_called(self, *words: str) -> bool:
        return not set(words).isdisjoint(words_of_name(self.header[:100]))

    @cached_property
    def is_text(self) -> bool:
        """False for numbers, codes, levels and parts of speech."""
        is_level = self.repeats(_ONCE) and {value.lower() for value in self.values} <= _LEVELS
        labels = fraction(_CODE.fullmatch(v) or is_part_of_speech(v) or is_heading(v) for v in self.values)
        return bool(self.values) and not is_level and labels <= _LABELS

    @cached_property
    def is_grammar(self) -> bool:
        return most(map(is_part_of_speech, self.values))

    @cached_property
    def length(self) -> float:
        """The mean count of words in a cell."""
        return mean([value.count(" ") + 1 for value in self.values] or [0])

    @cached_property
    def script(self) -> str:
        return Counter(map(script_of, self.values)).most_common(1)[0][0] if self.is_text else ""

    @cached_property
    def has_sentences(self) -> bool:
        return fraction(map(is_sentence, self.values)) >= _SENTENCES

    @cached_property
    def english(self) -> float:
        """The fraction of its words that are English."""
        words = re.findall(r"[^\W\d]{2,}", " ".join(spread(self.values, 2)).lower())
        return fraction(map(_word_counter("en"), words)) if self.script == "LATIN" else 0


def sample_rows(rows: Sequence[Row]) -> Sequence[Row]:
    """A sample to judge the columns by, without titles and rows of one cell."""
    sample = spread(rows)
    body = [row for row in sample if not is_heading(row.joined(0, 2)) and not is_comment(row)]
    # When most rows open like `Unit 1`, that is a column.
    if len(body) * 2 <= sum(row.filled > 1 for row in sample):
        body = list(sample)
    wide = [row for row in body if row.filled > 1]
    return wide if len(wide) * 3 > len(body) else body or sample


def profile_columns(sample: Sequence[Row], header: Row | None) -> list[Profile]:
    """Describe each column by its header and a sample of its cells."""
    columns, has_words = [], header and sum(name_of(c) in ("word", "language") for c in header.cells) > 1
    for index in range(min(_MOST_COLUMNS, max(len(row.cells) for row in (*sample, header or sample[0])))):
        values = [row.cell(index)[:LONGEST_WORD_CELL] for row in sample if row.cell(index)]
        text = header.cell(index) if header else ""
        name = "other" if PERSON.fullmatch(text) else name_of(text)
        column = Profile(index, text, name, values, len(values) / len(sample))
        marks = [" ".join(r.cell(i)[:2] for r in sample[:3]) for i in (index, index - (not text)) if i > 0]
        column.is_lettered = any(re.fullmatch(r"(?i)a[.)]? b[.)]? c[.)]?", each) for each in marks)
        # `Term` also names a part of the school year. A list of the seasons has each only once.
        if text.lower() == "term" and column.repeats(1.5) and (has_words or not column.is_text):
            column.name = "topic"
        columns.append(column)
    # `Korean word,English word` and `source,target` name two languages.
    languages = [c for c in columns if c.name in ("word", "language") and c.is_called(*LANGUAGES)]
    languages += [column for column in columns if column.header.lower() in ("source", "target")]
    for column in languages if len(languages) > 1 else ():
        column.name = "language"
    return columns
