"""Writes a list as CSV, and recognises such a file when it comes back."""

import csv
import io
from collections.abc import Sequence
from itertools import product

from bot.engine.lists.entries import Entry
from bot.engine.lists.spreadsheet_text import safe_cell

_COLUMNS = ("scramble", "word", "meaning", "sentence", "reading", "unit", "also")
_ALWAYS = ("word", "meaning")
# The columns that no entry needs are left out.
EXPORT_HEADERS = frozenset(
    tuple(filter(None, names))
    for names in product(*((name,) if name in _ALWAYS else (name, "") for name in _COLUMNS))
)


def export_csv(entries: Sequence[Entry]) -> bytes:
    """UTF-8 with the mark that Excel needs, every cell quoted, and no live formula."""
    names = [name for name in _COLUMNS if name in _ALWAYS or any(_cell(entry, name) for entry in entries)]
    return _csv([names, *([safe_cell(_cell(entry, name)) for name in names] for entry in entries)])


def is_export(data: bytes) -> bool:
    """Whether the file begins exactly as an export does, in which case its cells are taken as they are."""
    return data.startswith(tuple(_csv([header]) for header in EXPORT_HEADERS))


def _cell(entry: Entry, column: str) -> str:
    several = {"unit": entry.units, "also": entry.also}
    return "; ".join(several[column]) if column in several else getattr(entry, column) or ""


def _csv(rows: Sequence[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
