"""Shows how a word list was read."""

import json
import sys
from typing import TextIO

import msgspec

from bot.engine.cells import read_cell
from bot.engine.lists.entries import Entry
from bot.importers import Question, Reading, Role
from bot.lexicon import guess_language
from bot.wording.english import count


def report(reading: Reading, *, as_json: bool) -> None:
    """Print a reading: its entries to stdout, and its warnings, questions and summary to stderr."""
    if as_json:
        language = guess_language([entry.word for entry in reading.entries])
        entries = [_fields(entry, language) for entry in reading.entries]
        questions = list(map(_question_fields, reading.questions))
        document = msgspec.to_builtins(reading) | {
            "entries": entries,
            "questions": questions,
            "language": language,
        }
        # Escaped to ASCII, so that it is valid JSON in any console's encoding.
        print(json.dumps(document))
    else:
        _write("\n".join(map(_line, reading.entries)), sys.stdout)
    for warning in reading.warnings:
        _write(f"Line {warning.line}: {warning.message}", sys.stderr)
    for question in reading.questions:
        _write(question.taken, sys.stderr)
    if as_json:
        return
    has_roles = reading.column_of(Role.WORD) is not None
    unused = [
        f"the column “{c.label}”" for c in reading.columns if has_roles and c.role is Role.UNUSED and c.sample
    ]
    if unused or reading.unread:
        _write(f"Not used: {', '.join([*unused, *reading.unread])}.", sys.stderr)
    _write(f"{count(len(reading.entries), 'entry', 'entries')}. {reading.description}", sys.stderr)


def _question_fields(question: Question) -> dict[str, object]:
    choices = [{"label": each.label, "sample": each.sample} for each in question.answers]
    return {"about": question.doubt, "message": question.message, "choices": choices}


def _fields(entry: Entry, language: str) -> dict[str, object]:
    answers = read_cell(entry.word, language).answers
    return msgspec.structs.asdict(entry) | {"answers": answers, "unit": next(iter(entry.units), None)}


def _line(entry: Entry) -> str:
    text = entry.word
    if entry.reading:
        text += f" [{entry.reading}]"
    if entry.scramble:
        text += f" (from {entry.scramble})"
    if entry.meaning:
        text += f": {entry.meaning}"
    if entry.sentence:
        text += f" | {entry.sentence}"
    if entry.units:
        text += f" | unit: {'; '.join(entry.units)}"
    return text.replace("\n", " / ")


def _write(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)
