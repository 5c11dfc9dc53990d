"""What a teacher is shown before saving a list. It stays small, however big the file."""

from collections.abc import Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.entries import Entry, word_identity
from bot.importers import LineWarning, Reading
from bot.lexicon import guess_language
from bot.services.lists import WordList

_MOST_COLUMNS = 23  # a menu holds 25, and two are for other choices

_SHOWN = 5
_LONGEST_CELL = 200


class _SomeWords(Struct, frozen=True):
    """A count of words, and the first few of them."""

    count: int
    first: tuple[str, ...]


class Difference(Struct, frozen=True):
    """How an upload differs from the saved list that it would replace."""

    added: _SomeWords
    removed: _SomeWords
    changed: _SomeWords


class Menus(Struct, frozen=True):
    """The options of the preview's menus, and which are selected."""

    columns: tuple[str, ...]
    word_column: int | None
    meaning_column: int | None
    encoding: str | None


class Preview(Struct, frozen=True):
    """A summary of an upload, as it would be saved."""

    name: str
    description: str
    size: int
    first_entries: tuple[Entry, ...]
    warning_count: int
    first_warnings: tuple[LineWarning, ...]
    language: str
    strict: bool
    hides_builtin: bool
    old_deck_id: str | None
    difference: Difference | None


def menus_of(reading: Reading) -> Menus:
    columns = tuple(label[:_LONGEST_CELL] for label in reading.columns[:_MOST_COLUMNS])
    return Menus(columns, reading.word_column, reading.meaning_column, reading.encoding)


def make_preview(
    name: str, reading: Reading, existing: WordList | None, language: str | None, strict: bool | None
) -> Preview:
    """Blocks. A list of the server's own keeps its name's spelling, and any option that is not given."""
    own = existing.deck if existing and not existing.builtin else None
    entries = reading.entries
    return Preview(
        name=existing.name if existing else name,
        description=reading.description,
        size=len(entries),
        first_entries=tuple(map(_cut_short, entries[:_SHOWN])),
        warning_count=len(reading.warnings),
        first_warnings=reading.warnings[:_SHOWN],
        language=language or (own.language if own else guess_language([each.word for each in entries])),
        strict=bool(own and own.strict) if strict is None else strict,
        hides_builtin=bool(existing and existing.builtin),
        old_deck_id=own.id if own else None,
        difference=_difference(own.entries, entries) if own else None,
    )


def _cut_short(entry: Entry) -> Entry:
    meaning, sentence = (text and text[:_LONGEST_CELL] for text in (entry.meaning, entry.sentence))
    return replace(entry, meaning=meaning, sentence=sentence)


def _difference(before: Sequence[Entry], after: Sequence[Entry]) -> Difference:
    left = {word_identity(entry.word): entry for entry in before}
    added, changed = [], []
    for entry in after:
        old = left.pop(word_identity(entry.word), None)
        if old is None:
            added.append(entry)
        elif old != entry:
            changed.append(entry)
    added_, removed, changed_ = (
        _SomeWords(len(each), tuple(entry.word for entry in islice(each, _SHOWN)))
        for each in (added, left.values(), changed)
    )
    return Difference(added_, removed, changed_)
