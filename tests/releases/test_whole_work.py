"""A term that format 0009's bot stored is counted by today's rules, on both databases.

Never change or regenerate `0009_term.db`, which that bot wrote:

| Week | Season | Play |
|---|---|---|
| 1 | 1 | A lesson: ana solves 3 of 3 |
| 1 | 1 | ben's own race on a list: he wins a word, ana takes a hint on the next, and he skips three |
| 1 | 1 | A live match, called off after ana has solved its first word |
| 1 | 1 | Homework of two words, due in week 2 and season 2: ana does it; ben tries one word, and leaves it |
| 2 | 2 | A match with a deadline, still open: ana has solved one word of two |
| 2 | 2 | Open homework: cy has tried "mirror", and left it |
"""

import csv
import io
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from bot.features.leaderboard import ranking
from bot.features.practice.queries import history
from bot.features.reports import job
from bot.features.reports.history import Scope
from bot.services import results
from bot.services.container import Services
from bot.services.shards import Shards
from bot.wiring import Features
from tests.postgres import on_both
from tests.releases.loading import load
from tests.releases.test_stored_data import StillClock, query

TERM = Path(__file__).parent / "0009_term.db"
((GUILD,),) = query(TERM, "SELECT guild_id FROM guilds")
IDS = dict(query(TERM, "SELECT name, user_id FROM members"))


@pytest.fixture
async def services(database_url, monkeypatch):
    monkeypatch.setattr(job, "_chart", lambda *_: b"")
    load(TERM, database_url)
    services = Services(database_url, StillClock(), Shards())
    Features(services)
    await services.open()
    yield services
    await services.wind_down()
    services.database.close()


async def stats(services, name, *periods):
    lines = [await services.database.read(ranking.own_line, GUILD, IDS[name], each) for each in periods]
    return [line and (line.points, line.solved, line.played) for line in lines]


async def practised(services, name):
    return await services.database.read(history, IDS[name], GUILD)


@on_both
async def test_totals_lose_what_was_held_against_students_and_hold_work_whole(services):
    periods = "all", "season:1", "week:2026-01", "season:2", "week:2026-02"
    assert await stats(services, "ana", *periods) == [*[(500, 5, 6)] * 3, None, None]
    assert await stats(services, "ben", *periods) == [*[(100, 1, 3)] * 3, None, None]
    (class_,) = await services.database.read(ranking.classes, GUILD, "all")
    assert (class_.points, class_.students) == (250, 2)


@on_both
async def test_the_gradebook_and_practice(services):
    ((channel_id,),) = query(TERM, "SELECT DISTINCT channel_id FROM homework")
    report = job.build_report(services.database.url, Scope(GUILD, channel_id), ZoneInfo("UTC"), "", 10**6)
    assert [row[:-5] for row in csv.reader(io.StringIO(report.gradebook.decode("utf-8-sig")))] == [
        [
            *("Student", "Game Words, 1 Jan (of 3)", "Match Called off, 1 Jan, cancelled (of 1)"),
            *("Homework Homework, due 6 Jan (of 2)", "Match Open, 7 Jan (of 2)"),
            "Homework Later, due 12 Jan (of 1)",
        ],
        ["ana", "3", "1", "2", "1", "0"],
        ["ben", "", "", "0", "0", "0"],
        ["cy", "", "", "", "", "0"],
    ]
    assert [(each.word, each.meaning) for each in await practised(services, "cy")] == [
        ("mirror", "it reflects")
    ]
    moves = [each.at for each in await practised(services, "ben") if each.moved]
    assert datetime.fromtimestamp(max(moves), UTC).day == 3


@on_both
async def test_a_match_that_is_open_at_the_upgrade_reaches_students_once_it_closes(services):
    its_words = {"bridge", "valley"}
    assert not its_words & {each.word for each in await practised(services, "ana")}
    ((match_id,),) = query(TERM, "SELECT id FROM matches WHERE name = 'Open'")
    for _ in range(2):
        await services.database.write(results.release, services.guilds, match_id)
    assert await stats(services, "ana", "all", "season:2", "week:2026-02") == [
        (600, 6, 8),
        *[(100, 1, 2)] * 2,
    ]
    assert its_words <= {each.word for each in await practised(services, "ana")}
