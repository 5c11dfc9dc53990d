"""A word as a picture of letter tiles, for light and dark themes alike.

Its tiles and punctuation are broken into rows that stay large on a phone. Every piece is drawn once, in shades
that are positions in a palette. A picture is cached pieces pasted side by side, and its style is only the
palette that it is saved with.
"""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import pairwise

import regex
from PIL import Image, ImageColor, ImageDraw

from bot.documents.fonts import BOLD, font_for, is_chinese
from bot.documents.glyphs import Ink, draw_text
from bot.engine.spelling.letters import gaps_of, is_right_to_left

# Widths are in tiles. Discord stretches a picture to the card, so its width sets the size of a tile:
# narrower than this, tiles are giant on a desktop; wider than that, letters are no bigger than text on a phone.
_NARROWEST = 7
_WIDEST = 10
# Rows for each tile of width, past which smaller tiles are better than a card that fills the screen.
_TALLEST = 0.5

_GAP_PARTS = regex.compile(r"\s+|\X")
_DASH = regex.compile(r"[\p{Dash}/]")


class Style(Enum):
    """The colours of a tile's face, rim and ink. Punctuation has the rim's, which shows on either theme."""

    PUZZLE = ("#ffdf8e", "#d09a2c", "#33230a")
    SOLVED = ("#7fe0a3", "#35a566", "#082b17")
    MISSED = ("#d5d8df", "#9096a3", "#23252b")


# Positions in the palette. Between two neighbours lie the blends that smooth an edge.
_STEPS = 8
_CLEAR, _RIM, _FACE, _INK, _INDEX_RIM, _INDEX_INK = range(0, 6 * _STEPS, _STEPS)

# In pixels, of which a phone shows about three to a point.
_PITCH = 96
_SPACING = 6
_MARGIN = 4  # Discord rounds a picture's corners
_ROW_SPACING = 12
_RADIUS = 17
_OUTLINE = 2
_FACE_HEIGHT = 94
_LIP = 9
_INDEX_LIP = 38
_INK_WIDTH = 76
_INK_INSET = 5
_INDEX_SIZE = 34
_SMALLEST_LETTER_SIZE = 24

# The font size and the baseline that fill a tile best, by script. The first that matches counts.
_SETTINGS = (
    (regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}ー]"), 68, 73),
    (regex.compile(r"\p{Arabic}"), 62, 62),
    (regex.compile(r"[\p{Thai}\p{Lao}]"), 60, 73),
    (regex.compile(r"[\p{Devanagari}\p{Bengali}]"), 66, 70),
    (regex.compile(""), 74, 71),
)

_MIRRORED = str.maketrans("()[]{}<>«»↩", ")(][}{><»«↪")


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


def draw_tiles(word: str, tiles: Sequence[str], style: Style, *, indexes: bool = False) -> bytes | None:
    """Draw the tiles in the word's shape as a transparent PNG. None if this host cannot draw all of it.

    There must be as many tiles as the word has. It blocks, and any number of threads may call it.
    """
    if len(tiles) != len(gaps_of(word)) - 1:
        raise ValueError("The tiles do not fit the word.")
    if not tiles:
        return None
    rows, columns = break_into_rows(word)
    backwards, chinese = is_right_to_left(word), is_chinese(word)
    row_pitch = _FACE_HEIGHT + (_INDEX_LIP if indexes else _LIP) + _ROW_SPACING
    size = (int(columns * _PITCH) + 2 * _MARGIN, len(rows) * row_pitch - _ROW_SPACING + 2 * _MARGIN)
    picture = Image.new("L", size, _CLEAR)
    # The rows share their starting edge, and are centred as one block.
    indent = _MARGIN + int((columns - max(map(width_of, rows))) * _PITCH / 2)
    for number, row in enumerate(rows):
        start, top = indent, _MARGIN + number * row_pitch
        for cell in row:
            width = int(cell.width * _PITCH)
            left = picture.width - start - width if backwards else start
            start += width
            if cell.kind is Kind.SPACE:
                continue
            is_tile = cell.kind is Kind.TILE
            piece = _tile(tiles[cell.index], chinese, indexes) if is_tile else _mark_for(cell, backwards)
            if piece is None:
                return None
            picture.paste(piece, (left + (width - piece.width) // 2, top))
            if indexes and is_tile:
                picture.paste(_index_lip(cell.index), (left + _SPACING // 2, top + _FACE_HEIGHT))
    picture.putpalette(_palette(style), "RGBA")
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=3)
    return png.getvalue()


@lru_cache(maxsize=256)  # about 10 kB each
def _tile(grapheme: str, chinese: bool, deep: bool) -> Image.Image | None:
    ink = _ink(grapheme, _INK_WIDTH, chinese)
    if ink is None:
        return None
    tile = _blank(_INDEX_LIP if deep else _LIP).copy()
    tile.paste(_INK, ((tile.width - ink.width) // 2, 0), ink)
    return tile


def _mark_for(cell: Cell, backwards: bool) -> Image.Image | None:
    text = "↩" if cell.kind is Kind.CONTINUATION else cell.text
    return _mark(text.translate(_MIRRORED) if backwards else text, int(cell.width * _PITCH))


@lru_cache(maxsize=64)
def _mark(text: str, width: int) -> Image.Image | None:
    ink = _ink(text, width - _SPACING)
    if ink is None:
        return None
    mark = Image.new("L", ink.size, _CLEAR)
    mark.paste(_RIM, mask=ink)
    return mark


def _ink(grapheme: str, width: int, chinese: bool = False) -> Image.Image | None:
    """Draw a mask as tall as a tile's face. A big cluster shrinks until it fits, and keeps its baseline."""
    size, baseline = next((size, line) for script, size, line in _SETTINGS if script.match(grapheme))
    while size >= _SMALLEST_LETTER_SIZE and (glyph := _glyph(grapheme, size, chinese)):
        top = baseline - glyph.ascent
        if glyph.mask.width <= width and _INK_INSET <= top <= _FACE_HEIGHT - _OUTLINE - glyph.mask.height:
            return glyph.mask.crop((0, -top, glyph.mask.width, _FACE_HEIGHT - top))
        size -= 4
    return None


def _glyph(grapheme: str, size: int, chinese: bool = False) -> Ink | None:
    """A grapheme in bold, or None if no font shows anything for it."""
    font = font_for(grapheme, BOLD, chinese)
    glyph = draw_text(grapheme, font, size) if font else None
    return glyph if glyph and glyph.mask.width else None


@lru_cache(maxsize=64)
def _index_lip(index: int) -> Image.Image:
    """The foot of a tile, deep enough to carry its index, which so has the same ground on every theme."""
    tile = _blank(_INDEX_LIP).copy()
    digits = [glyph for digit in str(index) if (glyph := _glyph(digit, _INDEX_SIZE))]
    left = (tile.width - sum(digit.mask.width + 3 for digit in digits) + 3) // 2
    for digit in digits:
        shades = Image.new("L", digit.mask.size, _INDEX_RIM)
        shades.paste(_INDEX_INK, mask=digit.mask)
        tile.paste(shades, (left, tile.height - 7 - digit.ascent))
        left += digit.mask.width + 3
    return tile.crop((0, _FACE_HEIGHT, tile.width, tile.height))


@cache
def _blank(lip: int) -> Image.Image:
    scale = 4  # Pillow's shapes have hard edges until they are reduced
    width, height, outline = (_PITCH - _SPACING) * scale, (_FACE_HEIGHT + lip) * scale, _OUTLINE * scale
    tile = Image.new("L", (width, height), _CLEAR)
    pen = ImageDraw.Draw(tile)
    pen.rounded_rectangle((0, 0, width - 1, height - 1), _RADIUS * scale, _RIM)
    face = (outline, outline, width - outline - 1, _FACE_HEIGHT * scale - 1)
    pen.rounded_rectangle(face, _RADIUS * scale - outline, _FACE)
    return tile.reduce(scale)


@cache
def _palette(style: Style) -> bytes:
    face, rim, ink = (ImageColor.getrgb(f"{colour}ff") for colour in style.value)
    stops = [(*rim[:3], 0), rim, face, ink, rim, ink]
    blends = (
        round(start + (end - start) * step / _STEPS)
        for first, second in pairwise(stops)
        for step in range(_STEPS)
        for start, end in zip(first, second, strict=True)
    )
    return bytes([*blends, *ink])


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
