"""History that the first release stored is counted as today's is, on both databases."""

from zoneinfo import ZoneInfo

import pytest

from bot.engine import moves
from bot.features.homework.service import Homework
from bot.features.leaderboard.ranking import leaderboard, own_line
from bot.features.matches.lobby import Lobby
from bot.features.reports.history import Scope
from bot.features.reports.job import build_report
from bot.services.container import Services
from bot.services.shards import Shards
from bot.wiring import Features
from tests.postgres import on_both
from tests.releases.loading import load
from tests.releases.test_stored_data import RELEASED, StillClock, ids

# As that release would have stored it: ben is silent on "garden", and the homework closes after his first word.
SILENCE_AND_CLOSED_HOMEWORK = """
DELETE FROM results WHERE word = 'garden' AND user_id = {ben};
UPDATE totals SET points = 300, solved = 3, played = 3 WHERE user_id = {ben} AND played = 4;
UPDATE homework SET status = 'closed', deck_id = NULL;
DELETE FROM running_games WHERE game_id IN (SELECT id FROM games WHERE source = 'homework');
"""
# The match is closed on its first word of two, which ana has solved.
MATCH_CLOSED_EARLY = """
UPDATE matches SET status = 'settled', standings = (
    SELECT json_group_array(json_object(
        'channel_id', channel_id, 'name', name, 'place', 1 + (name = 'class-b'), 'roster', 1,
        'score', 100.0 * (name = 'class-a'), 'took_part', 1, 'accuracy', 0.5 * (name = 'class-a')
    )) FROM match_classes
);
"""


@pytest.fixture
async def upgraded(database_url):
    opened = []

    async def upgrade(changes=""):
        load(RELEASED, database_url, changes.format(ben=ids()[1]["ben"].id))
        opened.append(Services(database_url, StillClock(), Shards()))
        Features(opened[0])
        await opened[0].open()
        return opened[0]

    yield upgrade
    await opened[0].wind_down()
    opened[0].database.close()


async def figures_of(services, name):
    """Solved and dealt, by /stats and by /report."""
    guild_id, players = ids()
    stats = await services.database.read(own_line, guild_id, players[name].id, "all")
    report = build_report(
        services.database.url, Scope(guild_id, user_id=players[name].id), ZoneInfo("UTC"), "", 0
    )
    return (stats.solved, stats.played), (report.summary.ratio.solved, report.summary.ratio.goes)


@on_both
async def test_old_silence_closed_homework_and_standings_are_counted(upgraded):
    services = await upgraded(SILENCE_AND_CLOSED_HOMEWORK + MATCH_CLOSED_EARLY)
    guild_id, players = ids()
    assert await figures_of(services, "ben") == ((4, 8), (4, 8))
    first_season = await services.database.read(own_line, guild_id, players["ben"].id, "season:1")
    # The homework was set in the first season, so its misses count there.
    assert (first_season.points, first_season.solved, first_season.played) == (300, 3, 7)
    # cy's only words are the homework's, which the upgrade has marked as missed.
    assert await figures_of(services, "cy") == ((0, 4), (0, 4))
    ranked = await services.database.read(leaderboard, guild_id, "all")
    assert {each.name for each in ranked} == {"ana", "ben"}
    homework = Homework(services)
    (swap,) = [each for each in services.sessions if each.game.rules.mode == "swap"]
    (closed,) = await homework.in_channel(guild_id, swap.origin.channel_id)
    work = [(each.name, each.solved, each.dealt) for each in await homework.class_work(closed)]
    assert work == [("cy", 0, 4), ("ben", 1, 4)]
    match = await Lobby(services, homework.open_on).named(guild_id, "Cup")
    assert [(each.name, each.accuracy) for each in match.standings] == [("class-a", 1), ("class-b", 0)]


@on_both
async def test_a_match_that_runs_across_the_upgrade_counts_each_word_once(upgraded):
    services = await upgraded()
    playing = [each for each in services.sessions if each.origin.source == "match"]
    await services.sessions.submit_to_all(playing, moves.Next())
    assert await figures_of(services, "ben") == ((5, 6), (5, 6))
    assert await figures_of(services, "ana") == ((4, 5), (4, 5))
