"""`/scramble accept` in a match corrects what each class was shown."""

import pytest

from tests.features.matches.steps import finals, set_up, start
from tests.school import said, text_of

BREAK = 8
SPELLING = "my spelling"


async def accept(school, class_):
    reply = said(await school.teacher.slash(class_.channel, "scramble accept", answer=SPELLING))
    await school.env.advance_time(5)
    return reply


async def refuse_an_answer_in_each_class(school, rounds):
    """Returns the classes, of one and two students, as their first break begins."""
    classes = await set_up(school, (1, 2), rounds=rounds, seconds=60)
    await start(school)
    for each in classes:
        await school.guess(each.students[0], SPELLING, each.channel)
    await school.teacher.slash(classes[0].channel, "scramble next")
    assert all("Nobody got it" in reveal(school, each) for each in classes)
    return classes


def reveal(school, class_):
    (text,) = [text for text in map(text_of, school.public(class_.channel)) if "The word was" in text]
    return text


def assert_reveals_are_corrected(school, classes):
    for each in classes:
        assert f"1 of {len(each.students)} got it" in reveal(school, each)
        assert "Nobody got it" not in reveal(school, each)


@pytest.mark.parametrize("restart", [False, True])
async def test_during_the_break_it_corrects_the_reveal_and_the_standings(school, restart):
    classes = await refuse_an_answer_in_each_class(school, rounds=2)
    if restart:
        await school.restart()
    assert "now counts as right" in await accept(school, classes[0])
    assert_reveals_are_corrected(school, classes)
    for each in classes:
        assert "room-a 100.0" in reveal(school, each)
        assert "room-b 50.0" in reveal(school, each)


async def test_after_the_next_word_has_begun_it_corrects_the_reveal_and_leaves_that_word_open(school):
    classes = await refuse_an_answer_in_each_class(school, rounds=2)
    await school.env.advance_time(BREAK + 1)
    await classes[1].answer(classes[1].students[0])
    assert "now counts as right" in await accept(school, classes[1])
    assert_reveals_are_corrected(school, classes)
    for each in classes:
        assert "room-a 100.0" in reveal(school, each)
        assert "room-b 50.0" in reveal(school, each)
        assert "Word 2 of 2" in school.last_text(each.channel)
    await classes[0].answer(classes[0].students[0])


@pytest.mark.parametrize("restart", [False, True])
async def test_15_minutes_after_the_close_it_corrects_the_reveal_and_the_final_standings(school, restart):
    classes = await refuse_an_answer_in_each_class(school, rounds=1)
    await school.env.advance_time(BREAK)
    assert "room-a 0.0" in text_of(finals(school, classes[0].channel)[-1])
    if restart:
        await school.restart()
    await school.env.advance_time(15 * 60)
    assert "now counts as right" in await accept(school, classes[0])
    assert_reveals_are_corrected(school, classes)

    await school.restart()
    asked = said(await school.teacher.slash(school.channel, "match standings", name="Cup"))
    assert [len(finals(school, each.channel)) for each in classes] == [2, 2]
    for shown in (asked, *(text_of(finals(school, each.channel)[-1]) for each in classes)):
        assert "room-a 100.0" in shown
        assert "room-b 50.0" in shown


async def test_long_after_the_close_it_is_refused_and_changes_nothing(school):
    classes = await refuse_an_answer_in_each_class(school, rounds=1)
    await school.env.advance_time(BREAK)
    await school.env.advance_time(20 * 60)
    assert "nothing to accept" in await accept(school, classes[0])
    (final,) = finals(school, classes[0].channel)
    assert "room-a 0.0" in text_of(final)


@pytest.mark.parametrize("when", ["next word", "class finished", "match closed"])
async def test_with_a_deadline_it_corrects_the_count_and_keeps_the_word_secret(school, when):
    first, _ = await set_up(school, (2, 1), rounds=2 if when == "next word" else 1, due="3d")
    await start(school, first.channel)
    await school.guess(first.students[0], SPELLING, first.channel)
    await school.teacher.slash(first.channel, "scramble next")
    result = school.last(first.channel)
    assert "Nobody got it" in text_of(result)
    if when == "match closed":
        await school.teacher.slash(first.channel, "match close", name="Cup")
    if when != "next word":
        await school.env.advance_time(15 * 60)

    assert "now counts as right" in await accept(school, first)
    (corrected,) = [text_of(each) for each in school.public(first.channel) if each.id == result.id]
    assert "1 of 2 got it" in corrected
    assert "Nobody got it" not in corrected
    assert "The word was" not in corrected
    if when != "match closed":
        await school.teacher.slash(first.channel, "match close", name="Cup")
    assert "room-a 50.0" in text_of(finals(school, first.channel)[-1])
