"""Writes a list as CSV, and reads such a file back with no guessing."""

import csv
import io
from collections.abc import Sequence

from bot.engine.entries import Entry
from bot.engine.spreadsheet_text import safe_cell
from bot.importers.cells import unescaped
from bot.importers.model import Layout, Row
from bot.importers.table.collect import Collector

_HEADERS = [
    (*scramble, "word", "meaning", *sentence)
    for scramble in ((), ("scramble",))
    for sentence in ((), ("sentence",))
]


def export_csv(entries: Sequence[Entry]) -> bytes:
    """UTF-8 with the mark that Excel needs, every cell quoted, and no live formula."""
    names = [
        name
        for name in ("scramble", "word", "meaning", "sentence")
        if name in ("word", "meaning") or any(getattr(entry, name) for entry in entries)
    ]
    return _csv([names, *([safe_cell(getattr(entry, name) or "") for name in names] for entry in entries)])


def is_export(data: bytes) -> bool:
    """Whether the file begins exactly as an export does, in which case its cells are taken as they are."""
    return data.startswith(tuple(_csv([header]) for header in _HEADERS))


def collect_exported(header: Row, rows: Sequence[Row], collector: Collector) -> Layout:
    places = {name: column for column, name in enumerate(header.cells)}
    columns = [places.get(name) for name in ("word", "meaning", "scramble", "sentence")]
    for row in rows:
        collector.add(row.line, *(unescaped(row.cell(column)) for column in columns))
    return Layout(places["word"], places["meaning"])


def _csv(rows: Sequence[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
