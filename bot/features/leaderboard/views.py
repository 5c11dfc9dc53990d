"""The text of a leaderboard, and of one person's figures."""

import unicodedata
from collections.abc import Iterable, Sequence

import discord

from bot.engine.marks import percent
from bot.engine.phrases import count
from bot.features.leaderboard.ranking import Ranked
from bot.ui.cards.results import medal
from bot.ui.paging import Page
from bot.ui.text import bold, plain

WHAT_COUNTS = (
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
    place = f" in {plain(channel, 50)}" if channel else ""
    embed = discord.Embed(
        title=f"{'Classes' if classes else 'Students'}{place} · {plain(when, 60)}",
        description="\n".join(rows[page.shown]),
        colour=discord.Colour.gold(),
    )
    note = "Mean points for each student who was dealt a word" if classes else "/stats shows your own rank"
    return embed.set_footer(text=page.footer(note)), page


def own_stats(periods: Iterable[str], lines: Sequence[Ranked | None]) -> discord.Embed:
    embed = discord.Embed(title="Your stats", colour=discord.Colour.gold())
    for when, line in zip(periods, lines, strict=True):
        embed.add_field(name=plain(when), value=_own_figures(line), inline=False)
    return embed.set_footer(text=WHAT_COUNTS)


def _rows(lines: Sequence[Ranked], *, classes: bool) -> list[str]:
    """The bottom of the table is listed from A to Z without figures, so that it does not show who is last."""
    bottom = _unplaced_from(lines)
    rows = [f"{_place(line, lines[-1])} {_name(line)} {_figures(line, classes)}" for line in lines[:bottom]]
    others = sorted(lines[bottom:], key=lambda line: line.name.casefold())
    if len(others) == 1:
        rows.append("and 1 more")
    else:
        rows += [f"{_NO_PLACE} {plain(line.name, _LONGEST_NAME)}" for line in others]
        for at in range(bottom, len(rows)):
            if at == bottom or at % _PAGE_LINES == 0:
                rows[at] = f"Also playing, A to Z:\n{rows[at]}"
    return rows


def _own_figures(line: Ranked | None) -> str:
    if line is None:
        return "Nothing yet."
    unplaced = "teachers are not ranked" if line.took_part else "answer a word to be ranked"
    rank = f"rank {line.place}" if line.place else unplaced
    accuracy = line.solved / max(line.played, 1)
    return (
        f"**{count(int(line.points), 'point')}** · {rank}\n"
        f"{line.solved:,} of {count(line.played, 'word')} solved · {percent(accuracy)}% accuracy"
    )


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
        return f"{line.points:,.1f} · {count(line.students, 'student')}"
    return f"{line.points:,.0f} · {count(line.solved, 'word')}"
