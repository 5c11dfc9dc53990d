import json
import math

import pytest

from benchmarks.__main__ import main
from benchmarks.sizes import Sizes, percentile

# Each bot must still use a few ticks of the CPU clock, which may count in 16 ms.
TINY = Sizes(
    many_games=40,
    few_games=10,
    busy_games=30,
    students=5,
    turns=2,
    chat_a_turn=1000,
    moves_a_turn=100,
    classes=1,
    class_seconds=0,
    wrong_guesses_before_reply_all_win=1,
    import_rows=2000,
    weeks=3,
    games_a_week=1,
    finished_games=50,
)
FIXED_KEYS = {
    "chat_cost_vs_floor",
    "moves_vs_floor",
    "move_cost_10000_vs_10",
    "class_win_p99_vs_floor",
    "kb_per_game",
    "kb_per_full_class_game",
    "idle_rss_mb",
}


@pytest.mark.slow
def test_every_benchmark_runs_and_the_output_is_one_object_of_numbers(capsys):
    main(["--json"], TINY)
    figures = json.loads(capsys.readouterr().out)
    assert figures.keys() >= FIXED_KEYS
    assert all(math.isfinite(value) for value in figures.values())
    assert figures["long_history_attempts"] == 3 * figures["short_history_attempts"] > 0
    assert figures["class_win_p50_ms"] >= 50  # the stand-in's latency, so the clock spans the round trip


@pytest.mark.parametrize(
    ("size", "percent", "expected"), [(1, 99, 1), (50, 99, 50), (200, 99, 198), (5, 50, 3)]
)
def test_a_percentile_is_by_nearest_rank(size, percent, expected):
    assert percentile(range(size, 0, -1), percent) == expected
