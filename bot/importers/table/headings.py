"""Titles and section headings, which stand among the words but are not words."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from bot.importers.cells import LIST_MARK, without_list_mark
from bot.importers.export import EXPORT_HEADERS
from bot.importers.model import Layout, Row, at_least_half, fraction, spread

_SECTIONS = (
    "unit|week|lesson|chapter|module|section|part|list|level|day|term|year|grade|class|topic|page|set|group"
    "|test|quiz|book|unidad|semana|lección|leccion|capítulo|tema|unité|semaine|leçon|chapitre|lektion|kapitel"
    "|woche|klasse|einheit|unità|lezione|settimana|capitolo|unidade|lição|les|hoofdstuk|lekcja|rozdział|ünite"
    "|hafta|урок|тема|неделя|глава|раздел|ενότητα|μάθημα"
)
_NUMBER = (
    r"(?:\d{1,4}[a-z]?\b|(?-i:[IVX]{1,4}|One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten)(?=$|:| [-–]))"
)
_NUMBERED_SECTION = re.compile(
    rf"(?:{_SECTIONS})(?: #?|\. ?|(?=\d+:)){_NUMBER}"
    r"|(?:unit|week|lesson|chapter)(?:_?\d+$| (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)"
    r"|第 ?[\d一二三四五六七八九十]{1,3} ?(?:[课課章週周]|单元|單元)|(?:제 ?)?\d{1,3} ?(?:과|단원)\b",
    re.IGNORECASE,
)
_SECTION = re.compile(
    rf"(?i)#{{1,6}} \w|// |{_NUMBERED_SECTION.pattern}|[-=*~]{{2,9}} .{{1,60}} [-=*~]{{2,9}}$|\[[^\]]{{2,60}}\]$"
    r"|\*\*(?:unit|week|lesson|chapter) \d"
)
_TITLE = re.compile(
    r"(?i)(?:name|date|class|score) ?[:,] ?_"
    r"|(?:title|topic|theme|category|unit|teacher|created|exported|generated|source)"
    r"(?: \w+)?: (?!an? |the |some)(?-i:[A-Z\d])"
    r"|(?-i:(?=[A-Z\d]))(?:(?:[\w'’.]+ ){0,4}(?:(?:word|spelling|vocab\w*) lists?"
    r"|(?:spelling|vocab\w*|sight) words)"
    r"|(?:[\w'’.]+ ){1,4}(?:vocabulary|vocab|glossary|spellings))(?:$|[:,]| \w| [-–(])"
    r"|(?:vocab|vocabulary|vocabulario|vocabulaire|vokabeln|wortschatz|spellings?)"
    rf"(?: (?:for|words)\b|[ ,:–-]+(?:{_SECTIONS})? ?\d)"
)
_HAS_COLUMNS = re.compile(r"[,;|]\S|\t")
_SECTION_NUMBER = re.compile(r"^\d{1,2}(?:\.\d{1,2})?[A-Za-z]?[.):]? ")  # as in `1.2 Family`

_LONGEST_HEADING = 200
_TITLE_LINES = 4  # at most
_FEWEST_IN_A_GROUP = 2
# Fractions of the entries.
_FEW_PHRASES = 0.2  # below it, a list of single words, above which phrases are titles
_MANY_PHRASES = 0.3  # from here, a space does not set a title apart
_FEW_WITHOUT_MEANING = 0.1  # below it, a first line with no meaning is a title
_NUMBERED = 0.6  # from here, a line with no number stands out
_WORDED_LIKE_HEADINGS = 0.6  # above it, `Unit 1` and the like are the entries themselves

# A "title" is clear from its wording or place, and a "heading" only stands out. A "doubtful" row is kept.
Verdict = Literal["entry", "title", "heading", "doubtful"]


def is_heading(text: str) -> bool:
    """Whether the wording alone shows a heading, such as `Unit 3: Animals`."""
    is_worded = len(text) < _LONGEST_HEADING and (_SECTION.match(text) or _TITLE.match(text))
    return bool(is_worded) and not _HAS_COLUMNS.search(text)


def is_comment(row: Row) -> bool:
    """Whether a row is marked as a comment or a heading, whatever separators it holds."""
    return re.match(r"(?:#{1,6}|//) [^\W\d]", row.cells[0]) is not None


def is_section(text: str) -> bool:
    """Whether the text starts with a numbered section's name, such as `Week 2`."""
    return _NUMBERED_SECTION.match(text) is not None


def has_partners(rows: Sequence[Row], layout: Layout) -> bool:
    """Whether it is usual for a word to have a meaning or a scramble."""
    partner = layout.meaning if layout.scramble is None else layout.scramble
    return at_least_half(r.cell(partner) for r in spread(rows) if r.filled > 1 or not is_heading(r.text))


def judge_rows(rows: Sequence[Row], column: int, with_meanings: bool, header: Row | None) -> list[Verdict]:
    """What each row is. `column` is that of the words."""
    style = _EntryStyle(rows, column, with_meanings, header)
    verdicts: list[Verdict] = []
    # A list's title stands above its header.
    at_top = header is None or header.filled == 1
    for index in range(len(rows)):
        verdicts.append(style.judge(index, at_top=at_top and index + 1 < len(rows)))
        at_top = at_top and verdicts[-1] in ("title", "heading")
    return verdicts


class _EntryStyle:
    """How most entries of a list are written. A line that is written differently may be a heading."""

    def __init__(self, rows: Sequence[Row], column: int, with_meanings: bool, header: Row | None) -> None:
        self._rows, self._column, self._with_meanings = rows, column, with_meanings
        sample = [row for row in spread(rows) if row.filled > with_meanings]
        words = [row.cell(column) for row in sample]
        worded = [is_heading(row.cell(column)) or is_heading(row.joined(0, 9)) for row in sample]
        self._trusts_wording = len(words) < 2 or fraction(worded) <= _WORDED_LIKE_HEADINGS
        self._numbered = fraction(LIST_MARK.match(word) for word in words) >= _NUMBERED
        self._lower = at_least_half(without_list_mark(word)[:1].islower() for word in words)
        self._rest_is_lower = len(words) > 2 and all(word.islower() for word in words[1:])
        self._capitals = at_least_half(word.isupper() for word in words)
        lone = fraction(row.filled == 1 and not is_heading(row.text) for row in spread(rows[1:]))
        self._few_lone = lone < _FEW_WITHOUT_MEANING
        self._first_section = next((i for i, r in enumerate(rows[:_TITLE_LINES]) if is_section(r.text)), 0)
        self._colons = at_least_half(word.endswith(":") for word in words)
        self._phrases = fraction(" " in word for word in words[1:]) >= _MANY_PHRASES
        steps = list(pairwise(rows[:400]))
        self._double_spaced = at_least_half(b.line > a.line + 1 for a, b in steps[1:])
        openers = [b.cells[-1] for a, b in steps if b.line > a.line + 1]
        self._has_sections = bool(openers) and all(map(self._stands_out, [rows[0].cells[-1], *openers]))
        capitals = [row.cells[-1].isupper() for row in rows[:400]]
        self._has_capital_sections = self._lower and capitals[0] and 1 < sum(capitals) <= len(capitals) / 3
        # A title may take a few lines, and then comes an empty one.
        title_lines = next((index + 1 for index in range(_TITLE_LINES) if self._gap_after(index)), 0)
        is_title = all(" " in row.cells[0] and row.cells[0][0].isupper() for row in rows[:title_lines])
        is_title = is_title and not (with_meanings or header) and 1 < title_lines <= len(rows) / 2
        is_title = is_title and fraction(" " in word for word in words[title_lines:]) < _FEW_PHRASES
        self._title_lines = title_lines if is_title else 0
        # An export has no headings, though a spreadsheet that saves it again makes it look hand-made.
        self._may_be_export = header is not None and header.cells in EXPORT_HEADERS
        names_units = header is not None and self._may_be_export and "unit" in header.cells
        self._has_group_names = with_meanings and not names_units and self._lone_rows_name_groups()

    def _lone_rows_name_groups(self) -> bool:
        """Whether the list is in groups from its first entry on, each below a line that has no meaning."""
        rows = self._rows
        lone = [index for index, (a, b) in enumerate(pairwise(rows)) if a.filled == 1 < b.filled]
        first_entry = next((index for index, row in enumerate(rows) if row.filled > 1), 0)
        if len(lone) < 2 or lone[0] > first_entry or _TITLE.match(rows[lone[0]].text):
            return False
        if all(self._gap_after(index - 1) for index in lone[1:]):
            return not (self._may_be_export and rows[lone[0]].text.islower())
        if self._gap_after(lone[0]) and not self._gap_after(lone[1]):
            return False
        named = [index for index in lone if self._stands_out(rows[index].text)]
        if self._may_be_export:
            return named == lone and all(b - a > _FEWEST_IN_A_GROUP for a, b in pairwise([*lone, len(rows)]))
        return len(named) > 1 and named[0] == lone[0]

    def judge(self, index: int, *, at_top: bool) -> Verdict:
        row = self._rows[index]
        word = row.cell(self._column)
        if at_top and row.filled == 1 and index + 1 == self._first_section and self._trusts_wording:
            return "title" if is_heading(row.text) or " " in row.text else "heading"
        if row.filled > 1 and is_comment(row):
            return "title" if self._gap_after(index) else "heading"
        if word.isalpha() and word.islower() and row.filled > self._with_meanings:
            return "entry"
        if index < self._title_lines:
            return "heading"
        if row.filled == 1:
            return self._judge_lone(index, "".join(row.cells), at_top)
        worded = is_heading(word) or is_heading(row.text) if at_top else _SECTION.match(word)
        if worded and self._trusts_wording:
            return "title" if self._gap_after(index) or _SECTION.match(word) else "heading"
        if at_top and self._gap_after(index) and self._stands_out(word):
            return "heading" if self._numbered or (" " in word and not self._phrases) else "doubtful"
        return "entry"

    def _judge_lone(self, index: int, text: str, at_top: bool) -> Verdict:
        is_worded = (self._trusts_wording or self._with_meanings) and is_heading(text)
        if is_worded or (text.endswith(":") and not self._colons):
            return "title"
        odd, set_apart = self._stands_out(text), at_top and self._gap_after(index)
        if self._with_meanings:
            if set_apart or (at_top and (" " in text or text[0] == "#")):
                return "heading" if text.isalpha() and text.islower() else "title"
            if at_top and (odd or (self._few_lone and not text.islower())):
                return "heading"
            return "heading" if self._names_group(index, text) else "entry"
        if self._has_capital_sections and text.isupper() and not self._may_be_export:
            return "heading"
        if at_top and " " in text and not self._phrases and (set_apart or (odd and text.count(" ") > 2)):
            return "heading" if text.islower() or not set_apart else "title"
        opens_section = self._has_sections and (at_top or self._gap_after(index - 1))
        if odd and (set_apart or self._numbered or opens_section):
            return "heading"
        # A capital alone is not enough: `Halloween` may come first.
        unlike_the_rest = odd and (not self._phrases if " " in text else self._rest_is_lower and text[1:])
        return "doubtful" if at_top and (unlike_the_rest or (set_apart and " " in text)) else "entry"

    def _names_group(self, index: int, text: str) -> bool:
        """Whether a line with no meaning is a heading. A capital is not enough: `Antarctica` has one."""
        if index + 1 == len(self._rows):
            return self._numbered and self._stands_out(text)
        opens_block = index == 0 or self._gap_after(index - 1)
        if self._has_group_names or self._numbered:
            return self._stands_out(text) or (opens_block and not LIST_MARK.match(text))
        return not self._may_be_export and opens_block and text[0].isupper() and index > 0

    def _gap_after(self, index: int) -> bool:
        rows = self._rows
        has_gap = 0 <= index < len(rows) - 1 and rows[index + 1].line > rows[index].line + 1
        return has_gap and not self._double_spaced

    def _stands_out(self, text: str) -> bool:
        if self._numbered:
            return not LIST_MARK.match(text)
        text = _SECTION_NUMBER.sub("", text) if self._with_meanings else text
        return (self._lower and text[:1].isupper()) or (text.isupper() and not self._capitals)
