import pickle

import pytest

from bot.errors import UserError
from bot.language import Phrase, counted, decimal, listed, ordinal, say, say_count


@pytest.mark.parametrize("text", ["1st", "2nd", "3rd", "4th", "11th", "12th", "21st", "113th", "1,002nd"])
def test_places_in_english(text):
    assert ordinal(int(text[:-2].replace(",", ""))) == text


def test_a_users_braces_stay_text():
    assert say("Hello, {name}", name="{name} {0}") == "Hello, {name} {0}"
    assert say_count("{n} word", "{n} words", 1200) == "1,200 words"
    assert say("") == ""


def test_lists_and_figures_in_english():
    assert [listed("ABCD"[:size], 3) for size in range(5)] == [
        "",
        "A",
        "A and B",
        "A, B and C",
        "A, B, C and 1 more",
    ]
    assert (decimal(1234.56, 1), decimal(7.25, 1), decimal(99)) == ("1,234.6", "7.2", "99")


def test_an_error_keeps_its_phrase_on_the_way_from_a_worker():
    for phrase, text in (
        (Phrase("No {x}", x="list"), "No list"),
        (counted("{n} day", "{n} days", 2), "2 days"),
    ):
        assert str(pickle.loads(pickle.dumps(UserError(phrase)))) == text
