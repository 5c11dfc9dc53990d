"""What each column looks like: its name, and whether it holds text or mere labels."""

import re
from collections.abc import Sequence
from statistics import mean

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.cells import read_cell
from bot.importers.cells import LONGEST_WORD_CELL, PRONUNCIATION, bare_word, is_part_of_speech
from bot.importers.model import Row, most, share, shortened, spread
from bot.importers.table.header_names import Role
from bot.importers.table.headers import role_of
from bot.importers.table.headings import is_heading

_MOST_COLUMNS = 60
_LABEL_SHARE = 0.6  # with more codes, levels or parts of speech than this, a column is not text
ARTICLE = re.compile(r"(?i:der|die|das|el|la|los|las|les?|il|lo|de|het|l['’]|un[ae]?|el/la|le/la|der/die)")
_SCHOOL_TERM = re.compile(
    r"(?i)(?:autumn|fall|winter|spring|summer|michaelmas|lent|aut|spr|sum)(?: term)?(?: ?\d)?"
    r"|(?:term|t)? ?\d(?:\.\d)?"
)
_CODE = re.compile(
    r"[\W\d_]*|[a-zA-Z]|[ABC][12]\+?|[A-Z]{1,4}[-_ ]?\d+\w?|https?://\S+|\S+\.(?i:jpe?g|png|gif|mp3|wav)"
    r"|\d\S*\d|\w+::.*|[\da-f-]{16,}"
    rf"|{ARTICLE.pattern}|{PRONUNCIATION}"
)
_LEVELS = frozenset({"easy", "medium", "hard", "difficult", "beginner", "basic", "intermediate", "advanced"})


class Column(Struct, frozen=True):
    """One column of a table, described from a sample of its cells.

    `is_text` is false for numbers, levels and parts of speech. `length` is the mean count of words in a cell.
    """

    index: int
    name: str
    role: Role | None
    values: list[str]
    is_text: bool
    length: float

    def repeats(self, times: int) -> bool:
        """Whether its values come about that many times each, as a topic's do."""
        distinct = len(set(self.values))
        return distinct * times <= len(self.values) or distinct == 1 < len(self.values)

    @property
    def label(self) -> str:
        return shortened(self.name or next(iter(self.values), "(empty)"))


def sample_rows(rows: Sequence[Row]) -> Sequence[Row]:
    """A sample to judge the columns by, without titles and rows of one cell."""
    sample = spread(rows)
    body = [row for row in sample if not is_heading(row.joined(0, 2))]
    # When most rows open like `Unit 1`, that is a column.
    if len(body) * 2 <= sum(row.filled > 1 for row in sample):
        body = list(sample)
    wide = [row for row in body if row.filled > 1]
    return wide if len(wide) * 3 > len(body) else body or sample


def profile_columns(sample: Sequence[Row], header: Row | None) -> list[Column]:
    """Describe each column by its name and a sample of its cells."""
    widest = min(_MOST_COLUMNS, max(len(row.cells) for row in (*sample, header or sample[0])))
    columns = [_profile(index, sample, header.cell(index) if header else "") for index in range(widest)]
    languages = [column for column in columns if column.name.lower() in ("source", "target")]
    return [replace(c, role="language") if len(languages) == 2 and c in languages else c for c in columns]


def named(columns: Sequence[Column], *roles: Role) -> Column | None:
    """The first column that is not empty and is named for one of these roles, the first role first."""
    return next((c for role in roles for c in columns if c.role == role and c.values), None)


def article_column(columns: Sequence[Column], meaning: int | None) -> int | None:
    """The index of a column that holds only the words' articles, if there is one."""
    articles = (c for c in columns if c.index != meaning and most(list(map(ARTICLE.fullmatch, c.values))))
    return next((column.index for column in articles), None)


def played_length(column: Column) -> float:
    """The mean count of words that would be scrambled, which leaves out articles, alternatives and notes."""
    return mean(len(read_cell(bare_word(value), "und").answers[0].split()) for value in column.values[:30])


def _profile(index: int, sample: Sequence[Row], name: str) -> Column:
    values = [row.cell(index)[:LONGEST_WORD_CELL] for row in sample if row.cell(index)]
    labels = share(
        [_CODE.fullmatch(value) or is_part_of_speech(value) or is_heading(value) for value in values]
    )
    if len(set(values)) < len(values) and {value.lower() for value in values} <= _LEVELS:
        labels = 1
    length = mean([value.count(" ") + 1 for value in values] or [0])
    role = role_of(name)
    # `Term` also names a part of the school year. A list of the seasons has each only once.
    if name.lower() == "term" and len(set(values)) < len(values) and all(map(_SCHOOL_TERM.fullmatch, values)):
        role = "topic"
    return Column(index, name, role, values, bool(values) and labels <= _LABEL_SHARE, length)
