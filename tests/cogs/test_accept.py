"""`/scramble accept` says which word it counts an answer for, and asks if that is unclear."""

import pytest

from tests.features.learning import WORDS, listing, post_daily_word, results_from
from tests.features.matches.steps import set_up, start
from tests.school import answer_to, labels_of, said

pytestmark = pytest.mark.usefixtures("words_in_file_order")


async def accept(school, channel=None):
    return await school.teacher.slash(channel or school.channel, "scramble accept", answer="Yard")


async def solved(school, source="game"):
    return [(row.user_id, row.word) for row in await results_from(school, source) if row.solved]


async def given_for_two_words(school):
    await school.start(listing(), rounds=4, answers="everyone")
    await school.guess(school.ana, "yard")
    await school.teacher.slash(school.channel, "scramble next")
    await school.env.advance_time(20)
    await school.guess(school.ben, "yard")
    return (await accept(school)).response


async def test_the_reply_names_the_word(school):
    await school.start(listing(), rounds=4, answers="everyone")
    await school.guess(school.ana, "yard")
    assert "Yard now counts as right for garden, for 1 player" in said(await accept(school))


@pytest.mark.parametrize(("label", "word"), [("garden (word 1)", "garden"), ("window (word 2)", "window")])
async def test_it_asks_which_of_two_words_is_meant(school, label, word):
    question = await given_for_two_words(school)
    assert await solved(school) == []
    await school.restart()
    assert f"right for {word}, for 1 player" in said(await school.teacher.click(question, label=label))
    assert await solved(school) == [((school.ana if word == "garden" else school.ben).id, word)]


async def test_a_choice_that_has_become_too_old_changes_nothing(school):
    question = await given_for_two_words(school)
    await school.teacher.slash(school.channel, "scramble next")
    assert "Nobody gave that answer" in said(await school.teacher.click(question, label="garden (word 1)"))
    assert await solved(school) == []


async def test_it_asks_across_the_games_of_a_channel(school):
    puzzle = await post_daily_word(school)
    word = answer_to(puzzle, WORDS)
    await school.answer(school.ana, puzzle, "yard")
    await school.start(listing(["castle"]), rounds=1)
    await school.answer(school.ben, school.last(), "yard")
    question = (await accept(school)).response
    assert labels_of(question) == ["castle (word 1)", f"{word} (Word of the day)"]
    await school.teacher.click(question, label=labels_of(question)[1])
    assert (await solved(school, "daily"), await solved(school)) == ([(school.ana.id, word)], [])


async def test_in_a_live_match_the_chosen_word_is_corrected_in_every_class(school):
    classes = await set_up(school, (1, 1), rounds=3)
    await start(school)
    for _ in range(2):
        await school.env.advance_time(20)
        for each in classes:
            await school.guess(each.students[0], "yard", each.channel)
        await school.teacher.slash(classes[0].channel, "scramble next")
    question = (await accept(school, classes[0].channel)).response
    await school.teacher.click(question, label="avalanche (word 1)")
    assert sorted(await solved(school, "match")) == [(each.students[0].id, "avalanche") for each in classes]
