"""The text of a leaderboard, and of one person's figures."""

import unicodedata
from collections.abc import Iterable, Sequence

import discord

from bot.engine.marks import percent
from bot.features.leaderboard.ranking import Ranked
from bot.language import Phrase, decimal, say, say_count
from bot.ui.cards.results import medal
from bot.ui.paging import Page
from bot.ui.text import bold, plain

WHAT_COUNTS = Phrase(
    "Practice, and games that you start alone or on your own file, do not count. "
    "In students' games, a word earns points once a day."
)

_PAGE_LINES = 10
_PODIUM = 3
_FEWEST_UNPLACED, _MOST_UNPLACED = 2, 5
_NO_PLACE = "▫️"
_LONGEST_NAME = 64  # 32 characters, if all are emoji
_LEFT_TO_RIGHT = "\u200e"


def board_page(
    lines: Sequence[Ranked], number: int, *, classes: bool, channel: str | None, when: str
) -> tuple[discord.Embed, Page]:
    rows = _rows(lines, classes=classes)
    page = Page(len(rows), _PAGE_LINES, number)
    # Translators: The title of a leaderboard.
    title = say("Classes") if classes else say("Students")
    if channel:
        # Translators: The title of a leaderboard.
        title = say("Students in {channel}", channel=plain(channel, 50))
    embed = discord.Embed(
        title=f"{title} · {plain(when, 60)}",
        description="\n".join(rows[page.shown]),
        colour=discord.Colour.gold(),
    )
    note = (
        say("Mean points for each student who was dealt a word")
        if classes
        else say("/stats shows your own rank")
    )
    return embed.set_footer(text=page.footer(note)), page


def own_stats(periods: Iterable[str], lines: Sequence[Ranked | None]) -> discord.Embed:
    embed = discord.Embed(title=say("Your stats"), colour=discord.Colour.gold())
    for when, line in zip(periods, lines, strict=True):
        embed.add_field(name=plain(when), value=_own_figures(line), inline=False)
    return embed.set_footer(text=str(WHAT_COUNTS))


def _rows(lines: Sequence[Ranked], *, classes: bool) -> list[str]:
    """The bottom of the table is listed from A to Z without figures, so that it does not show who is last."""
    bottom = _unplaced_from(lines)
    rows = [f"{_place(line, lines[-1])} {_name(line)} {_figures(line, classes)}" for line in lines[:bottom]]
    others = sorted(lines[bottom:], key=lambda line: line.name.casefold())
    if len(others) == 1:
        # Translators: The last line of a leaderboard, for one student or class that is not named.
        rows.append(say("and 1 more"))
    else:
        rows += [f"{_NO_PLACE} {plain(line.name, _LONGEST_NAME)}" for line in others]
        for at in range(bottom, len(rows)):
            if at == bottom or at % _PAGE_LINES == 0:
                rows[at] = say("Also playing, A to Z:") + f"\n{rows[at]}"
    return rows


def _own_figures(line: Ranked | None) -> str:
    if line is None:
        return say("Nothing yet.")
    unplaced = say("teachers are not ranked") if line.took_part else say("answer a word to be ranked")
    # Translators: A place on the leaderboard.
    rank = say("rank {place}", place=line.place) if line.place else unplaced
    points = say_count("{n} point", "{n} points", int(line.points))
    solved = say_count(
        "{solved} of {n} word solved", "{solved} of {n} words solved", line.played, solved=line.solved
    )
    accuracy = say("{percent}% accuracy", percent=percent(line.solved / max(line.played, 1)))
    return f"**{points}** · {rank}\n{solved} · {accuracy}"


def _unplaced_from(lines: Sequence[Ranked]) -> int:
    """Where the A to Z part begins: never within a tie, and never among the leaders."""
    if len(lines) <= _PODIUM:
        return len(lines)
    size = min(max(len(lines) - _PODIUM, _FEWEST_UNPLACED), _MOST_UNPLACED)
    return sum(line.place == 1 or line.points > lines[-size].points for line in lines)


def _place(line: Ranked, lowest: Ranked) -> str:
    placed = line.points and (line.place == 1 or line.place != lowest.place)
    return medal(line.place) if placed and line.place else _NO_PLACE


def _name(line: Ranked) -> str:
    # Figures that follow an Arabic or Hebrew name would be drawn before it.
    reverses = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in line.name)
    return bold(line.name, _LONGEST_NAME) + _LEFT_TO_RIGHT * reverses


def _figures(line: Ranked, classes: bool) -> str:
    if classes:
        return f"{decimal(line.points, 1)} · " + say_count("{n} student", "{n} students", line.students)
    return f"{decimal(line.points)} · " + say_count("{n} word", "{n} words", line.solved)
