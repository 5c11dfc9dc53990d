from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine.lists.entries import Entry
from bot.engine.lists.units import Units, positions_in, title_of
from bot.errors import UserError
from bot.language import LANGUAGES, say, speaking
from tests.engine.table import saying

TWELVE = "|".join(f"Unit {number}" for number in range(1, 13))


def units_of(names):
    return Units([Entry(f"word{place}", units=(name,)) for place, name in enumerate(names.split("|"))])


@pytest.mark.parametrize(
    ("names", "request_", "expected"),
    [
        (TWELVE, "1", "Unit 1"),
        (TWELVE, "unit 1", "Unit 1"),
        (TWELVE, "Unit1", "Unit 1"),
        (TWELVE, "9-11", "Unit 9|Unit 10|Unit 11"),
        (TWELVE, "units 2 – 1", "Unit 1|Unit 2"),
        (TWELVE, "Unit 1 to Unit 3", "Unit 1|Unit 2|Unit 3"),
        (TWELVE, "3, 1,1,", "Unit 1|Unit 3"),
        (TWELVE, "1 and 3", "Unit 1|Unit 3"),
        (TWELVE, "1 3", "Unit 1|Unit 3"),
        (TWELVE, "１－２，０５", "Unit 1|Unit 2|Unit 5"),
        (TWELVE, "Unit 1 (1,200 words), Unit 3 (1 word), 4", "Unit 1|Unit 3|Unit 4"),
        ("Lección 3|Lección 2", "leccion 3", "Lección 3"),
        ("Lección 3|Lección 2", "unit 2-3", "Lección 2|Lección 3"),
        ("7|5|6", "5-6", "5|6"),
        ("Unit 3: Food|Unit 4: 100 verbs", "food", "Unit 3: Food"),
        ("Unit 3: Food|Unit 4: 100 verbs", "4", "Unit 4: 100 verbs"),
        ("Year 7 Unit 6|Year 7 Unit 7", "7", "Year 7 Unit 7"),
        ("Book 1 Unit 2|Book 2 Unit 1|Book 2 Unit 2", "unit 2", "Book 1 Unit 2|Book 2 Unit 2"),
        ("1.1|1.2|1.10|2.1", "1", "1.1|1.2|1.10"),
        ("1.1|1.2|1.10|2.1", "1.10-2", "1.10|2.1"),
        ("Unit 3A|Unit 3B|Unit 4A", "3", "Unit 3A|Unit 3B"),
        ("Unit 3A|Unit 3B|Unit 4A", "3b-4a", "Unit 3B|Unit 4A"),
        ("Lesson 1-1|Lesson 1-2|Lesson 2-1", "1-2", "Lesson 1-2"),
        ("Unit 1|Extras|Unit 2", "1-2", "Unit 1|Unit 2"),
        ("Sport|Food|Pets", "2-3", "Food|Pets"),
        ("Food|Food, drink|Pets", "food, drink,pets", "Food, drink|Pets"),
        ("Day-to-day|Self-care|Pets", "day-to-day - self-care", "Day-to-day|Self-care"),
        ("Food and drink|Food|Drink", "Food and drink", "Food and drink"),
        ("第12課|第3課", "3", "第3課"),
        ("第十二课|第三课|第二十课", "12-20", "第十二课|第二十课"),
        ("Chapter IX|Chapter IV", "4", "Chapter IV"),
        ("All|Some", "all", "All"),
    ],
)
def test_a_request_finds_its_units(names, request_, expected):
    assert "|".join(unit.name for unit in units_of(names).choose(request_)) == expected


@pytest.mark.parametrize(
    "request_", ["1", "1-6", "5-60", "5,x", ",", "5-", "-", "review 5", "food", "5," * 400]
)
def test_a_bad_request_is_told_the_units(request_):
    with pytest.raises(UserError, check=saying("Its units are: Unit 5: Food · Unit 6: More food")):
        units_of("Unit 6: More food|Unit 5: Food").choose(request_)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_unit_can_be_asked_for_as_students_are_shown_it(language):
    with speaking(language):
        shown = say("Unit {number}", number=3)
    assert [unit.name for unit in units_of(TWELVE).choose(shown)] == ["Unit 3"]


def test_a_list_without_units_comes_in_twenties():
    units = Units([Entry(f"word{number}") for number in range(45)])
    assert positions_in(units.choose("1,3")) == [*range(20), *range(40, 45)]
    assert units.choose("all") == []
    with pytest.raises(UserError, check=saying("twenties, as units 1 to 3")):
        units.choose("4")


def test_offers_go_on_after_a_comma_and_size_a_range():
    units = units_of(TWELVE + "|Unit 12")
    assert list(units.offers("1-11,")) == [("1-11, Unit 12", 2)]
    assert next(units.offers("2-4")) == ("2-4", 3)
    assert [value for value, _ in units.offers("2")] == ["Unit 2", "Unit 12"]


@pytest.mark.parametrize(
    ("request_", "title"),
    [("3", "Unit 3"), ("1-4,6", "Unit 1 – Unit 4, Unit 6"), ("1,3,5,7", "Unit 1, … (4 units)")],
)
def test_a_title_names_the_units(request_, title):
    assert title_of(units_of("1|2|3|4|5|6|7").choose(request_)) == title


_texts = st.lists(
    st.sampled_from([*"12３.,-–;:( aé第十", "Unit ", "Food", " to ", "x" * 30]), max_size=6
).map("".join)


@settings(max_examples=50)
@given(st.lists(_texts.filter(lambda name: any(map(str.isalnum, name))), min_size=1, max_size=5), _texts)
def test_every_offer_and_its_label_ask_for_its_unit_and_no_text_is_a_fault(names, typed):
    units = units_of("|".join(names))
    for unit, (value, size) in zip(units.all, units.offers(""), strict=True):
        assert all(unit in units.choose(text) for text in (value, f"{value} ({size} words)"))
    list(units.offers(typed))
    with suppress(UserError):
        units.choose(typed)


def test_a_number_asks_for_its_unit_however_the_rows_spell_it():
    def chosen(request, *units):
        entries = [Entry(f"word{place}", units=names) for place, names in enumerate(units)]
        return [unit.name for unit in Units(entries).choose(request)]

    assert chosen("2", ("Unit 1",), ("Unit 2",), ("2",)) == ["Unit 2", "2"]
    assert chosen("1-2", ("Unit 1",), ("2",), ("Unit 2",)) == ["Unit 1", "2", "Unit 2"]
    assert chosen("2", ("2", "Book 1"), ("3", "Book 2")) == ["2"]
