"""A database that is locked, full or restarting, or that leaves a commit in doubt."""

import asyncio
import sqlite3
import sys
import time
from contextlib import asynccontextmanager, closing

import psutil
import pytest

from bot.storage.database import parse_url
from tests.faults.lesson import LIST, PATIENCE, open_school, together, until
from tests.faults.relay import Relay
from tests.postgres import on_postgres

pytestmark = pytest.mark.slow

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
TRY_AGAIN = "did not count. Please try again"
UNSURE = "may or may not have counted"


@asynccontextmanager
async def locked(url):
    with closing(sqlite3.connect(parse_url(url).database, timeout=PATIENCE, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@asynccontextmanager
async def full(bot):
    """No file may be written past 32 kB: room for the log, and none for the database's own."""
    process = psutil.Process(bot.pid)
    before = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (32_768, before[1]))
    yield
    process.rlimit(psutil.RLIMIT_FSIZE, before)


@asynccontextmanager
async def stopped(cluster):
    await asyncio.to_thread(cluster.stop)
    yield
    await asyncio.to_thread(cluster.start)


async def play_through(school, outage):
    discord = school.discord
    race, timed, empty = school.room("race"), school.room("timed"), school.room("empty")
    ann, ben, cat = race.students
    puzzle = await race.start()
    await timed.start(seconds=5)
    due = timed.saved()["game"]["deadline"]

    async with outage:
        race.say(cat, puzzle.wrong)
        # Each of these fails unless it is answered or deferred within Discord's 3 seconds.
        answers = await together(
            race.guess(ann, puzzle.word).answer(PATIENCE),
            discord.click(ben, puzzle.message, "Hint").answer(PATIENCE),
            empty.teach("scramble start", list=LIST),
        )
        assert all(TRY_AGAIN in answer.text and answer.private for answer in answers)
        assert cat.name in (await race.shows(TRY_AGAIN)).text
        await until(lambda: time.time() > due + 0.5, "the timed word is overdue")
        assert not race.times_shown("The word was")

    await timed.shows("Time's up")
    await timed.puzzle(2)
    assert race.outcomes() == []
    assert (await race.say(cat, puzzle.wrong).answer(PATIENCE)).reaction == "❌"
    assert "Hint:" in (await discord.click(ben, puzzle.message, "Hint").answer(PATIENCE)).text
    assert "✅" in (await race.guess(ann, puzzle.word).answer(PATIENCE)).text
    await race.puzzle(2)
    await empty.start()
    assert race.outcomes() == ["wrong", "hint", "right"]
    assert sorted((row.solved, row.wrong, row.hints) for row in race.rows("results")) == [
        (False, 0, 1),
        (False, 1, 0),
        (True, 0, 0),
    ]
    assert len(school.rows("SELECT 1 FROM games")) == 3


@on_sqlite
async def test_a_locked_database(database_url):
    async with open_school(database_url) as school:
        await play_through(school, locked(database_url))


@on_sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process's files")
async def test_a_full_disk(database_url):
    async with open_school(database_url) as school:
        await play_through(school, full(school.bot))


async def test_a_restarting_database(cluster):
    async with open_school(cluster.url) as school:
        await play_through(school, stopped(cluster))


async def answer_in_the_last_moment(school, outage, *, back_after):
    """The database is back `back_after` seconds after the word's time would have been up."""
    room = school.room()
    puzzle = await room.start(seconds=10)
    due = room.saved()["game"]["deadline"]
    await asyncio.sleep(due - 1 - time.time())
    async with outage:
        assert TRY_AGAIN in (await room.guess(room.students[0], puzzle.word).answer(PATIENCE)).text
        await asyncio.sleep(due + back_after - time.time())
    await asyncio.sleep(7)  # to read the reply, and type the word again
    assert "✅" in (await room.guess(room.students[0], puzzle.word).answer(PATIENCE)).text
    assert [(row.round, row.solved) for row in room.rows("results")] == [(1, True)]
    await room.shows("Time's up")


@on_sqlite
@pytest.mark.parametrize("back_after", [0, 12])
async def test_an_answer_that_met_a_locked_database_can_be_given_again(database_url, back_after):
    async with open_school(database_url) as school:
        await answer_in_the_last_moment(school, locked(database_url), back_after=back_after)


@on_sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process's files")
async def test_an_answer_that_met_a_full_disk_can_be_given_again(database_url):
    async with open_school(database_url) as school:
        await answer_in_the_last_moment(school, full(school.bot), back_after=2)


@on_sqlite
async def test_a_puzzle_that_cannot_be_noted_as_sent_shows_once_and_typists_are_still_told(database_url):
    async with open_school(database_url) as school:
        room = school.room()
        fault = school.discord.fail("create_message", 503, times=1000)
        await room.teach("scramble start", list=LIST, mode="pairs", rounds=5)
        async with locked(database_url):
            fault.times = 0
            await room.shows("Word 1 of")
            room.say(room.students[0], "?")
            await room.shows(TRY_AGAIN)
        puzzle = await room.puzzle(1)
        assert "✅" in (await room.guess(room.students[0], puzzle.word).answer(PATIENCE)).text
        assert room.words_asked() == [1]


@on_postgres
async def test_a_move_whose_commit_is_cut_off_is_answered_truly(database_url):
    async with Relay(database_url) as relay, open_school(database_url, bot_url=relay.url) as school:
        room = school.room()
        ann, ben, _ = room.students
        puzzle = await room.start()

        relay.cut_at_commit(b"lostguess", goes_through=False)
        assert TRY_AGAIN in (await room.guess(ann, "lostguess").answer(PATIENCE)).text
        assert room.outcomes() == []

        relay.cut_at_commit(b"keptguess", goes_through=True)
        assert "Wrong" in (await room.guess(ann, "keptguess").answer(PATIENCE)).text
        assert room.outcomes() == ["wrong"]

        relay.cut_at_commit(puzzle.word.upper().encode(), goes_through=True, stay_down=True)
        assert UNSURE in (await room.guess(ben, puzzle.word.upper()).answer(PATIENCE)).text
        relay.refusing = False
        await room.puzzle(2)
        assert "That word is over" in (await room.guess(ben, puzzle.word).answer(PATIENCE)).text
        assert room.outcomes() == ["wrong", "right"]
        assert room.times_shown(f"✅ **{ben.name}**") == 1
        assert relay.cuts == 3


@on_postgres
async def test_a_start_whose_commit_is_cut_off_makes_one_game(database_url):
    async with Relay(database_url) as relay, open_school(database_url, bot_url=relay.url) as school:
        rooms = []
        for stay_down in (False, True):
            for goes_through in (True, False):
                rooms.append(room := school.room())
                relay.cut_at_commit(b"INSERT INTO games", goes_through=goes_through, stay_down=stay_down)
                answer = await room.teach("scramble start", list=LIST, mode="pairs", rounds=5)
                assert (UNSURE if stay_down else "started") in answer.text
                relay.refusing = False
                puzzle = await (room.start() if stay_down and not goes_through else room.puzzle(1))
                assert "✅" in (await room.guess(room.students[0], puzzle.word).answer(PATIENCE)).text
        assert relay.cuts == 4
        assert [row.channel_id for row in school.rows("SELECT * FROM games ORDER BY started_at")] == [
            room.channel.id for room in rooms
        ]


@on_postgres
async def test_a_match_whose_closing_is_cut_off_is_still_announced(database_url):
    async with Relay(database_url) as relay, open_school(database_url, bot_url=relay.url) as school:
        room = school.room()
        await room.teach("match create", name="cup", list=LIST)
        await room.teach("match join", name="cup")
        relay.cut_at_commit(b"UPDATE matches", goes_through=True)
        assert UNSURE in (await room.teach("match cancel", name="cup")).text
        await room.shows("was cancelled")
