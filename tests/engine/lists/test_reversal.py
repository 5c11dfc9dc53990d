import pytest

from bot.engine.lists.entries import Entry
from bot.engine.lists.reversal import reverse


@pytest.mark.parametrize(
    "meaning",
    [
        "the car; automobile",
        "to get up",
        "ice cream",
        "to meet, to see",
        "to play (a game; music)",
        "学校",
        "たべもの",
    ],
)
def test_a_short_meaning_becomes_the_word(meaning):
    entry = Entry(
        "palabra", meaning, scramble="arbalap", sentence="Una palabra.", reading="pa", also=("voz",)
    )
    assert reverse([entry]) == ([Entry(meaning, "palabra")], [])


@pytest.mark.parametrize(
    "meaning", [None, "", "?", "great wealth", "a place where plants grow", "种植花草树木的地方", "x" * 61]
)
def test_a_definition_is_passed_over(meaning):
    assert reverse([Entry("word", meaning), Entry("perro", "dog")]) == (
        [Entry("dog", "perro")],
        [Entry("word", meaning)],
    )


def test_words_with_one_meaning_become_one_entry():
    entries = [
        Entry("el coche", "car", units=("1",)),
        Entry("rojo", "red"),
        Entry("el carro", "Car", units=("2", "1")),
    ]
    assert reverse(entries) == (
        [Entry("car", "el coche; el carro", units=("1", "2")), Entry("red", "rojo")],
        [],
    )


def test_a_definition_after_a_short_meaning_is_dropped():
    assert reverse([Entry("frugal", "thrifty; careful with money")]) == ([Entry("thrifty", "frugal")], [])


def test_a_phrase_is_translated_by_a_phrase():
    assert reverse([Entry("¿Cómo estás?", "How are you?")]) == ([Entry("How are you?", "¿Cómo estás?")], [])


def test_the_rest_of_the_list_decides_a_meaning_of_a_few_words():
    translations = [Entry(f"palabra{number}", f"word{number}") for number in range(12)]
    definitions = [Entry(f"word{number}", f"a thing that has {number} legs") for number in range(12)]
    assert reverse([*translations, Entry("bachillerato", "high school diploma")])[1] == []
    assert reverse([*translations, Entry("familia", "family, members of a family")])[1] == []
    assert reverse([*definitions, Entry("panic", "sudden fear"), Entry("abhor", "to hate")]) == (
        [Entry("to hate", "abhor")],
        [*definitions, Entry("panic", "sudden fear")],
    )
