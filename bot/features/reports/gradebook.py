"""A mark sheet: a row for each student, and a column for each piece of work."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from bot.engine.lists.entries import word_identity
from bot.engine.marks import Mark
from bot.features.reports.figures import Figures, id_text, short_date
from bot.features.reports.history import POOLED, History, Work, work_of
from bot.storage.tables.homework import CANCELLED

_TOTALS = ("Solved", "Solved unaided", "Dealt", "To do", "Discord id")


def rows(history: History, figures: Figures, zone: ZoneInfo) -> Iterator[Sequence[str | int]]:
    """Cells hold plain numbers, which add up, and which no spreadsheet takes for a date as it does 3/10."""
    solved: Counter[tuple[int, Work]] = Counter()
    marks: dict[int, Counter[str]] = defaultdict(Counter)
    words: dict[Work, set[object]] = defaultdict(set)
    for row in figures.whole_work:
        if row.mark:
            work = figures.work_of[row.game_id]
            solved[row.user_id, work] += row.solved
            marks[row.user_id][row.mark] += 1
            words[work].add(row.round if work[0] == "match" else (row.game_id, row.round))
    sizes = {work: len(each) for work, each in words.items()}
    sizes |= {
        ("homework", each.id): each.words
        for each in history.homework
        if ("homework", each.id) in sizes or each.id in figures.open_homework
    }
    titles, set_for = _titles(history, zone), _classes_given(history)
    columns = sorted(sizes, key=titles.__getitem__)
    headings = (titles[work][1] + f" (of {sizes[work]})" * (work[0] != "practice") for work in columns)
    yield "Student", *_numbered(list(headings)), *_TOTALS
    classes_of: dict[int, set[int]] = defaultdict(set)
    for channel_id, user_id in history.classes:
        classes_of[user_id].add(channel_id)
    for user_id in sorted({*classes_of, *marks, *figures.expected}, key=figures.by_name):
        own, classes = marks[user_id], classes_of[user_id]
        yield (
            figures.name(user_id),
            # Another class's work is left blank, which a spreadsheet's average passes over.
            *(solved.get((user_id, work), 0 if classes & set_for[work] else "") for work in columns),
            *(own[Mark.UNAIDED] + own[Mark.HELPED], own[Mark.UNAIDED], own.total()),
            *(figures.to_do[user_id], id_text(user_id)),
        )


def _classes_given(history: History) -> dict[Work, set[int]]:
    channels: dict[Work, set[int]] = defaultdict(set)
    for game in history.games:
        channels[work_of(game)].add(game.channel_id)
    for each in history.homework:
        channels["homework", each.id].add(each.channel_id)
    for match_id, channel_id in history.match_classes:
        channels["match", match_id].add(channel_id)
    return channels


def _titles(history: History, zone: ZoneInfo) -> dict[Work, tuple[float, str]]:
    """Each piece of work's time and title."""

    def day(at: float) -> str:
        return short_date(datetime.fromtimestamp(at, zone))

    titles = {}
    for each in history.homework:
        when = f"due {day(each.due)}" + ", cancelled" * (each.status == CANCELLED)
        titles["homework", each.id] = (
            each.created_at,
            f"Homework {_joined(each.list_name, each.part)}, {when}",
        )
    for game in history.games:
        title = POOLED.get(game.source) or f"{_name(game, history)}, {day(game.started_at)}"
        titles.setdefault(work_of(game), (game.started_at, title))
    return titles


def _name(game: Any, history: History) -> str:
    if game.match_name:
        return f"Match {_joined(game.match_name, game.match_part)}"
    # A student can play a file of easy words under the name of the teacher's list.
    kind = "Student's game" if game.id in history.by_students else game.source.capitalize()
    units = game.units and (f"Unit {game.units}" if game.units[0].isdigit() else game.units)
    return f"{kind} {_joined(game.list_name, units, 'reversed' * game.is_reversed)}"


def _joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def _numbered(headings: list[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for heading in headings:
        seen[key := word_identity(heading)] += 1
        yield heading if seen[key] == 1 else f"{heading} #{seen[key]}"
