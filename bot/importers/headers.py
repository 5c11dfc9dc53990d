"""Finds the header row, if there is one, and what its names say about the columns."""

import re
import unicodedata
from collections.abc import Sequence

from bot.importers.header_names import FILLERS, ROLES, Role
from bot.importers.headings import is_heading
from bot.importers.model import LineWarning, Row, quoted, share

# When a name holds several, the first of these decides: `word type`, `meaning of the word`, `English word`.
_PRECEDENCE: tuple[Role, ...] = (
    "sentence", "scramble", "meaning", "other", "note", "answer", "question", "word", "language",
)  # fmt: skip
_PLAIN_NAMES = frozenset({"word", "words", "vocabulary", "vocab", "terms", "spellings", "wort", "palabras"})
_NAMES_WORDS = frozenset({"word", "language", "question", "answer", "scramble"})


def role_of(cell: str, *, exactly: bool = False) -> Role | None:
    """What a column of this name holds. With `exactly`, every word of the name must be known."""
    if len(cell) > 40:
        return None
    if cell in ("#", "№"):
        return "other"
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", cell).lower().replace("ı", "i").replace("ł", "l")
    plain = re.sub(r"(?<=[a-zα-ω])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", spaced))
    names = re.split(r"[\s\d_.,:;()/*#?'\"-]+", unicodedata.normalize("NFC", plain))
    roles = {ROLES.get(name) for name in names if name and name not in FILLERS}
    if exactly and (None in roles or re.match("(?:an?|the) (?!word|meaning)", plain)):
        return None
    return next((role for role in _PRECEDENCE if role in roles), None)


def is_header_name(cell: str) -> bool:
    return role_of(cell, exactly=True) is not None


def find_header(rows: Sequence[Row], warnings: list[LineWarning]) -> tuple[Row | None, list[Row]]:
    """The header and the rows of entries, without the titles above the header or its repeats below."""
    wide = share([row.filled > 1 for row in rows[:50]]) >= 0.5
    passed = 0
    for index, row in enumerate(rows[:15]):
        below = rows[index + 1 : index + 41]
        certainty = _certainty(row, below) if row.filled > 1 else 0 if wide else _lone_certainty(row, below)
        if certainty == 2 or (certainty and not passed):
            if certainty == 1:
                text = quoted(" / ".join(filter(None, row.cells)))
                warnings.append(LineWarning(row.line, f"{text} looks like a header, so I left it out."))
            names = [cell.casefold() for cell in row.cells]
            first = names[0]
            return row, [
                other
                for other in rows[index + 1 :]
                if other.cells[0].casefold() != first
                or len(names) == 1
                or [cell.casefold() for cell in other.cells] != names
            ]
        is_title = is_heading(row.joined(0, len(row.cells))) or (wide and row.filled == 1)
        if not is_title and not (below and below[0].line > row.line + 1 and not row.cells[-1].islower()):
            passed += 1
            # Only a few capitalised lines, such as `Teacher,Ms Lee`, can stand above a header.
            if passed > 3 or (row.joined(0, len(row.cells))[:1].islower() and len(row.cells) > 1) or not wide:
                break
    return None, list(rows)


def _certainty(row: Row, below: Sequence[Row]) -> int:
    """2 for a clear header, 1 for a likely one, 0 for an entry."""
    cells = [(column, cell) for column, cell in enumerate(row.cells[:60]) if cell]
    roles = [role_of(cell, exactly=True) for _, cell in cells]
    known = [role for role in roles if role]
    if known and share([is_header_name(other.cell(cells[0][0])) for other in below]) > 0.5 and len(below) > 1:
        # A list of languages, or of words about words.
        return 2 if {"word", "meaning"} <= set(known) or row.cells[0].lower() in _PLAIN_NAMES else 0
    if len(known) > 1 and _NAMES_WORDS & set(known) and len(known) * 3 >= len(cells):
        if any(cell.isdigit() for _, cell in cells):
            return 0
        return 1 if set(known) == {"word"} and len(cells) == 2 else 2
    if any(len(cell.split()) > 5 or cell[0].isdigit() for _, cell in cells) or not below:
        return 0
    columns = [[other.cell(column) for other in below if other.cell(column)] for column, _ in cells]
    if len(cells) > 2 and any(len(values) > 1 and all(map(str.isdigit, values)) for values in columns):
        return 2
    differs = [
        cell[0].isupper() and share([value[0].islower() for value in values]) > 0.8
        for (_, cell), values in zip(cells, columns, strict=True)
    ]
    if any(cell.lower() in _PLAIN_NAMES for _, cell in cells) or "meaning" in roles[1:]:
        defines = any(re.match(r"(?i)(?:an?|the|to) ", cell) for _, cell in cells)
        if not defines and ("meaning" not in roles or any(differs) or cells[0][1][0].isupper()):
            return 1
    if known and (any(differs[1:]) or (len(cells) > 2 and len(known) > 1)):
        return 1
    short = all(len(cell.split()) <= 2 for _, cell in cells)
    return int(short and all(differs) and len(below) >= 3 and not is_heading(cells[0][1]))


def _lone_certainty(row: Row, below: Sequence[Row]) -> int:
    cell = "".join(row.cells)
    role = role_of(cell, exactly=True)
    if cell.lower().strip(":") in _PLAIN_NAMES or (role == "word" and " " in cell):
        return 2
    differs = cell[:1].isupper() and share([other.cells[-1][:1].islower() for other in below]) > 0.6
    return int(role in ("word", "language") and (differs or cell.lower() in ("term", "palabra", "mot")))
