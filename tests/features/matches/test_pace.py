"""The classes of a live match keep in step, whatever order things happen in."""

from tests.features.matches.steps import finals, set_up, start
from tests.features.reports.steps import WORDS
from tests.school import answer_to, said, text_of


async def pace(school, class_, command, **options):
    return said(await school.teacher.slash(class_.channel, f"scramble {command}", **options))


async def test_next_during_a_pause_moves_every_class_on_together(school):
    classes = quick, slow = await set_up(school, (1, 1), rounds=3)
    await start(school)
    await quick.answer(quick.students[0])
    assert "30 more seconds" in await pace(school, quick, "moretime")
    await pace(school, slow, "pause")
    await pace(school, slow, "next")
    await school.env.advance_time(8)
    assert all("Word 2 of 3" in school.last_text(each.channel) for each in classes)


async def test_a_word_that_ends_during_a_pause_leaves_every_class_paused(school):
    classes = first, second = await set_up(school, (1, 1), rounds=3)
    await start(school)
    await second.answer(second.students[0])
    await school.guess(first.students[0], "my spelling", first.channel)
    await pace(school, first, "pause")
    await pace(school, first, "accept", answer="my spelling")
    await school.restart(down_for=60)
    await school.env.advance_time(60)
    assert all("Standings after word 1" in school.last_text(each.channel) for each in classes)
    assert "Resumed" in await pace(school, first, "resume")
    await school.env.advance_time(8)
    assert all("Word 2 of 3" in school.last_text(each.channel) for each in classes)


async def test_a_latecomer_may_answer_for_as_long_as_any_class_may(school):
    quick, slow = await set_up(school, (1, 1), rounds=2)
    await start(school)
    word = answer_to(school.last(quick.channel), WORDS)
    await quick.answer(quick.students[0])
    await school.env.advance_time(10)
    assert "You got it!" in said(await school.guess(school.ana, word, quick.channel))
    await slow.answer(slow.students[0])
    assert "room-a 100.0\n100% right · 2 of 2 took part" in school.last_text(slow.channel)


async def test_a_class_where_nobody_plays_is_waited_for_once(school):
    first, second, _ = await set_up(school, (1, 1, 0), rounds=3)
    await start(school)
    for each in (first, second):
        await each.answer(each.students[0])
    assert "The word was" not in school.last_text(first.channel)
    await school.env.advance_time(30)
    await school.env.advance_time(8)
    for each in (first, second):
        await each.answer(each.students[0])
    assert "Standings after word 2" in school.last_text(first.channel)


async def test_a_student_who_erases_their_data_is_not_waited_for(school):
    first, second = await set_up(school, (2, 1), rounds=1)
    await start(school)
    for each in (first, second):
        await each.answer(each.students[0])
    leaver = first.students[1]
    await leaver.click((await leaver.slash(first.channel, "privacy delete")).response, label="Delete")
    await school.env.advance_time(8)
    assert "room-a 100.0\n100% right · 1 of 1 took part" in text_of(finals(school, second.channel)[0])


async def test_no_word_is_used_up_while_discord_takes_no_message(school):
    classes = await set_up(school, (1, 1), rounds=3, seconds=10)
    await start(school)
    school.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    for each in classes:
        await each.answer(each.students[0])
    await school.env.advance_time(70)
    school.env.backend.faults.clear()
    await school.env.advance_time(3 + 6)
    for each in classes:
        assert "Word 2 of 3" in school.last_text(each.channel)
        await each.answer(each.students[0])
    assert "room-a 200.0" in school.last_text(classes[0].channel)


async def test_a_class_whose_puzzle_comes_late_gets_all_of_its_time(school):
    prompt, late = await set_up(school, (1, 1), rounds=2, seconds=20)
    school.env.inject_error("POST", f"/channels/{late.channel.id}/messages", status=503, times=None)
    await start(school)
    await prompt.answer(prompt.students[0])
    await school.env.advance_time(15)
    school.env.backend.faults.clear()
    await school.env.advance_time(18)
    await late.answer(late.students[0])
    assert "room-b 100.0" in school.last_text(late.channel)
