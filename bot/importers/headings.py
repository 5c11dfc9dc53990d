"""Titles and section headings, which stand among the words but are not words."""

import re
from collections.abc import Callable, Sequence

from bot.importers.cells import LIST_MARK
from bot.importers.model import LineWarning, Row, quoted, share, spread

_SECTIONS = (
    "unit|week|lesson|chapter|module|section|part|list|level|day|term|year|grade|class|topic|page|set|group|test"
    "|quiz|book|unidad|semana|lección|leccion|capítulo|tema|unité|semaine|leçon|chapitre|lektion|kapitel|woche"
    "|klasse|einheit|unità|lezione|settimana|capitolo|unidade|lição|les|hoofdstuk|lekcja|rozdział|ünite|hafta"
    "|урок|тема|неделя|глава|раздел|ενότητα|μάθημα"
)
_NUMBER = r"(?:\d{1,4}[a-z]?|(?-i:[IVX]{2,4})|one|two|three|four|five|six|seven|eight|nine|ten)\b"
_HEADING = re.compile(
    rf"(?i)#{{1,6}} |// |(?:{_SECTIONS}) ?[#.]? ?{_NUMBER}(?!,\w)|第.{{1,3}}[课課章週]"
    r"|(?:name|date|class|score) ?: ?(?:_|$)|(?:title|topic|teacher|created|exported|generated|source)(?: \w+)?: [A-Z\d]"
    r"|[-=*~]{2,9} .{1,60} [-=*~]{2,9}$|\[[^\]]{2,60}\]$"
    r"|(?:[\w'’.]+ ){0,4}(?:(?:word|spelling|vocab|vocabulary) lists?|(?:spelling|vocab|vocabulary|sight) words)"
    r"(?:$|:| \w| [-–(])"
    r"|(?:[\w'’.]+ ){1,4}(?:vocabulary|vocab|glossary|spellings)(?:$|:| \w| [-–(])"
    r"|(?:vocabulary|vocab|vocabulario|vocabulaire|vokabeln|wortschatz|spellings?)(?: \w|[ ,:–-]+\w+ \d)"
)
_HAS_COLUMNS = re.compile(r"[,;|]\S|\t")


def is_heading(text: str) -> bool:
    """Whether the wording alone shows a heading, such as `Unit 3: Animals`."""
    return len(text) < 200 and _HEADING.match(text) is not None and not _HAS_COLUMNS.search(text)


def without_headings(
    rows: Sequence[Row], column: int, with_meanings: bool, warnings: list[LineWarning]
) -> list[Row]:
    """The rows that hold entries. A clear title at the top goes without a warning."""
    sample = spread(rows)
    stands_out = _contrast([row.cell(column) for row in sample])
    gaps = share(
        [after.line > before.line + 1 for before, after in zip(rows[:400], rows[1:401], strict=False)]
    )
    kept: list[Row] = []
    for index, row in enumerate(rows):
        text = row.cell(column)
        if text.isalpha() and text.islower() and row.filled > with_meanings:
            kept.append(row)
            continue
        alone = row.filled == 1
        text = "".join(row.cells) if alone else text
        at_top = not kept and index + 1 < len(rows)
        gap_after = index + 1 < len(rows) and rows[index + 1].line > row.line + 1
        gap_before = index > 0 and row.line > rows[index - 1].line + 1
        if is_heading(text) or (at_top and is_heading(row.joined(0, len(row.cells)))):
            clear = alone or gap_after
        elif not alone:
            if not (at_top and gap_after and gaps < 0.5 and LIST_MARK.match(rows[index + 1].cell(column))):
                kept.append(row)
                continue
            if LIST_MARK.match(text):
                kept.append(row)
                continue
            clear = False
        elif text.endswith(":") and stands_out(text):
            clear = True
        elif with_meanings and at_top and (gap_after or " " in text or stands_out(text)):
            clear = gap_after or " " in text
        elif with_meanings and (stands_out(text) or (gap_before and gaps < 0.5 and text[0].isupper())):
            clear = False
        elif (at_top and gap_after and (gaps < 0.5 or len(rows) < 4)) and (" " in text or stands_out(text)):
            clear = " " in text and not text.islower()
        elif stands_out(text) and (gap_before or at_top) and _opens_a_section(rows, index, text, gaps):
            clear = False
        else:
            kept.append(row)
            continue
        if not (at_top and clear):
            warnings.append(LineWarning(row.line, f"{quoted(text)} looks like a heading, so I left it out."))
    return kept


def _opens_a_section(rows: Sequence[Row], index: int, text: str, gaps: float) -> bool:
    """In a list of bare words a capital is not enough: `Halloween` may come first."""
    if index + 1 == len(rows):
        return False
    if LIST_MARK.match(rows[index + 1].cells[-1]) and not LIST_MARK.match(text):
        return True
    if not 0 < gaps < 0.4:
        return False
    nearby = rows[max(0, index - 60) : index + 60]
    openers = [b for a, b in zip(nearby, nearby[1:], strict=False) if b.line > a.line + 1]
    return bool(openers) and all(
        row.cells[-1][:1].isupper() for row in (nearby[0] if index < 60 else rows[index], *openers)
    )


def _contrast(words: Sequence[str]) -> Callable[[str], bool]:
    """A test for text that is written unlike most of these words."""
    numbered = share([LIST_MARK.match(word) for word in words]) >= 0.5
    lower = share([word[:1].islower() for word in words]) >= 0.5
    capitals = share([word.isupper() for word in words]) >= 0.5
    colons = share([word.endswith(":") for word in words]) >= 0.5

    def stands_out(text: str) -> bool:
        if text.endswith(":"):
            return not colons
        if numbered:
            return not LIST_MARK.match(text)
        return (lower and text[:1].isupper()) or (text.isupper() and not capitals)

    return stands_out
