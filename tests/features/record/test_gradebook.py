"""A zero in the gradebook means that the student was set the work and solved none of it."""

from tests.features.learning import DAY, WORDS, Board, begin_homework
from tests.features.matches.steps import set_up, start
from tests.features.record.test_figures import gradebook
from tests.features.reports.steps import Seen
from tests.school import word_file


async def test_homework_that_spans_two_weeks_is_marked_whole_in_each(school):
    await school.teacher.slash(school.channel, "roster", add=school.cy)
    await school.env.advance_time(2 * DAY)  # Saturday, so it is due on Tuesday
    await (await begin_homework(school, school.ana)).finish()
    await school.env.advance_time(4 * DAY)
    for period in ("last week", "this week"):
        assert (await gradebook(school, period=period))[1:] == [
            ["ana", "4", "4", "4", "4", "0"],
            ["cy", "0", "0", "0", "4", "0"],
        ]
        text = (await Seen.by(school.teacher, school.channel, period=period)).text
        assert "Not taken part (1)\ncy" in text and "Mark by gradebook.csv" in text


async def test_open_homework_that_was_done_before_the_period_is_no_zero(school):
    await (await begin_homework(school, school.ana)).finish()
    await school.env.advance_time(DAY)
    assert (await gradebook(school, period="today"))[1:] == [["ana", "4", "4", "4", "4", "0"]]


async def test_another_classs_work_is_no_zero_and_headings_name_the_units(school):
    rows = "".join(f"{word},a thing,{number // 2 + 1}\n" for number, word in enumerate(WORDS))
    await school.save_list("Book", f"word,meaning,unit\n{rows}")
    await school.teacher.slash(school.other_channel, "roster", add=school.cy)
    for channel, student, units in (
        (school.channel, school.ana, "1"),
        (school.other_channel, school.ben, "2"),
    ):
        await school.teacher.slash(channel, "homework set", list="Book", words=2, due="3d", units=units)
        await Board(student, await student.click(school.last(channel), label="Start")).finish()
        await school.env.advance_time(60)
    first, second = (f"Homework Book · Unit {unit}, due 4 Jan (of 2)" for unit in (1, 2))
    assert [row[:3] for row in await gradebook(school, list="Book")] == [
        ["Student", first, second],
        ["ana", "2", ""],
        ["ben", "", "2"],
        ["cy", "", "0"],
    ]
    assert (await gradebook(school, student=school.ana))[0][:3] == ["Student", first, "Solved"]


async def test_headings_tell_a_students_game_and_cancelled_homework_from_set_work(school):
    await school.save_list("Book", "word,meaning,unit\nel perro,dog,1\nel gato,cat,2\n")
    await school.start(list="Book", units="2", reverse=True, rounds=1)
    await school.guess(school.ana, "cat")
    await school.env.advance_time(60)
    await school.start(by=school.ana, file=word_file("easy", "Book.txt"), rounds=1)
    await school.guess(school.ana, "easy")
    await school.env.advance_time(60)
    await (await begin_homework(school, school.ana)).answer()
    await school.teacher.slash(school.channel, "homework cancel")
    assert (await gradebook(school))[0][1:4] == [
        "Game Book · Unit 2 · reversed, 1 Jan (of 1)",
        "Student's game Book, 1 Jan (of 1)",
        "Homework Homework, due 4 Jan, cancelled (of 4)",
    ]


async def test_a_class_that_never_took_its_turn_at_a_match_has_zeros(school):
    played, _ = await set_up(school, [1, 1], rounds=1, due="3d")
    await start(school, played.channel)
    await played.answer(played.students[0])
    await school.env.advance_time(4 * DAY)
    rows = await gradebook(school, match="Cup")
    assert [row[:2] for row in rows[1:]] == [["room-a-0", "1"], ["room-b-0", "0"]]
