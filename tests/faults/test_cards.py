"""Cards when Discord refuses their pictures, fails their edits, or has had to wait for them."""

import pytest

from tests.faults.lesson import PATIENCE, open_school, together, until
from tests.faults.test_database import locked, on_sqlite
from tests.standin import DROP

pytestmark = pytest.mark.slow


async def _win(room, puzzle):
    assert "✅" in (await room.guess(room.students[0], puzzle.word).answer(PATIENCE)).text
    return await room.puzzle(puzzle.number + 1)


async def _loses_its_buttons(puzzle):
    await until(lambda: not puzzle.message.buttons, f"word {puzzle.number} has lost its buttons")


async def _has_pictures(puzzle):
    await until(lambda: puzzle.message.files, f"word {puzzle.number} has its picture")


def _refusals(room):
    path = f"/channels/{room.channel.id}/"
    return [each.route for each in room.discord.rest.log if each.status == 403 and path in each.path]


async def test_without_attach_files_the_game_goes_on_with_text_cards(database_url):
    async def from_the_start(room, *, tell):
        room.discord.deny(room.channel, "attach_files", tell=tell)
        first = await room.start()
        await _win(room, await _win(room, first))
        await _loses_its_buttons(first)
        assert room.words_asked() == [1, 2, 3]
        assert not any(each.files for each in room.channel.bot_messages)
        assert len(_refusals(room)) == (0 if tell else 1)

    async def in_the_middle(room):
        puzzle = await room.start(answers="everyone")
        await _has_pictures(puzzle)
        room.discord.deny(room.channel, "attach_files", tell=False)
        room.guess(room.students[0], puzzle.word)
        await room.shows("1 answered")
        assert puzzle.message.files
        await room.teach("scramble next")
        assert not (await room.puzzle(2)).message.files
        assert _refusals(room) == ["create_message"]

    async with open_school(database_url) as school:
        await together(
            from_the_start(school.room(), tell=True),
            from_the_start(school.room(), tell=False),
            in_the_middle(school.room()),
        )


async def test_a_picture_goes_up_once_unless_discord_refuses_to_keep_it(database_url):
    async def answer(room, puzzle):
        await _has_pictures(puzzle)
        room.guess(room.students[0], puzzle.wrong)
        await room.shows("1 answered")
        return len(puzzle.message.uploads), len(puzzle.message.files)

    async def with_no_reply_to_the_post(room):
        room.discord.fail("create_message", DROP, after=True, channel=room.channel)
        assert await answer(room, await room.start(answers="everyone")) == (1, 1)

    async def with_failed_edits(room, status, times, after, expected):
        puzzle = await room.start(answers="everyone")
        await _has_pictures(puzzle)
        fault = room.discord.fail("edit_message", status, times=times, after=after, channel=room.channel)
        await answer(room, puzzle)
        await room.teach("scramble pause")
        await room.shows("Paused")
        assert (len(puzzle.message.uploads), len(puzzle.message.files), fault.times) == (*expected, 0)
        await room.teach("scramble next")
        await _has_pictures(await room.puzzle(2))

    async with open_school(database_url) as school:
        await together(
            with_no_reply_to_the_post(school.room()),
            with_failed_edits(school.room(), 503, 1, after=True, expected=(1, 1)),
            with_failed_edits(school.room(), 400, 1, after=False, expected=(2, 1)),
            with_failed_edits(school.room(), 400, 2, after=False, expected=(1, 0)),
        )


async def test_a_card_loses_its_buttons_whatever_happens_to_the_edit(database_url):
    async def meet(room, status, *, stop):
        puzzle = await room.start()
        await _has_pictures(puzzle)
        fault = room.discord.fail("edit_message", status, times=2, channel=room.channel)
        await (room.teach("scramble stop") if stop else _win(room, puzzle))
        await _loses_its_buttons(puzzle)
        assert fault.times == 0

    async with open_school(database_url) as school:
        await together(
            *(meet(school.room(), status, stop=stop) for status in (500, 503, DROP) for stop in (False, True))
        )


@on_sqlite
async def test_a_board_that_comes_late_takes_the_place_of_thinking(database_url):
    async with open_school(database_url) as school:
        room = school.room()
        puzzle = await room.start()
        async with locked(database_url):
            guess = room.guess(room.students[0], puzzle.wrong)
            await guess.acknowledged()
        board = await guess.answer(PATIENCE)
        assert "Wrong" in board.text and board.private
        assert guess.messages == [guess.original]

        await room.guess(room.students[0], "another").answer(PATIENCE)
        await until(lambda: board.message.deleted, "the old board is deleted")
