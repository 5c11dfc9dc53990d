"""Lines that hold many entries each: `bta:bat gstoh:ghost`, or Quizlet's `cat,gato;dog,perro`."""

import re
from collections.abc import Sequence

from bot.engine.matching import same_letters
from bot.importers.cells import tidy
from bot.importers.delimited import Separator
from bot.importers.limits import MAX_ROWS, refuse_count
from bot.importers.model import Row, Table, share
from bot.importers.separators import COLON, COMMA, DASH, EQUALS, PIPE, SEMICOLON, TAB, cut_once

_INNER = (COLON, EQUALS, DASH, TAB, COMMA, PIPE, SEMICOLON)
_SPACES = Separator("spaces", r"(?<![:=\s])\s+(?![:=\s])")
_PAIR_MARKS = [re.compile(separator.pattern) for separator in _INNER] + [re.compile("[-–—>]+")]
_EVIDENCE_LENGTH = 2000
_LONGEST_PHRASE = 12


def split_run_on(lines: Sequence[tuple[int, str]], sample: Sequence[str]) -> Table | None:
    evidence = [line[:_EVIDENCE_LENGTH] for line in sample[:20]]
    for mark in _PAIR_MARKS:
        pairs = [pair for line in evidence if len(mark.findall(line)) > 1 for pair in _pairs(line, mark)]
        if len(pairs) > 1 and share([a != b and same_letters(a, b) for a, b in pairs]) > 0.6:
            refuse_count(sum(1 for _, line in lines for _ in mark.finditer(line)), MAX_ROWS, "pairs")
            rows = [
                Row(number, cells)
                for number, line in lines
                for cells in _pairs(line, mark) or [(tidy(line),)]
            ]
            return Table(rows, "several pairs on a line")
    for outer in (SEMICOLON, PIPE, COMMA, TAB, _SPACES):
        for inner in _INNER:
            if inner is not outer and _holds_records(evidence, outer, inner):
                return Table(_records(lines, outer, inner), f"several entries on a line, with {inner.name}")
    return None


def _pairs(line: str, mark: re.Pattern[str]) -> list[tuple[str, ...]]:
    """Between two marks stand one answer and the next scramble: the count of letters tells where they part."""
    first, *stretches = mark.split(line)
    left = tidy(first)
    pairs: list[tuple[str, ...]] = []
    for index, stretch in enumerate(stretches, 1):
        if index == len(stretches):
            answer, following = stretch, ""
        elif len(parts := re.split(r"[,;|\t]", stretch.strip(), maxsplit=1)) == 2:
            answer, following = parts
        else:
            words = stretch.split()
            cut = _answer_length(left, words)
            answer, following = " ".join(words[:cut]), " ".join(words[cut:])
        pairs.append((left, tidy(answer).strip(",;| ")))
        left = tidy(following)
    return [pair for pair in pairs if any(pair)]


def _answer_length(scramble: str, words: list[str]) -> int:
    if len(words) < 3:
        return 1
    wanted = sum(map(str.isalpha, scramble))
    cuts = range(1, min(len(words), _LONGEST_PHRASE))
    return min(cuts, key=lambda cut: abs(sum(map(str.isalpha, "".join(words[:cut]))) - wanted))


def _holds_records(lines: list[str], outer: Separator, inner: Separator) -> bool:
    if outer is _SPACES and inner not in (COLON, EQUALS):
        return False
    pieces = [piece for line in lines for piece in re.split(outer.pattern, line) if piece.strip()]
    if len(pieces) < 2 * len(lines) or '"' in "".join(lines):
        return False
    marks = [len(re.findall(inner.pattern, piece.strip())) for piece in pieces]
    if len(lines) == 1:
        return share(marks) > 0.8 and share([count == 1 for count in marks]) >= 0.5
    # On several lines, `go,went;gehen,ging` is more likely one entry than two.
    return share([count == 1 for count in marks]) > 0.9 and (inner.loose or len(pieces) > 4 * len(lines))


def _records(lines: Sequence[tuple[int, str]], outer: Separator, inner: Separator) -> list[Row]:
    rows: list[Row] = []
    for number, line in lines:
        for piece in re.split(outer.pattern, line, maxsplit=MAX_ROWS):
            if piece.strip():
                rows.append(Row(number, tuple(map(tidy, cut_once(piece, inner) or (piece,)))))
        refuse_count(len(rows), MAX_ROWS, "rows")
    return rows
