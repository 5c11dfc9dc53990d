"""How word lists look in a message."""

from collections.abc import Sequence

import discord

from bot.engine.entries import Entry
from bot.engine.phrases import count
from bot.features.lists.languages import describe_language
from bot.ui.text import bold, fit, length, plain

OWN_COPY = (
    "This server now has its own copy of the built-in list. `/wordlist delete` brings the original back."
)

# Tried in turn, until all the entries fit.
_CELL_LIMITS = (300, 120, 60, 30, 15)


def list_embed(title: str, description: str) -> discord.Embed:
    return discord.Embed(title=title, description=description, colour=discord.Colour.blurple())


def titled(name: str, size: int) -> str:
    return f"{plain(name)} · {count(size, 'word')}"


def options_line(language: str, strict: bool) -> str:
    return f"{plain(describe_language(language))} · accents {'required' if strict else 'optional'}"


def entry_lines(entries: Sequence[Entry], room: int) -> str:
    for limit in _CELL_LIMITS:
        lines = [_entry_line(entry, limit) for entry in entries]
        if length("\n".join(lines)) < room - 2:
            break
    return fit(lines, room)


def _entry_line(entry: Entry, limit: int) -> str:
    line = bold(entry.word, limit)
    if entry.scramble:
        line = f"{plain(entry.scramble, limit)} → {line}"
    if entry.meaning:
        line += f": {plain(entry.meaning, limit)}"
    if entry.sentence:
        line += f"\n*{plain(entry.sentence, limit)}*"
    return line
