"""Tiles as text for a player to read."""

from collections.abc import Iterator, Sequence

import regex
from msgspec import Struct

from bot.engine.spelling.letters import gaps_of, is_right_to_left, lay_out, spell_out, tiles_of

_JOINING = regex.compile(r"\p{Joining_Type=Dual_Joining}")
_GAP_PIECE = regex.compile(r"[\s\p{Cc}]+|\X")
# Takes no room, and stops a right-to-left tile from changing places with its neighbour.
_LEFT_TO_RIGHT_MARK = "\u200e"


class _Column(Struct, frozen=True):
    index: str
    text: str
    width: int


def show_scramble(word: str, tiles: Sequence[str]) -> str:
    """The tiles in the word's shape, spaced out where they would otherwise not read as separate tiles."""
    return spell_out(word, tiles) if _need_space(word, tiles) else lay_out(word, tiles)


def index_grid(word: str, tiles: Sequence[str], *, width: int) -> str:
    """Rows of indexes over rows of tiles for a monospace font, none wider than `width` columns."""
    tile_width = max([len(str(len(tiles) - 1)), *map(width_of, tiles)])
    spacer = " " if tile_width > 1 or _need_space(word, tiles) else ""
    keep_in_place = is_right_to_left(word)
    lines = []
    for row in _wrap(_words(word, tiles, tile_width), width, len(spacer)):
        indexes = spacer.join(column.index.ljust(column.width) for column in row)
        cells = spacer.join(_cell(column, keep_in_place) for column in row)
        lines += [indexes.rstrip(), cells.rstrip()]
    return "\n".join(lines)


def _need_space(word: str, tiles: Sequence[str]) -> bool:
    text = lay_out(word, tiles)
    if text.isascii():
        return False
    return is_right_to_left(text) or bool(_JOINING.search(text)) or len(tiles_of(text)) != len(tiles)


def _words(word: str, tiles: Sequence[str], tile_width: int) -> list[list[_Column]]:
    words: list[list[_Column]] = [[]]
    for index, gap in enumerate(gaps_of(word)):
        # Backticks would close the code block that a grid is shown in.
        for piece in _GAP_PIECE.findall(gap.replace("`", "'")):
            if piece.isprintable() and not piece.isspace():
                words[-1].append(_Column("", piece, width_of(piece)))
            else:
                words.append([])
        if index < len(tiles):
            words[-1].append(_Column(str(index), tiles[index], tile_width))
    return [columns for columns in words if columns]


def _wrap(words: list[list[_Column]], width: int, spacing: int) -> Iterator[list[_Column]]:
    """Break words into rows. A word is itself broken only if it is too long for a row of its own."""

    def fits(columns: list[_Column]) -> bool:
        return sum(column.width + spacing for column in columns) - spacing <= width

    row: list[_Column] = []
    for word in words:
        if row and fits(longer := [*row, _Column("", " ", 1), *word]):
            row = longer
            continue
        for place, column in enumerate(word):
            if row and (place == 0 or not fits([*row, column])):
                yield row
                row = []
            row.append(column)
    if row:
        yield row


def _cell(column: _Column, keep_in_place: bool) -> str:
    padding = " " * (column.width - width_of(column.text))
    if keep_in_place:
        return _LEFT_TO_RIGHT_MARK + column.text + _LEFT_TO_RIGHT_MARK + padding
    return column.text + padding


def width_of(text: str) -> int:
    """How many columns the text fills in a monospace font, and at least one."""
    from wcwidth import wcswidth  # Its tables take memory, and only swaps and quizzes need them.

    return max(1, wcswidth(text))
