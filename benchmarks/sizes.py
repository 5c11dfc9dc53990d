"""How much each benchmark does, and what they all give back."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

Figures = dict[str, float]


class Sizes(Struct, frozen=True):
    """How many games, players and turns the benchmarks use."""

    many_games: int = 10_000
    few_games: int = 10
    busy_games: int = 1_000
    students: int = 30
    # The bots take this many turns each, so that a change in the machine's load falls on all alike.
    turns: int = 40
    chat_a_turn: int = 2_500
    wait_for_chat_a_turn: int = 10
    moves_a_turn: int = 500
    # A game keeps a player's last 10 wrong guesses, so from here on its state stops growing.
    guesses_stored_first: int = 10
    classes: int = 12
    class_seconds: float = 75
    wrong_guesses_before_reply_all_win: int = 30
    import_rows: int = 100_000
    weeks: int = 100
    games_a_week: int = 4
    finished_games: int = 30_000


FULL = Sizes()
QUICK = replace(
    FULL,
    turns=6,
    chat_a_turn=800,
    wait_for_chat_a_turn=4,
    moves_a_turn=100,
    guesses_stored_first=1,
    class_seconds=5,
    wrong_guesses_before_reply_all_win=7,
)


def percentile(values: Sequence[float], percent: float) -> float:
    """By nearest rank, so the 99th of fewer than 100 values is the worst."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1]


def latencies(name: str, seconds: Sequence[float]) -> Figures:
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
