"""How word lists look in a message."""

from collections.abc import Sequence

import discord
from msgspec.structs import replace

from bot.engine.lists.deck import DeckOptions, cell_of
from bot.engine.lists.entries import Entry
from bot.engine.lists.units import Units
from bot.features.lists.languages import language_name
from bot.lexicon import LANGUAGES
from bot.ui.text import bold, fit, length, plain
from bot.wording.english import count

OWN_COPY = (
    "This server now has its own copy of the built-in list. `/wordlist delete` brings the original back."
)

# Tried in turn, until all the entries fit.
_CELL_LIMITS = (300, 120, 60, 30, 15)
_LONGEST_TITLE = 110
_UNITS_SHOWN = 40
_ROOM_FOR_UNITS = 800


def list_embed(title: str, description: str) -> discord.Embed:
    return discord.Embed(title=title, description=description, colour=discord.Colour.blurple())


def name_and_size(name: str, size: int) -> str:
    return f"{plain(name, _LONGEST_TITLE)} · {count(size, 'word')}"


def options_line(options: DeckOptions) -> str:
    """Say in one line how a list is played: its language, its accents and its cells."""
    accents = "required" if options.strict else "optional"
    cells = " · cells played as written" if options.as_written else ""
    note = "" if options.language in LANGUAGES else " (no dictionary; it still plays)"
    return f"{plain(language_name(options.language))}{note} · accents {accents}{cells}"


def units_line(units: Units) -> str:
    """Name a list's units with their sizes. Empty for a list that is too short to have any."""
    if units.are_made:
        made = f"No units of its own: `units` takes its words in twenties, 1 to {len(units.all):,}."
        return made if len(units.all) > 1 else ""
    named = zip(units.listing(_UNITS_SHOWN), units.all, strict=False)
    parts = [f"{plain(name)} ({len(unit.positions):,})" for name, unit in named]
    shown = fit(parts, _ROOM_FOR_UNITS).split("\n")
    if len(units.all) > _UNITS_SHOWN and shown[-1] != "…":
        shown.append("…")
    in_none = f"\nIn no unit: {count(units.words_in_none, 'word')}" if units.words_in_none else ""
    return f"**{count(len(units.all), 'unit')}:** {' · '.join(shown)}{in_none}"


def entry_lines(entries: Sequence[Entry], room: int, options: DeckOptions | None = None) -> str:
    """Show entries in `room` characters, cutting their cells to fit. With `options`, also say how each plays."""
    for limit in _CELL_LIMITS:
        lines = [_entry_line(entry, options, limit) for entry in entries]
        if length("\n".join(lines)) < room - 2:
            break
    return fit(lines, room)


def _entry_line(entry: Entry, options: DeckOptions | None, limit: int) -> str:
    line = bold(entry.word, limit)
    if entry.reading:
        line += f" ({plain(entry.reading, limit)})"
    if entry.scramble:
        line = f"{plain(entry.scramble, limit)} → {line}"
    if entry.meaning:
        line += f": {plain(entry.meaning, limit)}"
    if entry.sentence:
        line += f"\n*{plain(entry.sentence, limit)}*"
    if options and (details := _details(entry, options, limit)):
        line += f"\n-# {details}"
    return line


def _details(entry: Entry, options: DeckOptions, limit: int) -> str:
    """How the cell plays, where that is not plain to see, and its units."""
    cell = cell_of(replace(entry, also=()), options.language, options.strict, options.as_written)
    word, *alternatives = cell.answers
    details = {
        "scrambles ": word if word != entry.word else "",
        "shown with ": ", ".join(filter(None, (cell.article, cell.note))),
        "also right: ": ", ".join(each for each in alternatives if each != entry.word),
        "kept answers: ": ", ".join(entry.also),
        "in ": ", ".join(entry.units),
    }
    return " · ".join(label + plain(text, limit) for label, text in details.items() if text)


def students_line(is_closed: bool, just_set: str | None) -> str:
    """Say what students may do with a list, after a teacher has perhaps set it `open` or `closed`."""
    if not is_closed:
        return "It is open to students: they can practise it, and start games on it."
    if just_set == "open":
        return "🔒 It stays closed to students until the match on it has ended."
    return "🔒 It is closed to students: they meet it in what you start, and practise only the words they missed."
