"""A mark sheet: a row for each student, and a column for each piece of work."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.engine.entries import word_identity
from bot.engine.marks import Mark
from bot.features.reports.figures import Figures, id_text, short_date
from bot.features.reports.history import History

# Each day's word, and each go at practice, is a game. A column for each would bury the rest.
_POOLED = {"daily": "Word of the day", "practice": "Practice"}
_TOTALS = ("Solved", "Solved unaided", "Dealt", "To do", "Discord id")

_Work = tuple[str, int]  # a game's source, and the id of the game, match or homework


def rows(history: History, figures: Figures, zone: ZoneInfo) -> Iterator[Sequence[str | int]]:
    """Cells hold plain numbers, which add up, and which no spreadsheet takes for a date as it does 3/10."""
    work_of, titles = _pieces_of_work(history, zone)
    solved: Counter[tuple[int, _Work]] = Counter()
    marks: dict[int, Counter[str]] = defaultdict(Counter)
    words: dict[_Work, set[object]] = defaultdict(set)
    for row in figures.results:
        if row.mark:
            work = work_of[row.game_id]
            solved[row.user_id, work] += row.solved
            marks[row.user_id][row.mark] += 1
            words[work].add(row.round if work[0] == "match" else (row.game_id, row.round))
    sizes = {work: len(each) for work, each in words.items()}
    sizes |= {
        ("homework", each.id): each.words
        for each in history.homework
        if ("homework", each.id) in sizes or each.id in figures.open_homework
    }
    columns = sorted(sizes, key=titles.__getitem__)
    headings = (titles[work][1] + f" (of {sizes[work]})" * (work[0] != "practice") for work in columns)
    yield "Student", *_numbered(list(headings)), *_TOTALS
    listed = {user_id for _, user_id in history.classes} | {row.user_id for row in figures.results}
    for user_id in sorted(listed | set(figures.absent), key=figures.by_name):
        own = marks[user_id]
        yield (
            figures.name(user_id),
            *(solved[user_id, work] for work in columns),
            *(own[Mark.UNAIDED] + own[Mark.HELPED], own[Mark.UNAIDED], own.total()),
            *(figures.to_do[user_id], id_text(user_id)),
        )


def _pieces_of_work(
    history: History, zone: ZoneInfo
) -> tuple[dict[int, _Work], dict[_Work, tuple[float, str]]]:
    """Which piece each game belongs to, and each piece's time and title."""

    def day(at: float) -> str:
        return short_date(datetime.fromtimestamp(at, zone))

    titles = {
        ("homework", each.id): (each.created_at, f"Homework {each.list_name}, due {day(each.due)}")
        for each in history.homework
    }
    work_of = {}
    for game in history.games:
        if game.source in _POOLED:
            work, title = (game.source, 0), _POOLED[game.source]
        else:
            work = game.source, game.parent_id or game.id
            title = f"{game.source.capitalize()} {game.match_name or game.list_name}, {day(game.started_at)}"
        work_of[game.id] = work
        titles.setdefault(work, (game.started_at, title))
    return work_of, titles


def _numbered(headings: list[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for heading in headings:
        seen[key := word_identity(heading)] += 1
        yield heading if seen[key] == 1 else f"{heading} #{seen[key]}"
