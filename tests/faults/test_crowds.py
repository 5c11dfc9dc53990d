"""Whole classes at once, under Discord's rate limits."""

import asyncio
import itertools
from contextlib import suppress

import pytest

from tests.faults.audit import audit_match
from tests.faults.lesson import LIST, PATIENCE, open_school, together, until

pytestmark = pytest.mark.slow


async def test_fifty_right_answers_at_once_make_one_winner(database_url):
    async with open_school(database_url) as school:
        room = school.room(size=50)
        puzzle = await room.start()
        typists, commanders = room.students[::2], room.students[1::2]
        guesses = []
        for typist, commander in zip(typists, commanders, strict=True):
            room.say(typist, puzzle.word)
            guesses.append(room.guess(commander, puzzle.word))
        answers = await together(*(each.answer(PATIENCE) for each in guesses))
        second = await room.puzzle(2)
        await room.teach("scramble stop")
        await room.shows("The game was stopped")

        assert room.times_shown("✅") == second.message.text.count("✅") == 1
        assert sorted((row.round, row.ending) for row in room.rows("rounds")) == [
            (1, "solved"),
            (2, "stopped"),
        ]
        # The others score too, if they are within the grace period.
        assert {(row.round, row.outcome) for row in room.rows("attempts")} == {(1, "right")}
        scorers = {row.user_id for row in room.rows("results")}
        assert len(scorers) == len(room.rows("results")) == len(room.rows("attempts"))
        assert ["✅" in answer.text for answer in answers] == [each.id in scorers for each in commanders]


async def test_thirty_typists_cause_no_429_and_leave_room_for_a_result(database_url):
    async with open_school(database_url, latency=0.05) as school:
        discord, room = school.discord, school.room(size=31)
        winner, *typists = room.students
        puzzle = await room.start()

        async def type_wrong_guesses():
            for student in itertools.cycle(typists):
                room.say(student, puzzle.wrong)
                await asyncio.sleep(2 / len(typists))

        typing = asyncio.create_task(type_wrong_guesses())
        for number in (2, 3):
            await asyncio.sleep(5.5)
            room.say(winner, puzzle.word)
            puzzle = await room.puzzle(number)
            # A channel takes 5 posts and edits in 5 s, and discord.py holds a sixth back.
            ahead = [
                each
                for each in discord.rest.log
                if each.route in ("create_message", "edit_message") and 0 < puzzle.message.at - each.at < 5
            ]
            assert len(ahead) <= 3
        typing.cancel()
        with suppress(asyncio.CancelledError):
            await typing

        assert discord.rate_limited == 0
        assert room.outcomes().count("wrong") > len(typists)
        assert discord.rest.counts["react"] and room.times_shown("❌")


async def test_a_live_match_of_25_classes_causes_no_429(database_url):
    async with open_school(database_url, latency=0.05) as school:
        discord, rooms = school.discord, [school.room(f"class{n:02}", 2) for n in range(25)]
        await rooms[0].teach("match create", name="cup", list=LIST, mode="pairs", rounds=2, seconds=600)
        # Few enough at once that the stand-in's own checks never use up the 3 seconds.
        turns = asyncio.Semaphore(10)

        async def enter(room):
            async with turns:
                lobby = await room.teach("match join", name="cup")
                for student in room.students:
                    await discord.click(student, lobby.message, "Join").answer(PATIENCE)

        async def answer(room, number):
            puzzle = await room.puzzle(number)
            for student in room.students:
                async with turns:
                    assert "✅" in (await room.guess(student, puzzle.word).answer(PATIENCE)).text

        await together(*map(enter, rooms))
        await rooms[0].teach("match start", name="cup")
        for number, reveal in enumerate(("Standings after word 1", "That was the last word"), 1):
            await together(*(answer(room, number) for room in rooms))
            await until(lambda text=reveal: any(room.times_shown(text) for room in rooms), "a reveal")
            # The worst case: the next word follows the standings at once.
            await rooms[0].teach("scramble next")
        await together(*(room.shows("Final standings") for room in rooms))

        assert discord.rate_limited == 0
        audit_match("cup", rooms)
        assert all(room.times_shown("The word was") == 2 for room in rooms)
