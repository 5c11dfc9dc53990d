"""The importer's input and result, and the rows and tables that pass between its stages."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct

from bot.engine.lists.entries import Entry, Kind

NO_COLUMN = -1

# A line of the file: the index of its part, and its number there.
Place = tuple[int, int]

_RUN = 20  # neighbouring rows in each part of a sample
_LONGEST_QUOTE = 40
_Item = TypeVar("_Item")


class Choices(Struct, frozen=True):
    """The teacher's corrections. Columns and parts count from 0, and None leaves the choice to the importer."""

    word_column: int | None = None
    meaning_column: int | None = None
    encoding: str | None = None
    only_words: bool = False
    meanings_below: bool = False
    side_by_side: bool = False  # the columns are word, meaning, word, meaning
    parts: frozenset[int] | None = None
    kept_lines: frozenset[Place] = frozenset()
    keep_all_lines: bool = False

    @property
    def leaves_columns(self) -> bool:
        """Whether it is left to the importer to tell words from meanings."""
        return self.word_column is None and self.meaning_column is None and not self.only_words


class LineWarning(Struct, frozen=True, gc=False):
    """Something that the teacher should check, and the line of the file that it is on."""

    line: int
    message: str


class Part(Struct, frozen=True):
    """One of a workbook's sheets, a document's tables or an Anki package's note types."""

    name: str
    is_read: bool


class LeftOutLine(Struct, frozen=True, gc=False):
    """A line that was taken for a title, heading or header. `kept` means that the teacher overruled that."""

    place: Place
    text: str
    kept: bool


class Reading(Struct, frozen=True):
    """The result of reading a file: its entries and warnings, and the choices that were made."""

    kind: Kind
    entries: tuple[Entry, ...]
    warnings: tuple[LineWarning, ...]
    description: str
    columns: tuple[str, ...]
    word_column: int | None
    meaning_column: int | None
    encoding: str | None
    parts: tuple[Part, ...] = ()
    left_out: tuple[LeftOutLine, ...] = ()


class Row(Struct, frozen=True, gc=False):
    """One row of a file: its tidied cells and the separators between them.

    `sentence` and `units` come from outside the row, such as a line below it or a heading above.
    """

    line: int
    cells: tuple[str, ...]
    gaps: tuple[str, ...] = ()
    sentence: str = ""
    units: tuple[str, ...] = ()

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return len(self.cells) - self.cells.count("")

    @property
    def text(self) -> str:
        return self.joined(0, len(self.cells))

    def joined(self, start: int, stop: int) -> str:
        """The cells from `start` up to `stop`, as they were typed."""
        parts: list[str] = []
        for column in range(start, min(stop, len(self.cells))):
            if self.cells[column]:
                parts += (self.gaps[column - 1] if self.gaps else ", ", self.cells[column])
        return "".join(parts[1:])


class Table(Struct, frozen=True):
    """Rows that are not empty, and where they came from, such as "commas" or "a workbook".

    In a `loose` table the separator is also ordinary punctuation, so a meaning may run over several cells.
    `header` is given where the format itself names the columns. The cells of an `exported` table are taken as
    they are. Where a file has several tables, each has a `name`, its own `warnings`, and perhaps a `unit`.
    """

    rows: list[Row]
    source: str
    loose: bool = False
    header: Row | None = None
    exported: bool = False
    name: str = ""
    unit: str = ""
    warnings: tuple[LineWarning, ...] = ()


class Layout(Struct, frozen=True):
    """Which column holds what. A meaning also takes in the cells by which a row is wider than `width`."""

    word: int
    meaning: int | None = None
    scramble: int | None = None
    sentence: int | None = None
    width: int | None = None
    unit: int | None = None
    reading: int | None = None
    also: int | None = None
    article: int | None = None


def spread(items: Sequence[_Item], runs: int = 20) -> Sequence[_Item]:
    """A sample of fixed size: runs of neighbouring items, taken evenly from start to end."""
    if len(items) <= runs * _RUN:
        return items
    starts = [run * (len(items) - _RUN) // (runs - 1) for run in range(runs)]
    return [item for start in starts for item in items[start : start + _RUN]]


def most(flags: Sequence[object]) -> bool:
    """Whether more than half are true."""
    return share(flags) > 0.5


def at_least_half(flags: Sequence[object]) -> bool:
    return share(flags) >= 0.5


def share(flags: Sequence[object]) -> float:
    """The fraction that is true; 0 when there are none."""
    return sum(map(bool, flags)) / len(flags) if flags else 0.0


def quoted(text: str) -> str:
    """Users' text, cut short enough for a message."""
    return f"“{shortened(text)}”"


def shortened(text: str) -> str:
    """The text on one line, cut short enough to quote."""
    text = " ".join(text[:200].split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"
