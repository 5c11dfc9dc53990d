"""Habits of the real Discord that only the stand-in shows."""

import pytest

from tests.faults.lesson import LIST, PATIENCE, open_school, together, until
from tests.standin import HANG, File

pytestmark = pytest.mark.slow

_DEFER = 5


async def test_a_file_follows_a_defer_and_fills_its_placeholder(database_url):
    async with open_school(database_url, limits=False) as school:
        room, rest = school.room(), school.discord.rest
        for command, options in [
            ("wordlist export", {"name": LIST}),
            ("wordlist worksheet", {"name": LIST}),
            ("privacy export", {}),
        ]:
            before = len(rest.log)
            answer = await room.teach(command, **options)
            assert answer.private and answer.message.files
            first, second = rest.log[before:]
            assert (first.body["type"], second.route) == (_DEFER, "edit_reply")


async def test_a_file_goes_by_the_name_that_its_owner_gave_it(database_url):
    async with open_school(database_url, limits=False) as school:
        for name in ("Урок 3.2", "plain"):
            answer = await school.room().teach("scramble start", file=File(f"{name}.txt", b"pumpkin"))
            assert f"started **{name}**" in answer.text


async def test_a_server_with_the_commands_but_not_the_bot_gets_the_invite_link(database_url):
    async with open_school(database_url, limits=False) as school:
        room, discord = school.room(), school.discord
        discord.remove_guild(school.guild)
        await room.teach("match create", name="Cup", list="easy")
        for command, options in [
            ("scramble start", {}),
            ("homework set", {"list": "easy", "words": 3, "due": "3d"}),
            ("daily set", {"time": "8:30"}),
            ("match join", {"name": "Cup"}),
        ]:
            answer = await room.teach(command, **options)
            assert answer.private
            assert (
                f"(<https://discord.com/oauth2/authorize?client_id={discord.bot.id}&scope=bot" in answer.text
            )
        # These need only replies, and an error in the log fails the test.
        for command in ("practice", "scramble help", "privacy export", "settings show", "roster", "report"):
            await room.teach(command)
        await discord.slash(school.teacher, room.channel, "roster", add=room.students[0]).answer(PATIENCE)
        assert not discord.rest.counts["create_message"]


async def test_a_pick_that_comes_while_the_first_is_being_posted_adds_no_lobby(database_url):
    async with open_school(database_url, limits=False) as school:
        first, second = school.room(), school.room()
        panel = (await first.teach("match create", name="Cup", list="easy")).message
        for picks in ([first.channel], [first.channel, second.channel]):
            school.discord.click(school.teacher, panel, "Enter classes", *picks)
        await second.shows("0 joined")
        assert len([each for each in first.channel.messages if "0 joined" in each.text]) == 1


async def test_two_quick_commands_to_join_a_match_post_one_lobby(database_url):
    async with open_school(database_url, limits=False, latency=0.2) as school:
        room = school.room()
        await room.teach("match create", name="Cup", list="easy")
        answers = await together(*(room.teach("match join", name="Cup") for _ in range(2)))
        assert sum("in already" in each.text for each in answers) == room.times_shown("0 joined") == 1


async def test_a_post_that_a_teacher_waits_for_is_sent_again_if_it_gets_no_answer(database_url):
    async def homework(room):
        room.discord.fail("create_message", HANG, channel=room.channel)
        assert "Homework set" in (await room.teach("homework set", list=LIST, words=3, due="3d")).text
        assert sum("Start" in each.buttons for each in room.channel.bot_messages) == 1

    async def lobby(room):
        panel = (await room.teach("match create", name="Cup", list="easy")).message
        room.discord.fail("create_message", HANG, channel=room.channel)
        room.discord.click(room.school.teacher, panel, "Enter classes", room.channel)
        await until(lambda: "#class" in panel.text, "the class is named")
        assert room.times_shown("0 joined") == 1

    async def outage(room):
        room.discord.fail("create_message", 503, times=100, channel=room.channel)
        answer = await room.teach("homework set", list=LIST, words=3, due="3d")
        assert "no homework was set. Discord is not answering" in answer.text

    async with open_school(database_url, limits=False) as school:
        await together(*(each(school.room()) for each in (homework, lobby, outage)))
