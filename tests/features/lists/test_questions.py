"""A doubt about a file is put to its teacher, and nothing is saved until it is answered."""

from copy import copy, deepcopy

import pytest

from bot.engine.lists.entries import Entry
from tests.faults.lesson import PATIENCE, open_school
from tests.features.lists.steps import (
    FRUIT,
    HOSTILE,
    assert_harmless,
    attach,
    entries_of,
    menu,
    pick,
    run,
)
from tests.school import labels_of, said, word_file
from tests.standin import File
from tests.standin.model import parts

EITHER = "Inglés,Español\ncar,el coche\nshop,la tienda\nwater,el agua\n"
TWO_DOUBTS = (
    "Week,Unit,Inglés,Español\n1,A,car,el coche\n2,A,shop,la tienda\n3,A,water,el agua\n4,B,window,la ventana\n"
    "5,B,cheese,el queso\n6,B,elephant,\n"
)


async def answer(school, shown, text):
    label = next(each for each in labels_of(shown.response) if text in each)
    return await school.teacher.click(shown.response, label=label)


async def paste(school, text):
    return await school.teacher.submit_modal(await run(school, "paste", name="Unit 3"), {"words": text})


@pytest.mark.parametrize("send", [attach, paste])
@pytest.mark.parametrize(
    ("studied", "first"), [("Español", Entry("el coche", "car")), ("Inglés", Entry("car", "el coche"))]
)
async def test_save_waits_for_the_answer(school, send, studied, first):
    shown = await send(school, EITHER)
    assert "el coche" in said(shown) and "car" in said(shown)
    assert labels_of(shown.response)[2:] == ["Something else", "Cancel"]
    assert not menu(shown, "word")
    await answer(school, await answer(school, shown, studied), "Save")
    assert (await entries_of(school))[0] == first


async def test_something_else_leads_to_the_menus_and_undo_asks_again(school):
    shown = await answer(school, await attach(school, EITHER), "Something else")
    shown = await pick(school, shown, "meaning", "every")
    assert "Save" in labels_of(shown.response)
    assert "Something else" in labels_of((await answer(school, shown, "Undo")).response)


async def test_hostile_samples_stay_text(school):
    rows = "".join(f"{text} car,{text} el coche\n" for text in HOSTILE)
    shown = await attach(school, EITHER.replace("\n", "\n" + rows, 1))
    assert "Something else" in labels_of(shown.response)
    assert_harmless(shown)


async def test_a_one_game_file_plays_the_best_reading_and_tells_only_its_host(school):
    started = await school.teacher.slash(school.channel, "scramble start", file=word_file(EITHER))
    (note,) = started.followups
    assert note.ephemeral and "I took: " in note.content and "`word` and `meaning`" in note.content
    assert school.bot.services.sessions.running_at(school.channel.id)
    assert "I took" not in school.last_text()


async def test_a_clean_one_game_file_gets_no_note(school):
    assert not (await school.teacher.slash(school.channel, "scramble start", file=word_file(FRUIT))).followups


@pytest.mark.slow
async def test_a_button_that_is_out_of_date_neither_saves_nor_answers(database_url):
    async with open_school(database_url) as school:
        discord, teacher = school.discord, school.teacher

        async def press(message, label):
            return (await discord.click(teacher, message, label).answer(PATIENCE)).text

        def as_shown(message):
            """The message as a phone that missed later edits still has it, and its first button."""
            old = copy(message)
            old.components = deepcopy(message.components)
            return old, next(each["label"] for each in parts(old.components) if "label" in each)

        file = File("list.csv", TWO_DOUBTS.encode())
        command = discord.slash(
            teacher, school.room("room", 1).channel, "wordlist upload", name="A", file=file
        )
        message = (await command.answer(PATIENCE)).message
        asked, first_answer = as_shown(message)
        assert "Which gives the units" in await press(message, first_answer)
        assert "Which gives the units" in await press(asked, first_answer)
        await press(message, as_shown(message)[1])
        ready, _ = as_shown(message)
        await press(message, "Undo corrections")
        for label in ("Add 1 meaning", "Save"):
            assert "Which are students learning" in await press(as_shown(ready)[0], label)
        for _ in range(2):
            await press(message, as_shown(message)[1])
        assert "Saved **A**" in await press(message, "Save")
