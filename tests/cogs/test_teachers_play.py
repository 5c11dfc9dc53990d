"""A teacher may answer, but takes no place and costs no student a word."""

import discord
import pytest

from tests.features.learning import listing, results_from
from tests.school import said, text_of

pytestmark = pytest.mark.usefixtures("words_in_file_order")


async def marks(school, student, source="game"):
    return [row.mark for row in await results_from(school, source) if row.user_id == student.id]


async def promote(school, member):
    role = school.guild.create_role("Colleagues", permissions=discord.Permissions(manage_guild=True))
    await school.env.settle()
    with school.env.time_context():
        found = await school.bot.get_guild(school.guild.id).fetch_member(member.id)
        await found.add_roles(discord.Object(role.id))
    await school.env.settle()


async def test_where_everyone_answers_a_teacher_is_in_no_count_and_no_place(school):
    await school.start(listing(), rounds=3, answers="everyone")
    for word in ("garden", "window"):
        assert "1st" not in said(await school.guess(school.teacher, word))
        await school.guess(school.ben, "zzz")
        await school.guess(school.ana, "zzz")
        assert "1st" in said(await school.guess(school.ana, word))
        await school.teacher.slash(school.channel, "scramble next")
        assert "1 of 2 got it" in school.last_text() and "🥇 ana" in school.last_text()
        assert "teacher" not in school.last_text()
    await school.guess(school.teacher, "pencil")
    await school.teacher.slash(school.channel, "scramble next")
    end = school.last_text()
    assert "Nobody got it" in end and "🥇 ana" in end and "and 1 more player" in end and "teacher" not in end


async def test_a_teacher_is_not_the_best_swapper(school):
    await school.start("cta:cat\n", mode="swap", rounds=1, answers="everyone")
    await school.teacher.slash(school.channel, "scramble swap", first=1, second=2)
    await school.guess(school.ana, "cat")
    await school.teacher.slash(school.channel, "scramble next")
    assert "1 of 1 got it" in school.last_text() and "Best" not in school.last_text()


async def test_a_teacher_who_shows_how_on_the_first_word_takes_no_medal(school):
    await school.start(listing(), rounds=3)
    for player, word in ((school.teacher, "garden"), (school.teacher, "window"), (school.ana, "pencil")):
        await school.env.advance_time(5)
        await school.guess(player, word)
    assert "🥇 ana" in school.last_text() and "teacher" not in school.last_text()
    assert await marks(school, school.ana) == ["unaided"]


@pytest.mark.parametrize("endless", [False, True])
async def test_in_a_race_with_students_the_word_stays_theirs_to_win(school, endless):
    await school.start(listing(), **({"endless": True} if endless else {"rounds": 3}))
    await school.guess(school.ana, "zzz")
    assert "stays open" in said(await school.guess(school.teacher, "garden"))
    await school.env.advance_time(5)
    assert "You got it" in said(await school.guess(school.ana, "garden"))
    assert "ana: You got it!" in school.last_text() and "teacher" not in school.last_text()
    assert await marks(school, school.ana, "endless" if endless else "game") == ["helped"]


async def test_a_word_whose_answer_a_teacher_typed_is_no_miss_for_those_who_left_it(school):
    await school.start(listing(), rounds=3)
    await school.guess(school.ana, "garden")
    await school.env.advance_time(5)
    await school.teacher.send(school.channel, "window")
    assert "stays open" in school.last_text()
    await school.teacher.slash(school.channel, "scramble next")
    assert await marks(school, school.ana) == ["unaided"]


async def test_an_endless_games_leaders_are_students(school):
    await school.start(listing(), endless=True)
    for player, word in ((school.teacher, "garden"), (school.teacher, "window"), (school.ana, "pencil")):
        await school.env.advance_time(5)
        await school.guess(player, word)
    await school.teacher.slash(school.channel, "scramble stop")
    assert "🥇 ana" in school.last_text() and "🥈" not in school.last_text()


@pytest.mark.parametrize("seen_by", ["answer", "stop", "another command"])
async def test_someone_who_becomes_a_teacher_during_a_game_loses_their_place(school, seen_by):
    await school.start(listing(), rounds=4, answers="everyone")
    await school.guess(school.ben, "garden")
    await school.guess(school.ana, "zzz")
    await school.guess(school.ana, "garden")
    await school.teacher.slash(school.channel, "scramble next")
    assert "🥇 ben" in school.last_text()
    await promote(school, school.ben)
    if seen_by == "answer":
        await school.guess(school.ben, "window")
    elif seen_by == "another command":
        await school.ben.slash(school.other_channel, "scramble help")
    await (school.ben if seen_by == "stop" else school.teacher).slash(school.channel, "scramble stop")
    assert "🥇 ana" in school.last_text() and "ben" not in text_of(school.last())


async def test_a_vote_to_skip_does_not_wait_for_a_teacher_who_has_solved_the_word(school):
    await school.start(listing(), endless=True)
    await school.guess(school.ana, "zzz")
    await school.guess(school.teacher, "garden")
    assert "Skipped" in said(await school.ana.slash(school.channel, "scramble skip"))
