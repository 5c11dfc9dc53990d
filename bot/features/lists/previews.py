"""What a teacher is shown before saving a list. It stays small, however big the file."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.cells import Cell, read_cell
from bot.engine.lists.deck import DeckOptions
from bot.engine.lists.entries import Entry, word_identity
from bot.engine.spelling.letters import can_scramble
from bot.features.lists.offered_meanings import MeaningOffer, offer_for, with_offered_meanings
from bot.importers import LeftOutLine, LineWarning, Part, Reading, Role
from bot.lexicon import guess_language
from bot.services.words.decks import StoredDeck
from bot.services.words.lists import WordList

_MENU_SIZE = 25
_MOST_COLUMNS = _MENU_SIZE - 3  # three are for other choices

_SHOWN = 5
_UNITS_SHOWN = 12
_CELLS_SHOWN = 3
_CELLS_SEARCHED = 2000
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

    columns: tuple[str, ...] = ()
    word_column: int | None = None
    meaning_column: int | None = None
    encoding: str | None = None
    parts: tuple[Part, ...] = ()
    parts_read_beyond_menu: frozenset[int] = frozenset()
    left_out: tuple[LeftOutLine, ...] = ()
    left_out_count: int = 0


class UnitSummary(Struct, frozen=True):
    """A list's units: how many, the first few with their sizes, and how many words are in none."""

    count: int
    first: tuple[tuple[str, int], ...]
    words_in_none: int


class Preview(Struct, frozen=True):
    """A summary of an upload, as it would be saved."""

    name: str
    description: str
    size: int
    first_entries: tuple[Entry, ...]
    first_cells: tuple[Cell, ...]
    units: UnitSummary
    warning_count: int
    first_warnings: tuple[LineWarning, ...]
    language: str
    is_language_chosen: bool
    strict: bool
    as_written: bool
    hides_builtin: bool
    old_deck_id: str | None
    difference: Difference | None
    offer: MeaningOffer | None
    adds_meanings: bool

    @property
    def options(self) -> DeckOptions:
        return DeckOptions(self.language, self.strict, self.as_written)


def menus_of(reading: Reading) -> Menus:
    """Take from a reading what its preview's menus need, cut to what a menu holds."""
    columns = tuple(column.label for column in reading.columns[:_MOST_COLUMNS])
    parts = tuple(replace(part, name=part.name[:_LONGEST_CELL]) for part in reading.parts[:_MENU_SIZE])
    beyond = frozenset(
        index for index, part in enumerate(reading.parts) if part.is_read and index >= _MENU_SIZE
    )
    left_out = tuple({line.place: line for line in reading.left_out}.values())
    return Menus(
        columns=columns,
        word_column=reading.column_of(Role.WORD),
        meaning_column=reading.column_of(Role.MEANING),
        encoding=reading.encoding,
        parts=parts,
        parts_read_beyond_menu=beyond,
        left_out=left_out[: _MENU_SIZE - 1],  # one option is for all of them
        left_out_count=len(left_out),
    )


def make_preview(
    name: str,
    reading: Reading,
    existing: WordList | None,
    given_language: str | None,
    strict: bool | None,
    wants_meanings: bool,
) -> Preview:
    """Summarise a reading as it would be saved. Blocks.

    A list of the server's own keeps its name's spelling, and any option that is not given.
    """
    own = existing.deck if existing and not existing.builtin else None
    entries: Sequence[Entry] = reading.entries
    chosen = given_language or (_chosen_language(existing) if existing and own else None)
    language = chosen or guess_language([each.word for each in entries])
    offer = offer_for(entries, language, language_was_given=bool(chosen))
    adds_meanings = wants_meanings and bool(offer and offer.found)
    if adds_meanings:
        entries = with_offered_meanings(entries)
    return Preview(
        name=existing.name if existing else name,
        description=reading.description,
        size=len(entries),
        first_entries=tuple(map(_cut_short, entries[:_SHOWN])),
        first_cells=() if own and own.as_written else _cells_to_show(entries, language),
        units=_units(entries),
        warning_count=len(reading.warnings),
        first_warnings=reading.warnings[:_SHOWN],
        language=language,
        is_language_chosen=bool(chosen),
        strict=bool(own and own.strict) if strict is None else strict,
        as_written=bool(own and own.as_written),
        hides_builtin=bool(existing and existing.builtin),
        old_deck_id=own.id if own else None,
        difference=_difference(own, entries) if own else None,
        offer=offer,
        adds_meanings=adds_meanings,
    )


def _chosen_language(saved: WordList) -> str | None:
    """Give a saved list's language if a teacher chose it.

    Where nobody recorded that, it was chosen if its words suggest another. English and "und" are what a guess
    falls back on, and may be left over from earlier words, so they are never taken for a choice.
    """
    deck, is_chosen = saved.deck, saved.is_language_chosen
    if is_chosen is None:
        is_chosen = deck.language not in ("en", "und", guess_language([each.word for each in deck.entries]))
    return deck.language if is_chosen else None


def _cells_to_show(entries: Sequence[Entry], language: str) -> tuple[Cell, ...]:
    """One of each kind that is not scrambled whole: with an article, alternatives, a note or a reading."""
    by_kind: dict[tuple[bool, ...], Cell] = {}
    for entry in entries[:_CELLS_SEARCHED]:
        cell = read_cell(entry.word, language)
        if entry.reading and not can_scramble(cell.answers[0]):
            by_kind.setdefault((), Cell(entry.word, (entry.reading[:_LONGEST_CELL],)))
        elif cell.answers != (entry.word,):
            by_kind.setdefault((bool(cell.article), len(cell.answers) > 1, bool(cell.note)), cell)
    return tuple(islice(by_kind.values(), _CELLS_SHOWN))


def _units(entries: Sequence[Entry]) -> UnitSummary:
    sizes = Counter(unit for entry in entries for unit in entry.units)
    first = tuple(islice(sizes.items(), _UNITS_SHOWN))
    return UnitSummary(len(sizes), first, sum(not entry.units for entry in entries))


def _cut_short(entry: Entry) -> Entry:
    meaning, sentence = (text and text[:_LONGEST_CELL] for text in (entry.meaning, entry.sentence))
    return replace(entry, meaning=meaning, sentence=sentence, units=entry.units[:_UNITS_SHOWN])


def _difference(before: StoredDeck, after: Sequence[Entry]) -> Difference:
    left = {word_identity(entry.word): entry for entry in before.entries}
    added: list[Entry] = []
    unknown, changed = [], []
    for entry in after:
        old = left.pop(word_identity(entry.word), None)
        if old is None:
            unknown.append(entry)
        elif old != entry:
            changed.append(entry)
    for entry in unknown:
        is_reworded = left and any(
            left.pop(word_identity(old.word), None) for old in before.rewordings_of(entry.word)
        )
        (changed if is_reworded else added).append(entry)
    added_, removed, changed_ = (
        _SomeWords(len(each), tuple(entry.word for entry in islice(each, _SHOWN)))
        for each in (added, left.values(), changed)
    )
    return Difference(added_, removed, changed_)
