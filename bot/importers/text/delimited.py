"""Cuts text into rows at a known separator, with a spreadsheet's quoting.

The csv module takes only one-character separators, and lets one stray quote swallow the lines after it.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from bot.importers.cells import tidy, without_empty_end
from bot.importers.limits import MAX_CELLS, MAX_ROWS, refuse_count
from bot.importers.model import LineWarning, Row


class Separator(Struct, frozen=True):
    """A mark that can stand between cells.

    `strength` is higher the less likely it is to be punctuation. A `loose` one is also common inside meanings.
    """

    name: str
    pattern: str
    strength: float = 1.0
    loose: bool = False


_QUOTED = r'"([^"]*(?:""[^"]*)*)"|“([^“”\n]*)”'
_SINGLE_QUOTED = r"|'((?:[^'\n]|'(?=\w))*)'"


def split_rows(text: str, separator: Separator, warnings: list[LineWarning]) -> list[Row]:
    """Split text into rows of cells at a separator, minding quotes."""
    # A spreadsheet may pad the file with a million empty rows.
    text = text[: text.find("\n", len(text.rstrip(",;\t\n "))) + 1 or None]
    refuse_count(re.subn(separator.pattern, "", text, count=MAX_CELLS + 1)[1], MAX_CELLS, "cells")
    rows = []
    for line, parts in _records(text, separator, warnings):
        if cells := without_empty_end([tidy(part) for part in parts[::2]]):
            may_be_rejoined = len(cells) > 2 or (len(cells) == 2 and not cells[0].isalpha())
            rows.append(Row(line, cells, _gaps(parts) if may_be_rejoined else ()))
            refuse_count(len(rows), MAX_ROWS, "rows")
    return rows


def _gaps(parts: list[str]) -> tuple[str, ...]:
    return tuple(
        " " * parts[index - 1].endswith(" ") + mark + " " * parts[index + 1].startswith(" ")
        if (mark := parts[index].strip())
        else " "
        for index in range(1, len(parts), 2)
    )


def _records(text: str, separator: Separator, warnings: list[LineWarning]) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, and its cells alternating with the marks between them."""
    mark = re.compile(f"({separator.pattern})")
    cell_end = re.compile(rf"({separator.pattern})|\n|\Z")
    quotes = _QUOTED + (_SINGLE_QUOTED if re.match(r"\s*'[^'\n]+'[^\w\s]", text) else "")
    quoted_cell = re.compile(rf" *(?:{quotes}) *?(?={separator.pattern}|\n|\Z)")
    has_quote = re.compile("[\"“']" if quotes != _QUOTED else '["“]').search
    position, line = 0, 1
    while position < len(text):
        end = text.find("\n", position)
        end = len(text) if end < 0 else end
        if not has_quote(text, position, end):
            parts = mark.split(text[position:end])
            yield line, parts
            position, line = end + 1, line + 1
            continue
        start, parts = position, []
        while True:
            found = quoted_cell.match(text, position)
            stop = cell_end.search(text, found.end() if found else position)
            assert stop is not None
            if found:
                cell = next(filter(None, found.groups()), "").replace('""', '"')
                parts.append(" " * text.startswith(" ", position) + cell)
            else:
                parts.append(text[position : stop.start()])
                if parts[-1].count('"') == 1 and parts[-1].lstrip().startswith('"'):
                    parts[-1] = _unclosed(parts[-1], text, position, line, warnings)
            position = stop.end()
            if stop[1] is None:
                break
            parts.append(stop[1])
        breaks = text.count("\n", start, position - 1)
        if breaks > 1 and any(_looks_like_rows(cell, mark) for cell in parts[::2]):
            message = f"Quote marks make one row of lines {line} to {line + breaks}. Check that they should."
            warnings.append(LineWarning(line, message))
        yield line, parts
        line += breaks + 1


def _unclosed(cell: str, text: str, position: int, line: int, warnings: list[LineWarning]) -> str:
    if re.match(r'[^"\n]*"', text[position + len(cell) : position + len(cell) + 500]):
        return cell
    warnings.append(LineWarning(line, "A quote mark is opened and never closed, so I ignored it."))
    return cell.replace('"', "")


def _looks_like_rows(cell: str, mark: re.Pattern[str]) -> bool:
    return "\n" in cell and all(mark.search(inner) for inner in cell.split("\n")[1:])
