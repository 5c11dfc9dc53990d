"""A quiz shows words and other words' meanings, and recall shows meanings. None may be a secret's."""

import pytest

from tests.features.learning import Board, begin_homework, close_match, open_match
from tests.features.meaning_games.playing import MODES, answer, choices_in, finish, listing, word_asked
from tests.school import answer_to, labels_of, parts_of, said, text_of

SECRET = {"garden": "a place for plants"}
FREE = {"pencil": "it writes", "rabbit": "it hops", "castle": "a fortress"}
WORDS = SECRET | FREE


def shows_the_secret(*messages):
    shown = "\n".join(text_of(each) + repr(parts_of(each)) for each in messages)
    return "garden" in shown or "plants" in shown


async def a_match(school):
    await open_match(school, ["garden"])


async def a_reversed_match(school):
    await school.save_list("Cup words", listing({"huerto": "garden"}))
    await school.teacher.slash(
        school.other_channel, "match create", name="Cup", list="Cup words", reverse=True
    )


async def a_class_game(school):
    await school.start(listing(SECRET), channel=school.other_channel)


async def a_daily_word(school):
    await school.save_list("Daily", listing(SECRET))
    await school.teacher.slash(school.other_channel, "daily set", time="0:05", list="Daily")
    await school.env.advance_time(301)


@pytest.mark.parametrize("keep_secret", [a_match, a_reversed_match, a_class_game, a_daily_word])
async def test_a_class_quiz_neither_asks_nor_offers_a_secret_word(school, keep_secret):
    await keep_secret(school)
    await school.start(listing(WORDS), mode="quiz", rounds=4)
    for _ in FREE:
        assert sorted(choices_in(school.last())) == sorted(FREE.values())
        assert not shows_the_secret(school.last())
        await answer(school.ana, school.last(), WORDS)
    assert "The words that are left are secret" in school.last_text()
    assert not shows_the_secret(*school.public())


@pytest.mark.parametrize("in_dm", [False, True])
@pytest.mark.parametrize("mode", MODES)
async def test_practice_shows_nothing_of_a_students_open_homework_word(school, mode, in_dm):
    await begin_homework(school, school.ana, ["garden"])
    await school.save_list("Home", listing(WORDS))
    if in_dm:
        student, file = school.ana.user, ("home.csv", listing(WORDS).encode())
        await student.slash("scramble start", file=file, mode=mode, rounds=4)
        for _ in FREE:
            puzzle = school.last(student.dm_channel)
            assert not shows_the_secret(puzzle)
            await answer(student, puzzle, WORDS)
        assert "The words that are left are secret" in school.last_text(student.dm_channel)
        return
    board = (await school.ana.slash(school.channel, "practice", list="Home", mode=mode)).response
    for _ in FREE:
        assert not shows_the_secret(board)
        board = (await answer(school.ana, board, WORDS)).response
    assert "You solved 3 of 3" in text_of(board)


@pytest.mark.parametrize("mode", MODES)
async def test_the_open_word_is_kept_out_of_practice_until_its_reveal(school, mode, words_in_file_order):
    await school.save_list("Home", listing(WORDS))
    await school.start(list="Home", mode=mode, rounds=1, answers="everyone")
    practice = await school.ana.slash(school.channel, "practice", list="Home")
    assert sorted(await Board(school.ana, practice, WORDS).finish()) == sorted(FREE)
    await school.teacher.slash(school.channel, "scramble next")
    board = (await school.ana.slash(school.channel, "practice", list="Home", mode=mode)).response
    assert (await finish(school.ana, board, WORDS))[0] == ["garden"]


@pytest.mark.parametrize("mode", MODES)
async def test_a_match_takes_the_open_question_off_its_card(school, mode, words_in_file_order):
    await school.start(listing(WORDS), mode=mode, rounds=4)
    assert shows_the_secret(school.last())
    await a_match(school)
    await school.env.advance_time(6)
    assert not shows_the_secret(*school.public()) and "counts against nobody" in school.last_text()
    await close_match(school)
    for _ in FREE:
        await answer(school.ana, school.last(), WORDS)
    assert word_asked(school.last(), WORDS) == "garden"


async def test_a_student_cannot_keep_a_word_from_a_teachers_quiz(school):
    await school.start(listing(SECRET), by=school.ana, channel=school.other_channel)
    await school.start(listing(WORDS), mode="quiz", rounds=4)
    for _ in FREE:
        await answer(school.ben, school.last(), WORDS)
    assert word_asked(school.last(), WORDS) == "garden"
    await school.env.advance_time(1)
    assert "stays secret" in school.last_text(school.other_channel)


@pytest.mark.parametrize("mode", ["meanings", *MODES])
async def test_a_reversed_game_never_deals_the_answer_that_another_teachers_class_is_on(school, mode):
    await school.start(listing({"huerto": "garden"}), channel=school.other_channel)
    words = listing({"huerto": "garden", "conejo": "rabbit", "castillo": "castle"})
    await school.start(words, mode=mode, reverse=True, rounds=3)
    for _ in range(2):
        await school.ana.send(school.channel, "?")
        await school.teacher.slash(school.channel, "scramble skip")
        await school.env.advance_time(6)
    assert "The words that are left are secret" in school.last_text()
    assert not any("huerto" in text_of(each) + repr(parts_of(each)) for each in school.public())
    assert "You got it" in said(await school.guess(school.ben, "huerto", school.other_channel))


async def test_a_quiz_whose_wrong_choices_are_all_secret_says_so(school):
    await open_match(school, list(FREE))
    assert 'in use by the match "Cup"' in said(await school.start(listing(WORDS), mode="quiz"))
    await school.start(listing(WORDS))
    assert answer_to(school.last(), WORDS) == "garden"


@pytest.mark.parametrize("mode", MODES)
async def test_no_button_form_or_board_holds_the_answer(school, mode):
    await school.start(listing(WORDS), mode=mode, answers="everyone")
    puzzle = school.last()
    word = word_asked(puzzle, WORDS)
    replies = [
        await school.ana.slash(school.channel, f"scramble {name}") for name in ("status", "meaning", "hint")
    ]
    replies += [
        await school.ana.click(puzzle, label=each) for each in {"Answer", "Next"} & {*labels_of(puzzle)}
    ]
    for reply in replies:
        shown = said(reply) + repr(reply.modal) + repr(reply.response and parts_of(reply.response))
        if mode == "recall":
            assert word not in shown
        else:
            assert len({shown.count(meaning) for meaning in WORDS.values()}) == 1
