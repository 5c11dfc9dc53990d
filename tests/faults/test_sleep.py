"""The host's laptop sleeps or freezes, or its clock is set."""

import asyncio
import time

import psutil
import pytest

from tests.faults.lesson import LIST, PATIENCE, open_school, together, until

pytestmark = pytest.mark.slow

_HOUR = 60 * 60


def on_laptop(database_url):
    return open_school(database_url, arguments=("-m", "tests.faults.laptop", "run"))


def set_clock(school, ahead):
    """Asleep, a laptop's timers stand still while its wall clock runs on, which comes to the same."""
    (school.bot.folder / "new").write_text(str(ahead))
    (school.bot.folder / "new").replace(school.bot.folder / "clock")


def deadline(room):
    return room.saved()["game"]["deadline"]


async def test_a_nights_sleep_costs_nobody_and_what_fell_due_is_done_on_waking(database_url):
    async with on_laptop(database_url) as school:
        timed, untimed, study = school.room("timed"), school.room("untimed"), school.room("study")
        puzzles = await together(timed.start(seconds=600), untimed.start())
        await study.teach("homework set", list=LIST, words=3, due="3h")
        before, gateway = deadline(timed), school.discord.gateway
        set_clock(school, 10 * _HOUR)

        await until(lambda: school.rows("SELECT status FROM homework")[0].status == "closed", "it closes")
        await gateway.wait_until(lambda: gateway.resumes == 1, PATIENCE)
        await until(lambda: deadline(timed) != before, "time is given back")
        assert deadline(timed) - before == pytest.approx(10 * _HOUR, abs=PATIENCE)
        for room, puzzle in zip((timed, untimed), puzzles, strict=True):
            assert "✅" in (await room.guess(room.students[0], puzzle.word).answer(PATIENCE)).text
        assert gateway.identifies == 1


async def test_a_guess_that_is_the_first_thing_after_waking_is_in_time(database_url):
    async with on_laptop(database_url) as school:
        room = school.room()
        puzzle = await room.start(seconds=600)
        set_clock(school, 700)
        assert "✅" in (await room.guess(room.students[0], puzzle.word).answer(PATIENCE)).text
        assert room.rows("results")[0].points > 105


async def test_a_frozen_process_gives_the_time_back(database_url):
    async with open_school(database_url) as school:
        timed, untimed = school.room("timed"), school.room("untimed")
        await together(timed.start(seconds=600), untimed.start())

        def opened():
            return [room.saved()["game"]["round"]["opened_at"] for room in (timed, untimed)]

        before, began, process = opened(), time.time(), psutil.Process(school.bot.pid)
        process.suspend()
        await asyncio.sleep(5)
        process.resume()
        # With no time limit, the seconds still count for the speed bonus.
        await until(lambda: min(map(float.__sub__, opened(), before)) >= 3, "time is given back")
        assert max(map(float.__sub__, opened(), before)) <= time.time() - began + 1


async def test_a_clock_that_is_set_back_stalls_nothing_and_closes_nothing_early(database_url):
    async with on_laptop(database_url) as school:
        room, quick, study = school.room("room"), school.room("quick"), school.room("study")
        puzzle, _ = await together(room.start(seconds=600), quick.start(seconds=5))
        await study.teach("homework set", list=LIST, words=3, due="3h")
        for _ in range(3):
            await room.guess(room.students[0], puzzle.wrong).answer(PATIENCE)
        before, word = deadline(room), quick.saved()["game"]["round"]["number"]
        set_clock(school, -_HOUR)

        await quick.puzzle(word + 2)
        assert deadline(room) - before == pytest.approx(-_HOUR, abs=PATIENCE)
        assert "✅" in (await room.guess(room.students[0], puzzle.word).answer(PATIENCE)).text
        await room.puzzle(2)
        await until(lambda: not puzzle.message.buttons, "the old card is edited")
        assert school.rows("SELECT status FROM homework")[0].status == "open"
