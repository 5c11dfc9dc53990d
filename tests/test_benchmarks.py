import json
import math
import re

import pytest

from benchmarks.__main__ import GOALS, main
from benchmarks.sizes import Sizes, percentile
from tests.test_docs import read

# Each bot must still use a few ticks of the CPU clock, which may count in 16 ms.
TINY = Sizes(
    students=5,
    word_seconds=5,
    lesson_words=1,
    first_lessons=2,
    lessons_a_step=2,
    most_lessons=2,
    races=1,
    race_seconds=0,
    chat_games=40,
    busy_games=30,
    idle_games=2,
    turns=2,
    chat_a_turn=1000,
    moves_a_turn=100,
    import_rows=2000,
    weeks=3,
    games_a_week=1,
)
IN_THE_README = {
    "requests_a_word": "costs {} of the",
    "classes_at_once": "kept {} classes",
    "chat_cost_vs_floor": "Chat costs {} times",
    "moves_vs_floor": "answered at {} times",
    "idle_rss_mb": "takes {} MB",
}


@pytest.mark.slow
def test_every_benchmark_runs_and_the_output_is_one_object_of_numbers(capsys):
    main(["--json"], TINY)
    figures = json.loads(capsys.readouterr().out)
    assert all(math.isfinite(value) for value in figures.values())
    assert figures.keys() >= GOALS.keys()
    assert figures["requests_a_word"] <= 4 and figures["uploads_a_picture"] == 1
    assert figures["class_win_p50_ms"] >= 50  # the stand-in's latency, so the clock spans the round trip


def table_of_figures():
    """The manual's rows, as (goal, measured) by key."""
    table = read("docs/performance.md").partition("## Figures")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|[^|]+\|([^|]*)\|([^|]+)\|$", table, re.MULTILINE)
    return {key: (goal.strip(), measured.strip()) for key, goal, measured in rows}


def test_the_manual_has_the_benchmarks_keys_and_goals():
    goals = {key: " ".join(map(str, goal or ())) for key, goal in GOALS.items()}
    assert {key: goal for key, (goal, _) in table_of_figures().items()} == goals


def test_the_readme_gives_the_manuals_figures():
    (paragraph,) = (each for each in read("README.md").split("\n\n") if "See [Performance]" in each)
    text, table = " ".join(paragraph.split()), table_of_figures()
    for key, wording in IN_THE_README.items():
        assert wording.format(table[key][1]) in text
    assert all(float(measured) >= 0 for _, measured in table.values())


@pytest.mark.parametrize(
    ("size", "percent", "expected"), [(1, 99, 1), (50, 99, 50), (200, 99, 198), (5, 50, 3)]
)
def test_a_percentile_is_by_nearest_rank(size, percent, expected):
    assert percentile(range(size, 0, -1), percent) == expected
