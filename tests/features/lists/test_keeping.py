"""A list that is uploaded again or edited stays one list, in the right language, with each word once."""

import pytest

from bot.engine.lists.entries import Entry
from tests.features.home.test_home import fill
from tests.features.lists.steps import FRUIT, attached, entries_of, run, save, upload
from tests.school import said

SPANISH = "word,meaning\nel coche,car\nel perro,dog\nla manzana,apple\nla ventana,window\n"
FRENCH_OR_ENGLISH = "word,meaning\npain,bread\ntable,a desk\nlion,a big cat\n"
FORMS = (
    'word,meaning\nel perro,dog\ncasa,house\n"el coche, el carro",car\nrojo/roja,red\nel papá,dad\n'
    "el capital,money\nla capital,chief city\nbanco (río),shoal\n"
)


async def language_of(school):
    return (await school.bot.services.lists.get(school.guild.id, "Unit 3")).deck.language


async def test_a_guessed_language_is_guessed_again(school):
    await save(school, FRUIT)
    await run(school, "options", name="Unit 3", accents="required")
    await run(school, "add", name="Unit 3", word="melon")
    await save(school, SPANISH)
    assert await language_of(school) == "es"
    await save(school, FRUIT)
    assert await language_of(school) == "en"


@pytest.mark.parametrize("by", ["upload", "options"])
async def test_a_chosen_language_stays_even_if_it_was_also_the_guess(school, by):
    await save(school, FRUIT, **({"language": "English"} if by == "upload" else {}))
    if by == "options":
        await run(school, "options", name="Unit 3", language="English")
    await run(school, "add", name="Unit 3", word="melon")
    for _ in range(2):
        await save(school, SPANISH)
        assert await language_of(school) == "en"


@pytest.mark.parametrize(
    ("words", "stored", "then", "expected"),
    [
        ("apple,banana,cherry", "en", SPANISH, "es"),
        ("el coche,el perro,la ventana", "en", SPANISH, "es"),
        ("el coche,el perro,la ventana", "es", FRUIT, "en"),
        ("pain,table,lion", "fr", FRENCH_OR_ENGLISH, "fr"),
        ("afal,ceffyl,llyfr", "Welsh", FRUIT, "Welsh"),
    ],
)
async def test_a_list_with_no_record_keeps_only_a_language_that_was_no_guess(
    school, words, stored, then, expected
):
    services = school.bot.services
    deck = await services.decks.make([*map(Entry, words.split(","))], stored)
    await services.lists.save(school.guild.id, "Unit 3", deck)
    await save(school, then)
    assert await language_of(school) == expected


@pytest.mark.parametrize(
    "name", ["Spanish Y9", "Unit 3: Food & drink", "Español 9º", "日本語", "Урок 3", "🍎", "+++"]
)
async def test_an_export_replaces_its_list_however_its_file_was_renamed(school, name):
    for each in ("Тест 3", name):
        await save(school, FRUIT, each)
    file_name, data = await attached(await run(school, "export", name=name))
    stem = file_name.removesuffix(".csv")
    in_ascii = stem.encode("ascii", "ignore").decode()
    for each in {stem, in_ascii, stem.replace("-", "_"), f"{stem} (1)", f"{in_ascii}_1", f"{stem} - {stem}"}:
        shown = await fill(school, "Upload a list", file=(f"{each}.csv", data))
        assert f"{name} · 3 words" in said(shown) and "No word changes" in said(shown), each


async def test_a_file_with_only_a_like_name_replaces_nothing(school):
    for name in ("Unit 1.2", "Unit 1-2", "Unit", "Урок 3"):
        await save(school, FRUIT, name)
    for stem in ("Unit 12", "Unit_1", "3"):
        assert "Replaces" not in said(
            await fill(school, "Upload a list", file=(f"{stem}.csv", FRUIT.encode()))
        )
    asked = await fill(school, "Upload a list", file=("Unit-1-2.csv", FRUIT.encode()))
    assert 'could be for "Unit 1-2" or "Unit 1.2"' in said(asked)


@pytest.mark.parametrize(
    ("word", "meaning", "expected"),
    [
        ("perro", "hound", Entry("el perro", "hound")),
        ("Carro", "auto", Entry("el coche, el carro", "auto")),
        ("roja", "scarlet", Entry("rojo/roja", "scarlet")),
        ("banco", "sandbank", Entry("banco (río)", "sandbank")),
        ("la casa", None, Entry("la casa", "house")),
        ("la casa", "house, home", Entry("la casa", "house, home")),
        ("el capital", "funds", Entry("el capital", "funds")),
    ],
)
async def test_add_changes_the_word_that_is_there_in_another_form(school, word, meaning, expected):
    await save(school, FORMS, language="Spanish")
    given = {"meaning": meaning} if meaning else {}
    assert said(await run(school, "add", name="Unit 3", word=word, **given)).startswith("Changed in")
    entries = await entries_of(school)
    assert expected in entries and len(entries) == 8


@pytest.mark.parametrize("word", ["la papa", "banco (dinero)", "la perro", "casa (empresa)"])
async def test_add_keeps_another_word_apart_and_names_the_one_like_it(school, word):
    await save(school, FORMS, language="Spanish")
    before = await entries_of(school)
    assert "The list also has" in said(await run(school, "add", name="Unit 3", word=word, meaning="other"))
    assert await entries_of(school) == (*before, Entry(word, "other"))


async def test_a_word_that_fits_two_or_none_changes_nothing(school):
    await save(school, FORMS, language="Spanish")
    before = await entries_of(school)
    for command in ("add", "remove"):
        assert "could be “el capital” or “la capital”" in said(
            await run(school, command, name="Unit 3", word="capital")
        )
    assert "“el perro” is in that list already" in said(await run(school, "add", name="Unit 3", word="perro"))
    assert "Did you mean “el papá”?" in said(await run(school, "remove", name="Unit 3", word="papa"))
    assert await entries_of(school) == before


async def test_remove_finds_a_word_by_any_of_its_answers(school):
    await save(school, FORMS, language="Spanish")
    for word in ("perro", "el carro", "ROJA", "banco", "la capital", "capital"):
        assert "Removed from" in said(await run(school, "remove", name="Unit 3", word=word))
    assert [entry.word for entry in await entries_of(school)] == ["casa", "el papá"]


async def test_an_improved_cell_is_previewed_as_a_change(school):
    await save(school, FORMS, language="Spanish")
    shown = said(await upload(school, FORMS.replace("casa", "la casa")))
    assert "1 changed: la casa" in shown and "removed" not in shown
