"""An upgrade counts in `/stats` just the games that counted when they were played.

Never change or regenerate the databases. Format 0001's own bot wrote `0001_students_games.db`:

| Week | Host | Words | Play |
|---|---|---|---|
| 1 | teacher | a list | ana solves all three; ben solves one, gets one wrong, and is silent on one |
| 1 | ben | his file | a race: ana takes a hint on both words, and ben wins them |
| 2 | teacher | a list | ben solves both; ana solves one, and is silent on one |
| 2 | ana | her file | she solves all three; ben gets one wrong, and is silent on two |
| 2 | cy | a list | he solves both, alone |
| 2 | teacher | a list | only cy plays: he solves one, and is silent on one |
| 2 | ben | a list | a race: he wins a word while still alone, and then cy wins one |

`0009_miscounted.db` is that file after format 0009's bot had upgraded it, which gave ana 3 of 1 for week 1.
In week 2 it then served a lesson (ana 2 of 2, ben and cy 1 of 2), a game on cy's file, and a race of ana's
in which she and ben won a word each.
"""

from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command

from bot.storage.database import open_engine, parse_url
from bot.storage.schema import alembic_config, migrate
from tests.postgres import on_both
from tests.releases.loading import load

HERE = Path(__file__).parent
FIRST, MISCOUNTED = HERE / "0001_students_games.db", HERE / "0009_miscounted.db"
WEEK_1, WEEK_2 = "week:2026-01", "week:2026-02"
# Points, words solved and words played.
UPGRADED = {"ana": (400, 4, 5), "ben": (300, 3, 5), "cy": (200, 2, 3)}
PLAYED_ON = {"ana": (700, 7, 8), "ben": (500, 5, 8), "cy": (300, 3, 5)}


def erasing(games):
    """What retention leaves once the first so many games are too old."""
    old = f"game_id IN (SELECT id FROM games ORDER BY started_at LIMIT {games})"
    return "".join(f"DELETE FROM {table} WHERE {old};" for table in ("attempts", "results", "rounds"))


@pytest.fixture
def connection(database_url):
    with open_engine(parse_url(database_url)).connect() as opened:
        yield opened


def by_name(connection, query, **values):
    names = dict(connection.execute(sa.text("SELECT user_id, name FROM members")).all())
    return {names[user_id]: tuple(rest) for user_id, *rest in connection.execute(sa.text(query), values)}


def totals(connection, period="all"):
    query = "SELECT user_id, points, solved, played FROM totals WHERE period = :period"
    return by_name(connection, query, period=period)


def ranked_results(connection):
    sums = "sum(earned), count(CASE WHEN solved THEN 1 END), count(mark)"
    return by_name(
        connection, f"SELECT user_id, {sums} FROM results WHERE ranked != 'never' GROUP BY user_id"
    )


def record(connection):
    return [set(connection.execute(sa.text(f"SELECT * FROM {name}"))) for name in ("results", "totals")]


@on_both
@pytest.mark.parametrize("revision", ["0004", "head"])
def test_the_first_format_keeps_its_figures_and_gains_its_silent_misses(connection, database_url, revision):
    load(FIRST, database_url)
    command.upgrade(alembic_config(connection), revision)
    assert totals(connection) == totals(connection, "season:1") == ranked_results(connection) == UPGRADED
    assert totals(connection, WEEK_1) == {"ana": (300, 3, 3), "ben": (100, 1, 3)}


@on_both
def test_a_miscounted_database_is_repaired(connection, database_url):
    load(MISCOUNTED, database_url)
    assert totals(connection, WEEK_1)["ana"] == (300, 3, 1)
    migrate(connection)
    assert totals(connection) == totals(connection, "season:1") == ranked_results(connection) == PLAYED_ON
    assert totals(connection, WEEK_1) == {"ana": (300, 3, 3), "ben": (100, 1, 3)}
    assert totals(connection, WEEK_2) == {"ana": (400, 4, 5), "ben": (400, 4, 5), "cy": (300, 3, 5)}


@on_both
@pytest.mark.parametrize("erased", [1, 2])
@pytest.mark.parametrize(("released", "right"), [(FIRST, UPGRADED), (MISCOUNTED, PLAYED_ON)], ids=["1", "9"])
def test_erased_history_keeps_its_place_in_the_totals(connection, database_url, released, right, erased):
    load(released, database_url, erasing(erased))
    migrate(connection)
    # ben's silent miss in the erased lesson was never known to format 0001.
    expected = right | ({"ben": (300, 3, 4)} if released is FIRST else {})
    assert totals(connection) == totals(connection, "season:1") == expected


def test_with_all_history_erased_nobody_has_solved_more_than_they_played(connection, database_url):
    load(MISCOUNTED, database_url, erasing(99))
    migrate(connection)
    assert totals(connection, WEEK_1)["ana"] == (300, 3, 3)
    assert totals(connection)["ana"] == PLAYED_ON["ana"]


def test_an_erased_miss_that_cannot_have_been_is_not_held_against_anyone(connection, database_url):
    # As if the game that took two words from ana had also given her two silent misses.
    hers = f"period != '{WEEK_2}' AND user_id IN (SELECT user_id FROM members WHERE name = 'ana')"
    misses = f"UPDATE totals SET played = played + 2, silent = silent + 2 WHERE {hers};"
    load(MISCOUNTED, database_url, erasing(99) + misses)
    migrate(connection)
    assert totals(connection, WEEK_1)["ana"] == (300, 3, 3)


def test_a_time_zone_that_was_set_later_moves_no_game_out_of_the_totals(connection, database_url):
    # Week 1's games were on a Thursday just after midnight. These are on a Monday, which is Sunday there.
    shift = "".join(f"UPDATE {table} SET at = at - 3 * 86400;" for table in ("attempts", "results", "rounds"))
    load(FIRST, database_url, f"{shift} UPDATE guilds SET time_zone = 'America/Chicago';")
    migrate(connection)
    assert totals(connection) == ranked_results(connection) == UPGRADED


def test_a_damaged_time_zone_does_not_stop_the_repair(connection, database_url):
    load(MISCOUNTED, database_url, "UPDATE guilds SET time_zone = '../nowhere';")
    command.upgrade(alembic_config(connection), "0012")
    assert totals(connection) == PLAYED_ON


@pytest.mark.parametrize("erased", [0, 1, 3, 5, 8])
def test_a_right_database_is_left_alone_however_much_is_erased(connection, database_url, erased):
    load(MISCOUNTED, database_url)
    command.upgrade(config := alembic_config(connection), "0012")
    for statement in erasing(erased).split(";")[:-1]:
        connection.execute(sa.text(statement))
    before = record(connection)
    command.stamp(config, "0011")
    command.upgrade(config, "0012")
    assert record(connection) == before
