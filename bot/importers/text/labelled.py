"""Entries that run over labelled lines: `Word: …`, `Definition: …`, `Example: …`."""

import re
from bisect import bisect_left
from collections import Counter

from msgspec.structs import replace

from bot.importers.cells import LIST_MARK, tidy
from bot.importers.model import Cause, LineWarning, Table, quoted, spread
from bot.importers.table.header_names import name_of
from bot.importers.table.headings import is_heading

_LABEL = re.compile(
    rf"(?:{LIST_MARK.pattern})?[ \t]{{0,20}}\**"
    rf"(?:(e\.g\.|[Ee]x\.|z\. ?B\.):? |([^\W\d][\w ]{{0,20}})\**: ?)(?=\S)"
)
_FOR_EXAMPLE = frozenset({"e.g.", "eg", "ex", "ex.", "z.b.", "z. b."})
_LINES_FOR_A_LABEL = 25  # a label opens at least one line in this many; a rarer one is a word


def without_labels(text: str, warnings: list[LineWarning]) -> tuple[str, dict[int, str]]:
    """The text with each meaning moved up beside its word, and the example sentences by line."""
    lines = text.split("\n")
    sample = [line for line in spread(lines) if line]
    counts = Counter((found[1] or found[2]).lower() for line in sample if (found := _LABEL.match(line)))
    roles = {
        label: "sentence" if label in _FOR_EXAMPLE else name_of(label, exactly=True)
        for label, count in counts.items()
        if label == "e.g." or count >= max(2, len(sample) / _LINES_FOR_A_LABEL)
        if not is_heading(f"{label}: X")
    }
    if "q" in roles and "a" in roles:
        roles |= {"q": "question", "a": "answer"}
    if not any(roles.values()):
        return text, {}
    sentences: dict[int, str] = {}
    ignored: dict[str, int] = {}
    word_index = None
    for index, line in enumerate(lines):
        found = _LABEL.match(line)
        label = (found[1] or found[2]).lower() if found else ""
        role, value = roles.get(label), line[found.end() :] if found else line
        if role in ("word", "question"):
            lines[index] = value
        elif role and word_index is not None:
            lines[index] = ""
            if role == "sentence":
                sentences[index + 1] = tidy(value)
            elif role in ("meaning", "answer") and "\t" not in lines[word_index]:
                lines[word_index] += f"\t{value}"
            else:
                ignored.setdefault(label, index + 1)
        if lines[index].strip():
            word_index = index
    for label, number in ignored.items():
        warnings.append(
            LineWarning(number, f"I left out this and later lines that start {quoted(label)}.", Cause.HEADING)
        )
    return "\n".join(lines), sentences


def with_sentences(table: Table, sentences: dict[int, str]) -> Table:
    """Gives each row the first sentence below it."""
    if not sentences:
        return table
    rows, starts = list(table.rows), [row.line for row in table.rows]
    for line, sentence in reversed(sentences.items()):
        if above := bisect_left(starts, line):
            rows[above - 1] = replace(rows[above - 1], sentence=sentence)
    return replace(table, rows=rows)
