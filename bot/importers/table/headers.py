"""Finds the header row, if there is one, and what its names say about the columns."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto

from bot.importers.cells import LIST_MARK, is_numbered
from bot.importers.model import LineWarning, Row, at_least_half, most, quoted, share
from bot.importers.table.header_names import FILLERS, ROLES, Role
from bot.importers.table.headings import is_heading

# When a name holds several, the first of these decides: `word type`, `meaning of the word`, `English word`.
_PRECEDENCE: tuple[Role, ...] = (
    "sentence", "scramble", "meaning", "other", "note", "answer", "question", "word", "language", "subject",
)  # fmt: skip
_PLAIN_NAMES = frozenset(
    {"word", "words", "vocabulary", "vocab", "terms", "spellings", "wort", "wörter", "vokabeln", "palabras"}
    | {"vocabulario", "mots", "vocabulaire", "palavras", "woorden", "слова"}
)
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u3040-\ud7ff]")
_NAMES_WORDS = frozenset({"word", "subject", "language", "question", "answer", "scramble"})

_LONGEST_NAME = 40
_MOST_WORDS_IN_A_NAME = 5
_ROWS_SEARCHED = 15  # a header is among the first rows
_ROWS_COMPARED = 40  # the rows below a possible header that it is compared with
_MOST_LINES_ABOVE = 3  # not counting titles
# Shares of the rows below a possible header.
_LOWER_CASE_WORDS = 0.6  # above it, a capital sets a lone cell apart
_NUMBERED_ROWS = 0.7  # above it, the list is numbered
_LOWER_CASE_COLUMN = 0.8  # above it, a capital sets a column's name apart


class _Header(Enum):
    """How sure it is that a row is the header."""

    NO = auto()
    LIKELY = auto()
    CLEAR = auto()


def role_of(cell: str, *, exactly: bool = False) -> Role | None:
    """What a column of this name holds. With `exactly`, every word of the name must be known."""
    if len(cell) > _LONGEST_NAME:
        return None
    if cell in ("#", "№"):
        return "other"
    # The dialect in `English (UK)` is no part of the name.
    spaced = (
        re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|\([A-Z]{2,3}\)", " ", cell)
        .lower()
        .replace("ı", "i")
        .replace("ł", "l")
    )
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
    wide = (
        any(row.filled > 1 and not is_heading(row.joined(0, 2)) for row in rows[1 : _ROWS_SEARCHED + 1])
        or len(rows) == 1
    )
    unsure: list[Row] = []
    for index, row in enumerate(rows[:_ROWS_SEARCHED]):
        below, text = rows[index + 1 : index + 1 + _ROWS_COMPARED], row.joined(0, len(row.cells))
        if row.filled > 1:
            certainty = _certainty(row, below)
        elif wide and at_least_half([r.filled - is_numbered(r) > 1 for r in below]):
            certainty = _Header.NO
        else:
            certainty = _lone_certainty(row, below)
        if (
            unsure
            and row.line == unsure[-1].line + 1
            and {role_of(cell) for cell in row.cells} == {"language"}
        ):
            certainty = _Header.NO
        # In a list that starts `Test`, `Word`, `Apple`, the second line is a word like the others.
        if (
            unsure
            and row.filled == 1
            and not _is_capitalised_above(row, below)
            and row.line == unsure[-1].line + 1
        ):
            certainty = _Header.NO
        if certainty is _Header.CLEAR or (certainty is _Header.LIKELY and not unsure):
            for other in unsure if certainty is _Header.CLEAR else [row]:
                place = "looks like a header" if other is row else "is above the header"
                warnings.append(
                    LineWarning(other.line, f"{quoted(other.joined(0, 9))} {place}, so I left it out.")
                )
            return _aligned_with_numbering(row, below), _without_repeats(row, rows[index + 1 :])
        if is_heading(text) or row.cells[0].endswith(":") or (row.filled == 1 and (wide or " " in text)):
            continue
        # Only a few capitalised lines, such as `Teacher,Ms Lee`, can stand above a header.
        unsure.append(row)
        if (
            len(unsure) > _MOST_LINES_ABOVE
            or not text[0].isupper()
            or (row.filled > 1 and is_header_name(row.cells[0]))
        ):
            break
    return None, list(rows)


def _aligned_with_numbering(header: Row, below: Sequence[Row]) -> Row:
    """A header typed above a numbered list has no name for the numbers."""
    is_wider = [is_numbered(row) and len(row.cells) > len(header.cells) for row in below]
    if role_of(header.cells[0]) not in (None, "other", "question") and share(is_wider) > _NUMBERED_ROWS:
        return Row(header.line, ("", *header.cells))
    return header


def _without_repeats(header: Row, rows: Sequence[Row]) -> list[Row]:
    names = [cell.casefold() for cell in header.cells]
    if len(names) == 1:
        return list(rows)
    return [
        r for r in rows if r.cells[-1].casefold() != names[-1] or [c.casefold() for c in r.cells] != names
    ]


def _certainty(row: Row, below: Sequence[Row]) -> _Header:
    cells = [(column, cell) for column, cell in enumerate(row.cells[:60]) if cell]
    if not cells or LIST_MARK.match(cells[0][1]):
        return _Header.NO
    if is_heading(cells[0][1]):
        return _Header.CLEAR if all(is_heading(cell) for _, cell in cells) else _Header.NO
    # A title, or a line to fill in: `Vocabulary: Unit 3`, `Name: ____`.
    if (len(cells) == 2 and is_heading(cells[1][1]) and cells[1][1][-1].isdigit()) or any(
        "___" in cell for _, cell in cells
    ):
        return _Header.NO
    roles = [role_of(cell, exactly=True) for _, cell in cells]
    known = [role for role in roles if role]
    firsts = [other.cell(cells[0][0]) for other in below]
    if known and len(below) > 1 and most([is_header_name(c) and not is_heading(c) for c in firsts]):
        # A list of languages, or of words about words.
        is_plain = {"word", "meaning"} <= set(known) or row.cells[0].lower() in _PLAIN_NAMES
        return _Header.CLEAR if is_plain and not cells[0][1][-1].isdigit() else _Header.NO
    if len(known) > 1 and _NAMES_WORDS & set(known) and len(known) * 3 >= len(cells):
        if any(cell.isdigit() for _, cell in cells):
            return _Header.NO
        if len(cells) == 2 and known[0] == known[1] != "language":
            # One name in two languages, as in `answer,respuesta`, is more likely an entry.
            return _likely_if(known[0] == "word")
        return _Header.CLEAR
    if any(len(cell.split()) > _MOST_WORDS_IN_A_NAME or cell[0].isdigit() for _, cell in cells) or not below:
        return _Header.NO
    columns = [[other.cell(column) for other in below if other.cell(column)] for column, _ in cells]
    if len(cells) > 2 and any(len(values) > 1 and all(map(str.isdigit, values)) for values in columns):
        return _Header.CLEAR
    differs = [
        (cell[0].isupper() and share([value[0].islower() for value in values]) > _LOWER_CASE_COLUMN)
        or (cell.isascii() and len(values) > 2 and all(_OTHER_SCRIPT.match(value) for value in values))
        for (_, cell), values in zip(cells, columns, strict=True)
    ]
    if any(cell.lower() in _PLAIN_NAMES for _, cell in cells) or "meaning" in roles[1:]:
        defines = any(re.match(r"(?i)(?:an?|the|to) ", cell) for _, cell in cells)
        if not defines and ("meaning" not in roles or any(differs) or cells[0][1][0].isupper()):
            return _Header.LIKELY
    if known and (any(differs[1:]) or (len(cells) > 2 and len(known) > 1)):
        return _Header.LIKELY
    short = all(" " not in cell for _, cell in cells)
    return _likely_if(short and all(differs) and len(below) >= 3)


def _likely_if(condition: bool) -> _Header:
    return _Header.LIKELY if condition else _Header.NO


def _is_capitalised_above(row: Row, below: Sequence[Row]) -> bool:
    return (
        row.cells[-1][:1].isupper()
        and share([other.cells[-1][:1].islower() for other in below]) > _LOWER_CASE_WORDS
    )


def _lone_certainty(row: Row, below: Sequence[Row]) -> _Header:
    cell = "".join(row.cells)
    role = role_of(cell, exactly=True)
    if cell.lower().strip(":") in _PLAIN_NAMES or (role == "word" and " " in cell):
        return _Header.CLEAR
    differs = _is_capitalised_above(row, below)
    return _likely_if(
        role in ("word", "language") and (differs or cell.lower() in ("term", "palabra", "mot"))
    )
