"""Rows as a CSV file that Excel and Google Sheets open as it was meant."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import lru_cache

from bot.engine.lists.spreadsheet_text import safe_cell


def csv_file(rows: Iterable[Sequence[str | int]]) -> bytes:
    """Write the rows as a file in which no cell can run as a formula."""
    output = io.StringIO()
    csv.writer(output).writerows(
        [_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the byte order mark, Excel reads the file in the computer's own code page.
    return output.getvalue().encode("utf-8-sig", "replace")


@lru_cache(maxsize=4096)
def _cell(text: str) -> str:
    # Where the comma is the decimal mark, Excel starts a new cell at each semicolon or line break instead.
    first, *rest = " ".join(text.split()).split(";")
    return ";".join(
        [safe_cell(first), *(f"'{part}" if part[:1] == '"' else safe_cell(part) for part in rest)]
    )
