"""`/scramble accept` for the word of the day."""

import pytest

from tests.features.learning import DAY, listing, post_daily_word, results_from
from tests.school import labels_of, said

SPELLING = "my spelling"


async def accept(school):
    reply = said(await school.teacher.slash(school.channel, "scramble accept", answer=SPELLING))
    await school.env.advance_time(5)
    return reply


async def refuse_an_answer(school):
    await post_daily_word(school)
    await school.guess(school.ana, SPELLING)
    await school.guess(school.ben, "zzz")


async def test_an_answer_accepted_today_is_counted_in_tomorrows_reveal(school):
    await refuse_an_answer(school)
    await school.start(listing(["castle"]), rounds=1)
    await school.guess(school.cy, "castle")
    assert "for 1 player" in await accept(school)
    assert "1 of 2 have solved" in said(await school.teacher.slash(school.channel, "daily status"))
    await school.env.advance_time(DAY)
    assert "1 of 2 got it" in school.last_text()


@pytest.mark.parametrize("restart", [False, True])
async def test_yesterdays_reveal_is_corrected_for_15_minutes(school, restart):
    await refuse_an_answer(school)
    await school.env.advance_time(DAY)
    assert "Nobody got it" in school.last_text()
    if restart:
        await school.restart()
    await school.env.advance_time(15 * 60 - 1)
    assert "for 1 player" in await accept(school)
    assert len(school.cards()) == 2
    assert "1 of 2 got it" in school.last_text()
    assert "Nobody got it" not in school.last_text()
    assert "Answer" in labels_of(school.last())
    assert [row.user_id for row in await results_from(school, "daily") if row.solved] == [school.ana.id]


async def test_the_reveal_of_a_stopped_word_is_corrected(school):
    await refuse_an_answer(school)
    await school.teacher.slash(school.channel, "daily stop")
    assert "Nobody got it" in school.last_text()
    await school.env.advance_time(15 * 60)
    assert "for 1 player" in await accept(school)
    assert "1 of 2 got it" in school.last_text()
