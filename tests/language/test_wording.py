"""What is stored in no language, and put into words for each reader."""

import pytest
from sqlalchemy import select

from bot.engine.reasons import EngineError, Reason
from bot.language import say, speaking
from bot.services.words.narrowing import worded_part
from bot.storage.tables import homework
from bot.wording.errors import explain
from tests.features.learning import WORDS, listing
from tests.language.student import LIST, LISTING, Student
from tests.language.vocabulary import foreign_words
from tests.school import text_of, word_file

pytestmark = pytest.mark.usefixtures("words_in_file_order")


@pytest.mark.parametrize("reason", [each for each in Reason if each is not Reason.NOBODY_GAVE_IT])
def test_each_reason_that_a_student_can_meet_is_translated(reason):
    numbers = dict.fromkeys(("guesses", "seconds", "choices", "index", "last", "number", "total"), 2)
    with speaking("ja"):
        text = explain(EngineError(reason, mode="swap", given="ж", names=["Еда"], **numbers))
    assert text and "{" not in text and not foreign_words(text, "ja")


@pytest.mark.parametrize(
    "part", ["Unit 3 · reversed", "reversed", "Unit 1 – Unit 4, Еда", "Unit 1, … (1,200 units)"]
)
def test_a_stored_part_is_worded(part):
    assert worded_part(part) == part
    with speaking("ja"):
        assert not foreign_words(worded_part(part), "ja")


def test_a_lists_own_names_for_its_units_are_kept():
    with speaking("ja"):
        assert worded_part("Unit 3: Food · drink") == "Unit 3: Food · drink"
        assert worded_part("Unit 1, Food").endswith("Food")


async def test_titles_are_stored_in_no_language(school, monkeypatch):
    student = Student(school, monkeypatch, "ja", "ja")
    await school.save_list(LIST, "огород,где растут овощи\nокно,стекло в стене")
    await student.teach("settings language", name="ja")
    await student.teach("homework set", list=LIST, words=2, due="3d", units="1")
    await student.press(student.last(), "homework_start")
    assert not student.faults
    assert await school.rows(select(homework.c.part)) == [("Unit 1",)]
    assert [each.origin.heading for each in school.bot.services.sessions] == [f"Homework · {LIST} · Unit 1"]


async def test_a_board_is_closed_in_the_language_that_it_was_opened_in(school):
    await school.bot.services.guilds.change(school.guild.id, language="es")
    await school.start(listing(), mode="meanings")
    board = (await school.ben.slash(school.channel, "scramble status")).response
    await school.bot.services.guilds.change(school.guild.id, language="en")
    await school.guess(school.ana, WORDS[0])
    with speaking("es"):
        assert text_of(board) == say("That word is over.") != "That word is over."


async def test_a_game_in_a_dm_keeps_its_players_language_after_a_restart(school, monkeypatch):
    student = Student(school, monkeypatch, "es", "en")
    student.set_locale("es")
    await student.run_in_dm("scramble start", file=word_file(LISTING, "вещи.csv"), mode="meanings")
    await school.restart()
    for typed, expected in (("жж", "Wrong, try again"), ("огород", "You got it!"), ("não", "Goodbye!")):
        await student.type_in_dm(typed)
        with speaking("es"):
            assert say(expected) in school.last_text(student.me.user.dm_channel)
    assert not student.faults
