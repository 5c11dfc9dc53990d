"""Keeps text from running as a formula when a CSV file is opened in a spreadsheet."""

import re

# Apostrophes already before the mark are escaped too, which makes the inverse exact and leaves 'tis alone.
_FORMULA_START = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def safe_cell(text: str) -> str:
    """The text, with an apostrophe before it if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA_START.match(text) else text


def original_text(cell: str) -> str:
    """Take off the apostrophe that `safe_cell` added."""
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell) else cell
