"""Breaks a word's tiles and punctuation into rows that stay large on a phone."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import regex

from bot.engine.spelling.letters import gaps_of

# Widths are in tiles. Discord stretches a picture to the card, so its width sets the size of a tile:
# narrower than this, tiles are giant on a desktop; wider than that, letters are no bigger than text on a phone.
_NARROWEST = 7
_WIDEST = 10
# Rows for each tile of width, past which smaller tiles are better than a card that fills the screen.
_TALLEST = 0.5

_GAP_PARTS = regex.compile(r"\s+|\X")
_DASH = regex.compile(r"[\p{Dash}/]")


class Kind(Enum):
    """What fills a cell."""

    TILE = auto()
    MARK = auto()
    SPACE = auto()
    CONTINUATION = auto()  # the word goes on in the next row


@dataclass(frozen=True, slots=True)
class Cell:
    """One place in a row: the tile with this index, a punctuation mark with this text, or neither."""

    kind: Kind
    index: int = 0
    text: str = ""

    @property
    def width(self) -> float:
        return 1 if self.kind is Kind.TILE else 0.5


Row = list[Cell]


def width_of(row: Row) -> float:
    """Measure a row, in tiles."""
    return sum(cell.width for cell in row)


def break_into_rows(word: str) -> tuple[list[Row], float]:
    """Break a word into rows in reading order, and give the width of the picture that holds them."""
    runs = _runs(word)
    whole = (width for run in runs if (width := width_of(_trimmed(run))) <= _WIDEST)
    width = max([_NARROWEST, *whole])
    while len(rows := _fill(runs, width)) > width * _TALLEST and width <= _WIDEST:
        width += 0.5
    return rows, width


def _runs(word: str) -> list[Row]:
    """The stretches between the places where a row may end: after a space or a dash."""
    runs: list[Row] = [[]]
    gaps = gaps_of(word)
    for index, gap in enumerate(gaps):
        for part in _GAP_PARTS.findall(gap):
            if part.isspace():
                runs[-1].append(Cell(Kind.SPACE))
                runs.append([])
            else:
                runs[-1].append(Cell(Kind.MARK, text=part))
        if index < len(gaps) - 1:
            if index and _DASH.fullmatch(gap):
                runs.append([])
            runs[-1].append(Cell(Kind.TILE, index))
    return runs


def _fill(runs: list[Row], width: float) -> list[Row]:
    rows: list[Row] = [[]]
    for run in runs:
        if width_of(_trimmed(run)) > width:
            rows += _split_evenly(run, width)
        elif width_of(rows[-1] + _trimmed(run)) > width:
            rows.append(list(run))
        else:
            rows[-1] += run
    return [trimmed for row in rows if (trimmed := _trimmed(row))]


def _split_evenly(run: Row, width: float) -> list[Row]:
    continuation = Cell(Kind.CONTINUATION)
    cells = len(_trimmed(run))
    count = math.ceil(cells / int(width - continuation.width))
    starts = [math.ceil(cells * part / count) for part in range(count)]
    rows = [[*run[start:end], continuation] for start, end in pairwise(starts)]
    return [*rows, run[starts[-1] :]]


def _trimmed(row: Row) -> Row:
    return row[:-1] if row and row[-1].kind is Kind.SPACE else row
