"""How much each benchmark does, and what they all give back."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

Figures = dict[str, float]
DISCORD_WAITS_SECONDS = 3  # for the reply to a command, a button or a form


class Sizes(Struct, frozen=True):
    """How many games, players and turns the benchmarks use."""

    students: int = 30
    word_seconds: int = 30
    lesson_words: int = 2
    first_lessons: int = 300
    lessons_a_step: int = 50
    most_lessons: int = 1_000
    races: int = 12
    race_seconds: float = 120
    chat_games: int = 10_000
    busy_games: int = 1_000
    idle_games: int = 10
    # The bots take this many turns each, so that a change in the machine's load falls on all alike.
    turns: int = 40
    chat_a_turn: int = 2_500
    moves_a_turn: int = 500
    import_rows: int = 100_000
    weeks: int = 40
    games_a_week: int = 4


FULL = Sizes()
QUICK = replace(FULL, lesson_words=1, most_lessons=FULL.first_lessons, race_seconds=35, turns=12)


def percentile(values: Sequence[float], percent: float) -> float:
    """The value at that rank, so the 99th of fewer than 100 values is the worst."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1]


def latencies(name: str, seconds: Sequence[float]) -> Figures:
    """The median, the 99th percentile and the count of some times."""
    return {
        f"{name}_p50_ms": 1000 * percentile(seconds, 50),
        f"{name}_p99_ms": 1000 * percentile(seconds, 99),
        f"{name}_count": len(seconds),
    }


class Unsound(Exception):
    """The bot did not do the work that was to be measured, so there is no figure."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Unsound(problem)
