"""Finds the mark between word and meaning by scoring each candidate on every line of a sample."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from bot.importers.cells import PART_OF_SPEECH, without_list_mark, without_notes
from bot.importers.model import Source
from bot.importers.text.delimited import Separator

WEAK_BELOW = 0.8  # a separator of less strength is more often punctuation
CLEAR_COVERAGE = 0.7  # from this fraction of lines, a mark is the separator even where none was expected
# How much a mark still counts when another stands before it on the line.
_AFTER_A_COMMA = 0.9
_AFTER_A_SEPARATOR = 0.5

TAB = Separator("tabs", "\t", 1.4)
COMMA = Separator(Source.COMMAS, "[,，،]")
SEMICOLON = Separator(Source.SEMICOLONS, "[;；؛]")
PIPE = Separator("vertical bars", r"\|(?<!\\\|)", 1.1)
COLON = Separator(Source.COLONS, r"(?:(?<!\d)[:：]|[:：](?!\d))(?!//)", loose=True)
EQUALS = Separator(Source.EQUALS, "[=＝](?!>)", 1.05, loose=True)
DASH = Separator(Source.DASHES, r"(?<=[ \t])[-–—−‐―](?=[ \t])", 0.95, loose=True)
_TIGHT_DASH = Separator(Source.DASHES, r"[—―]|(?<!\d)–|(?<=\w)-(?= )|(?<=\w )-(?=\w)", 0.7, loose=True)
_ARROW = Separator("arrows", "<?[-=]{1,2}>|[→⇒↔➔]|(?<= )>(?= )", 1.25, loose=True)
_REPEATED = [
    Separator(f"“{mark * 2}”", f"{re.escape(mark)}{{2,200}}", 1.15, loose=True)
    for mark in "-:=#~/_*+@%$&^>\\"
]
# These three also stand twice around an empty cell.
_DOUBLED = [Separator(f"“{mark * 2}”", f"{re.escape(mark)}{{2,200}}", 0.9) for mark in ";|"]
_WEAK = [
    Separator("dots", r"\.{3,200}|…{1,200}", 0.75, loose=True),
    Separator("slashes", "(?<= )/(?= )", 0.7, loose=True),
    Separator("tildes", r"(?<=[\w ])~(?= ?\w)", 0.7, loose=True),
    Separator(Source.WIDE_SPACES, "(?<=\\S)(?: {2,200}|\u3000+)(?=\\w)", 0.6),
    Separator(Source.COMMAS, "、", 0.6),
]
_CANDIDATES = [TAB, COMMA, SEMICOLON, PIPE, COLON, EQUALS, DASH, _ARROW, _TIGHT_DASH]
_CANDIDATES += [*_REPEATED, *_DOUBLED, *_WEAK]
_PATTERNS = {separator: re.compile(separator.pattern) for separator in _CANDIDATES}
# Followed by a space, these are as likely to be punctuation.
_STRENGTH_IN_PROSE = {COMMA: 0.8, SEMICOLON: 0.85, COLON: 0.92}

_PADDING = re.compile(r"[ \t]*\t[ \t]*([:=|,;–—-])(?= )|(?<=[:=|,;–—])[ ]*\t[ \t]*")
_ASIDES = re.compile(
    rf'"[^"]*"|“[^”]*”|"[^"]*$|{PART_OF_SPEECH}|\([^()]*\)|&#?\w+;|</?\w[^<>]*>|\*\*[^*]+\*\*|__[^_]+__'
    r"|https?://[\w./-]+"
)
_EDGES = " \t,;|"


class Vote(Struct, frozen=True):
    """The likeliest separator, the fraction of lines that it cuts, and its mean strength in them."""

    separator: Separator
    coverage: float
    strength: float

    @property
    def may_be_punctuation(self) -> bool:
        return self.strength < DASH.strength - 0.01


def _marks_in(line: str) -> list[tuple[int, float, Separator]]:
    """Where each separator first stands with text on both sides, and its strength there."""
    line = without_notes(without_list_mark(line[:300]).strip(_EDGES))
    line = _ASIDES.sub(lambda aside: "x" * len(aside[0]), line)
    if len(re.findall(r"\t+", line)) == 1:
        line = _PADDING.sub(lambda padding: f" {padding[1] or ''}", line)
    marks = []
    for separator, pattern in _PATTERNS.items():
        found = pattern.search(line, 1)
        if found and found.end() < len(line):
            in_prose = line[found.end()] == " " or not found[0].isascii()
            strength = _STRENGTH_IN_PROSE.get(separator) if in_prose else None
            marks.append((found.start(), strength or separator.strength, separator))
    return marks


def best_separator(lines: Sequence[str]) -> Vote | None:
    """Find the mark that most likely separates the cells of these lines."""
    votes: defaultdict[Separator, float] = defaultdict(float)
    seen: Counter[Separator] = Counter()
    for line in lines:
        marks = _marks_in(line)
        for position, strength, separator in marks:
            # A word seldom holds a mark, save a comma as in `go, went, gone`.
            earlier = [power for place, power, _ in marks if place < position and separator is not TAB]
            weight = 1.0
            if earlier:
                weight = _AFTER_A_COMMA if max(earlier) <= _STRENGTH_IN_PROSE[COMMA] else _AFTER_A_SEPARATOR
            votes[separator] += strength * weight
            seen[separator] += 1
    if not votes:
        return None
    best = max(votes, key=votes.__getitem__)
    return Vote(best, seen[best] / len(lines), votes[best] / seen[best])


def cut_once(line: str, separator: Separator) -> tuple[str, str] | None:
    """The text on each side of the first separator, if there is text on both."""
    found = re.compile(separator.pattern).search(line, 1)
    if found is None:
        return None
    left, right = line[: found.start()].strip(), line[found.end() :].strip()
    return (left, right) if left and right else None


def named_separator(name: str) -> Separator | None:
    """The separator that a `sep=;` or `#separator:Comma` line declares."""
    names = {"tab": TAB, "comma": COMMA, "semicolon": SEMICOLON, "pipe": PIPE, "colon": COLON}
    names |= {"\t": TAB, ",": COMMA, ";": SEMICOLON, "|": PIPE, ":": COLON, "space": Separator("spaces", " ")}
    return names.get(name.lower())
