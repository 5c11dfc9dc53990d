"""JSON from flashcard apps: a list of words, rows or objects, or one object of words and meanings."""

import re

import msgspec

from bot.importers.cells import tidy, visible
from bot.importers.limits import MAX_CELLS, MAX_ROWS, refusal, refuse_count
from bot.importers.model import Row, Table


def read_json(text: str) -> Table | None:
    """Rows are numbered by their place in the list, since JSON may be all on one line."""
    if not re.match(r'\s*(?:\[\s*[\[{"]|\{\s*")', text):
        return None
    refuse_count(text.count(",") + text.count("["), MAX_CELLS, "cells")
    try:
        document = msgspec.json.decode(text)
    except (ValueError, RecursionError):
        raise refusal("This looks like JSON, but it is damaged. Save the words as a CSV file.") from None
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list)]
        if len(lists) == 1:
            document = lists[0]
        elif any(isinstance(item, dict) for items in lists for item in items):
            document = [item for items in lists for item in items]
        else:
            document = [{"word": k} | v if isinstance(v, dict) else [k, v] for k, v in document.items()]
    refuse_count(len(document), MAX_ROWS, "rows")
    keys = list(dict.fromkeys(key for item in document if isinstance(item, dict) for key in item))
    refuse_count(len(keys) * len(document), MAX_CELLS, "cells")
    rows = [Row(1, tuple(map(_text, keys)))]
    for number, item in enumerate(document, 1):
        values = [item.get(key) for key in keys] if isinstance(item, dict) else item
        rows.append(Row(number, tuple(map(_text, values if isinstance(values, list) else [values]))))
    return Table([row for row in rows if row.filled], "JSON")


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(_text(item) for item in value if isinstance(item, str))
    return "" if value is None or isinstance(value, dict) else tidy(visible(str(value)))
