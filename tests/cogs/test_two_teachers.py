"""Two teachers who move on at the same moment move on once."""

import discord
import pytest

from tests.features.learning import listing
from tests.features.matches.steps import set_up, start
from tests.school import said


@pytest.fixture
def colleague(school):
    role = school.guild.create_role("Colleagues", permissions=discord.Permissions(manage_guild=True))
    return school.guild.add_member(school.env.create_user("colleague"), roles=[role])


async def move_on(school, teacher, how, channel=None):
    if how == "button":
        result = await teacher.click(school.last(channel), label="Next")
    else:
        result = await teacher.slash(channel or school.channel, f"scramble {how}")
    await school.env.advance_time(0.5)
    return said(result)


@pytest.mark.parametrize("first", ["button", "next", "skip"])
@pytest.mark.parametrize("second", ["button", "next", "skip"])
async def test_one_word_ends(school, colleague, first, second):
    await school.start(listing(), rounds=4, answers="everyone")
    await move_on(school, school.teacher, first)
    assert "Word 1 had just ended" in await move_on(school, colleague, second)
    assert "Word 2 of 4" in school.last_text() and "Word 3" not in school.last_text()
    await school.env.advance_time(3)
    await move_on(school, colleague, second)
    assert "Word 3 of 4" in school.last_text()


async def test_the_question_between_words_is_not_passed_over_nor_the_word_after_it(school, colleague):
    await school.start(listing())
    await move_on(school, school.teacher, "next")
    await move_on(school, colleague, "next")
    assert "Word 2" not in school.last_text()
    await school.env.advance_time(5)
    await school.teacher.click(school.last(), label="Yes")
    await move_on(school, colleague, "next")
    assert "Word 2" in school.last_text() and "The word was" not in school.last_text()


@pytest.mark.parametrize("first", ["button", "next", "skip"])
async def test_a_live_match_keeps_its_break_and_then_its_next_word(school, colleague, first):
    classes = here, there = await set_up(school, (1, 1), rounds=3)
    await start(school)
    await move_on(school, school.teacher, first, here.channel)
    assert "had just ended" in await move_on(school, colleague, "next", there.channel)
    assert all("Standings after word 1" in school.last_text(each.channel) for each in classes)
    await school.env.advance_time(3)
    await move_on(school, colleague, "next", there.channel)
    assert "had just ended" in await move_on(school, school.teacher, first, here.channel)
    for each in classes:
        assert "Word 2 of 3" in school.last_text(each.channel)
        assert "Standings" not in school.last_text(each.channel)
