"""How well a student knows each word, replayed from their results with FSRS. All of it blocks."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.lists.deck import DeckOptions
from bot.engine.lists.entries import Entry, word_identity
from bot.engine.meanings.pool import MeaningPool
from bot.features.practice.current_words import Listed
from bot.features.practice.queries import PastGo
from bot.storage.games import entry_in
from bot.storage.statements import from_row

_LEARNED_DAYS = 7
_DAY = timedelta(days=1)


class Memory(Struct, frozen=True):
    """How well a student knows one word."""

    entry: Entry
    options: DeckOptions
    meanings: MeaningPool | None  # of its list, if it is on one
    due: float
    missed: bool  # the last time it was played
    learned: bool  # likely to be remembered a week later


class Progress(Struct, frozen=True):
    """A student's counts of words, and their streak in days."""

    due: int
    learning: int
    learned: int
    streak: int
    next_due: float | None


def replay(history: Iterable[PastGo], current: Mapping[str, Listed | None]) -> dict[str, Memory]:
    """Work out a memory of each word in a history, by `word_identity`. A corrected word keeps its history."""
    from fsrs import Card, Rating, Scheduler

    scheduler = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    plays: dict[str, list[PastGo]] = {}
    now_listed = {}
    for result in history:
        key = word_identity(result.word)
        if listed := current.get(key):
            key = word_identity(listed.entry.word)
            now_listed[key] = listed
        plays.setdefault(key, []).append(result)
    memories = {}
    for key, results in plays.items():
        card = Card(card_id=0)
        for result in results:
            rating = Rating.Hard if result.wrong or result.hints else Rating.Good
            at = datetime.fromtimestamp(result.at, UTC)
            card, _ = scheduler.review_card(card, Rating.Again if result.was_missed else rating, at)
        last, missed = results[-1], results[-1].was_missed
        described = next((each for each in reversed(results) if each.meaning or each.reading), last)
        memories[key] = Memory(
            *now_listed.get(
                key, Listed(replace(entry_in(described), word=last.word), from_row(DeckOptions, last))
            ),
            last.at if missed else card.due.timestamp(),
            missed,
            learned=not missed and (card.stability or 0) >= _LEARNED_DAYS,
        )
    return memories


def due_first(memories: Iterable[Memory], now: float) -> list[Memory]:
    """List the words to review: missed ones, newest first, then those that have waited longest."""
    due = (each for each in memories if each.missed or each.due <= now)
    return sorted(due, key=lambda each: (not each.missed, -each.due if each.missed else each.due))


def progress_of(
    memories: Collection[Memory], history: Sequence[PastGo], now: float, zone: ZoneInfo
) -> Progress:
    waiting = [each for each in memories if not each.missed and each.due > now]
    learned = sum(each.learned for each in waiting)
    days = {datetime.fromtimestamp(result.at, zone).date() for result in history if result.moved}
    return Progress(
        due=len(memories) - len(waiting),
        learning=len(waiting) - learned,
        learned=learned,
        streak=_streak(days, datetime.fromtimestamp(now, zone).date()),
        next_due=min((each.due for each in waiting), default=None),
    )


def _streak(days: set[date], today: date) -> int:
    """Count the days in a row with play. A streak that reached yesterday is still alive."""
    last = today if today in days else today - _DAY
    return next(back for back in range(len(days) + 1) if last - back * _DAY not in days)
