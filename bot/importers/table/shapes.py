"""Tables that are not one entry a row: grids of words, and lists set side by side."""

from itertools import pairwise
from statistics import median_high

from msgspec.structs import replace

from bot.engine.spelling.matching import same_letters
from bot.importers.cells import bare_word, is_part_of_speech, script_of
from bot.importers.limits import refuse_unread_words
from bot.importers.model import Guess, Row, Source, Table, fraction, most, spread
from bot.importers.table.header_names import name_of
from bot.importers.table.headings import is_heading
from bot.importers.table.profiles import profile_columns, sample_rows
from bot.importers.table.units import units_named

FEWEST_SIDE_BY_SIDE = 4  # columns: two words and their meanings
_GRID_WIDTH = 6  # from this many cells a row, they are all words
# Fractions of the cells, above which a table is not a grid of words.
_LONG_PHRASES = 0.1
_LABELS = 0.12
_PHRASES = 0.4
_DISTINCT_CELLS = 0.8  # a grid has more different cells than this


def stack_repeated_columns(header: Row, rows: list[Row], above: Row | None) -> tuple[Row, list[Row]]:
    """Puts the halves of `word,meaning,word,meaning` one below the other. The row above may name their units."""
    names = [cell.casefold() for cell in header.cells[:60]]
    first = next((name for name in names if name), "")
    starts = [column for column, name in enumerate(names) if name == first]
    if len(starts) < 2:
        return header, rows
    width = starts[1] - starts[0]
    block = list(filter(None, names[starts[0] : starts[1]]))
    if any(list(filter(None, names[start : start + width])) != block for start in starts):
        return header, rows
    labels = ["".join(above.cells[start : start + width]) if above else "" for start in starts]
    parts = [
        Row(row.line, row.cells[start : start + width], units=units_named(label) if all(labels) else ())
        for start, label in zip(starts, labels, strict=True)
        for row in rows
    ]
    return Row(header.line, header.cells[starts[0] : starts[1]]), [row for row in parts if row.filled] or rows


def stack_under_headings(header: Row, rows: list[Row]) -> list[Row] | None:
    """The lists of `Unit 1,,Unit 2,` one below the other, if each heading has several columns to itself."""
    starts = [column for column, name in enumerate(header.cells[:60]) if name]
    if len(starts) < 2 or not all(is_heading(header.cells[start]) for start in starts):
        return None
    blocks = [
        [
            Row(row.line, row.cells[start:stop], units=units_named(header.cells[start]))
            for row in rows
            if any(row.cells[start:stop])
        ]
        for start, stop in zip(starts, [*starts[1:], None], strict=True)
    ]
    if not all(most([row.filled > 1 for row in spread(block)]) for block in blocks):
        return None
    return [row for block in blocks for row in block]


def split_in_twos(rows: list[Row]) -> list[Row]:
    """Each row of `word,meaning,word,meaning` as several. Empty and numbered columns are passed over."""
    texts = [column.index for column in profile_columns(sample_rows(rows), None) if column.is_text]
    if len(texts) < FEWEST_SIDE_BY_SIDE:
        return rows
    twos = [texts[start : start + 2] for start in range(0, len(texts), 2)]
    parts = [
        replace(row, cells=cells, gaps=())
        for row in rows
        for cells in ([row.cells] if row.filled == 1 else (tuple(map(row.cell, two)) for two in twos))
        if any(cells)
    ]
    refuse_unread_words(len(parts))
    return parts


def is_word_grid(table: Table, header: Row | None) -> tuple[bool, Guess | None]:
    """Whether every cell is a word, and the guess if it is one. Lines that could be either are meanings."""
    if (
        header is not None
        and header.filled > 1
        and any(name_of(c) not in (None, "other") for c in header.cells)
    ):
        return False, None
    top = header or table.rows[0]
    if top.filled > 1 and all(is_heading(cell) for cell in top.cells if cell):
        return True, None
    sample = [row for row in spread(table.rows) if not is_heading(row.joined(0, 3))]
    several = [row for row in sample if row.filled > 1]
    cells = [cell for row in several for cell in row.cells[:100] if cell]
    is_one_long_line = len(sample) == 1 and len(cells) > 4
    if not cells or (header and header.filled > 1):
        return False, None
    if table.source in (Source.COLONS, Source.DASHES, Source.EQUALS) and not is_one_long_line:
        return False, None
    if (
        fraction([cell.count(" ") > 2 for cell in cells]) > _LONG_PHRASES
        or fraction([" " in cell for cell in cells]) > _PHRASES
    ):
        return False, None
    if fraction([any(map(str.isdigit, cell)) or is_part_of_speech(cell) for cell in cells]) > _LABELS:
        return False, None
    if most([len({script_of(cell) for cell in row.cells[:100] if cell}) > 1 for row in several]):
        return False, None
    width = median_high(row.filled for row in several)
    single_words = not any(" " in cell for cell in cells)
    if most(
        [row.filled < 4 and same_letters(*(bare_word(c[:100]) for c in row.cells[:2])) for row in several]
    ):
        return False, None
    if width > 2 and (len(sample) == 1 or (single_words and table.source == Source.WIDE_SPACES)):
        return True, None
    one_line_a_unit = all(is_heading(a.text) for a, b in pairwise(table.rows) if b.filled > 1)
    if width > 2 and single_words and one_line_a_unit and len(sample) < len(table.rows):
        return True, None
    if width >= _GRID_WIDTH and len(set(cells)) > _DISTINCT_CELLS * len(cells):
        return True, Guess.GRID
    may_be = single_words and (
        width > 2 + table.loose or (len(sample) == 1 and table.source == Source.COMMAS)
    )
    return False, Guess.MEANINGS if may_be else None
