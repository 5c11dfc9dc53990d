"""An English list's words with no meaning are offered those of the built-in lists."""

import pytest

from bot.services.words.builtin_lists import builtin_deck
from tests.features.lists.steps import FRUIT, assert_harmless, entries_of, pick, run, upload
from tests.school import labels_of, said

SPELLINGS = "Elephant\nto run\na house\nNECESSARY\nphotosynthesis\nflibbertigibbet\nlook after\n"


def meaning_in(name, word):
    return next(entry.meaning for entry in builtin_deck(name).entries if entry.word == word)


async def press(school, shown, label):
    return await school.teacher.click(shown.response, label=label)


async def saved_meanings(school, shown):
    await press(school, shown, "Save")
    return {entry.word: entry.meaning for entry in await entries_of(school)}


async def test_the_offer_is_counted_shown_and_saved(school):
    shown = await upload(school, SPELLINGS)
    assert "No meaning: 7 words. The built-in lists have one for 5, which would leave 2 without" in said(
        shown
    )
    assert meaning_in("general", "elephant") in said(shown)
    assert_harmless(shown)
    shown = await press(school, shown, "Add 5 meanings")
    assert "Added 5 meanings. Still no meaning: 2 words." in said(shown)
    assert await entries_of(school) is None
    assert await saved_meanings(school, shown) == {
        "Elephant": meaning_in("general", "elephant"),
        "to run": meaning_in("easy", "run"),
        "a house": meaning_in("general", "house"),
        "NECESSARY": meaning_in("general", "necessary"),
        "photosynthesis": meaning_in("science", "photosynthesis"),
        "flibbertigibbet": None,
        "look after": None,
    }


@pytest.mark.parametrize("presses", [[], ["Add 5 meanings", "Remove added meanings"]])
async def test_nothing_is_added_unless_the_teacher_wants_it(school, presses):
    shown = await upload(school, SPELLINGS)
    for label in presses:
        shown = await press(school, shown, label)
    assert labels_of(shown.response) == ["Save", "Cancel", "Add 5 meanings"]
    assert set((await saved_meanings(school, shown)).values()) == {None}


async def test_a_teachers_own_cells_stay(school):
    shown = await upload(
        school, "Word,Meaning,Unit\nglacier,slow ice,1\ndrought,,1\nharvest,,2\nvalley,a dip,2\n"
    )
    shown = await press(school, shown, "Add 2 meanings")
    assert "Every word now has one" in said(shown)
    assert await saved_meanings(school, shown) == {
        "glacier": "slow ice",
        "drought": meaning_in("general", "drought"),
        "harvest": meaning_in("general", "harvest"),
        "valley": "a dip",
    }
    assert [entry.units for entry in await entries_of(school)] == [("1",), ("1",), ("2",), ("2",)]


async def test_a_pasted_list_can_then_be_played_as_a_quiz(school):
    form = await run(school, "paste", name="Unit 3")
    shown = await school.teacher.submit_modal(form, {"words": "whisper, borrow, knowledge, thirsty"})
    await press(school, await press(school, shown, "Add 4 meanings"), "Save")
    await school.start(list="Unit 3", mode="quiz")
    assert meaning_in("general", "thirsty") in school.last_text()


async def test_a_meaning_of_another_kind_of_word_is_not_offered(school):
    fitting = ["to whisper", "borrow (v)", "an elephant", "glacier (n.)", "thirsty (adj)", "the library"]
    others = [
        "to duck",
        "To Shield",
        "a whistle (football)",
        "a promise",
        "a patient",
        "bank (river)",
        "to lunar",
    ]
    shown = await upload(school, "\n".join(fitting + others))
    meanings = await saved_meanings(school, await press(school, shown, "Add 6 meanings"))
    assert [word for word, meaning in meanings.items() if not meaning] == others


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("pan,leche,agua,queso,chocolate,pasta", None),
        ("pan,sol,mesa,casa,pie,animal", None),
        ("pain,beurre,orange,salade,fruit,dessert,menu", None),
        ("le pain,la table,le coin,une orange", None),
        ("pain,chat,table,orange,lion,coin", None),
        ("Gift,Hand,Kind,Rock,Winter,Arm", None),
        ("table,orange,lion,elephant", "French"),
    ],
)
async def test_another_language_gets_no_offer(school, words, language):
    shown = await upload(school, words.replace(",", "\n"), **({"language": language} if language else {}))
    assert labels_of(shown.response) == ["Save", "Cancel"]
    assert set((await saved_meanings(school, shown)).values()) == {None}


async def test_words_of_two_languages_get_an_offer_once_they_are_called_english(school):
    words = "table\norange\nlion\n"
    shown = await upload(school, words)
    assert "If these words are English, choose that" in said(shown)
    assert "Add 3 meanings" in labels_of((await pick(school, shown, "language", "en")).response)
    assert "Add 3 meanings" in labels_of((await upload(school, words, language="English")).response)


async def test_a_full_list_hears_nothing_of_it_and_unknown_words_are_counted(school):
    assert "No meaning:" not in said(await upload(school, FRUIT))
    shown = await upload(school, FRUIT + "kumquat,\n")
    assert "No meaning: 1 word." in said(shown)
    assert labels_of(shown.response) == ["Save", "Cancel"]


async def test_added_meanings_do_not_follow_a_correction_into_another_language(school):
    shown = await upload(school, "bread,pain\nbutterfly,beurre\ncheese,fromage\nwater,eau\nsoup,orange\n")
    shown = await press(school, await pick(school, shown, "meaning", "-1"), "Add 4 meanings")
    shown = await pick(school, shown, "word", "1")
    assert await saved_meanings(school, shown) == dict.fromkeys(
        ["pain", "beurre", "fromage", "eau", "orange"]
    )


async def test_uploading_the_same_words_again_changes_nothing_once_the_offer_is_taken(school):
    await press(school, await press(school, await upload(school, SPELLINGS), "Add 5 meanings"), "Save")
    shown = await upload(school, SPELLINGS)
    assert "5 changed" in said(shown)
    assert "No word changes" in said(await press(school, shown, "Add 5 meanings"))
