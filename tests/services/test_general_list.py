"""What a script can check of the `general` list. Each test names the words at fault."""

import re
from collections import Counter
from random import Random

import pytest

from bot.engine.spelling.clues import mask_answer
from bot.lexicon import load_lexicon
from bot.services.words.builtin_lists import builtin_deck


@pytest.fixture(scope="module")
def deck():
    return builtin_deck("general")


def repeated(texts):
    return [text for text, times in Counter(texts).items() if times > 1]


def shares_a_stem(word, other):
    return (len(other) >= 4 and word.startswith(other)) or word[:5] == other[:5]


def test_it_has_2500_words_in_three_units_of_similar_size(deck):
    sizes = Counter(entry.units for entry in deck.entries)
    assert list(sizes) == [("easy",), ("medium",), ("hard",)]
    assert sizes.total() >= 2500
    assert max(sizes.values()) <= 1.2 * min(sizes.values())


def test_no_word_or_meaning_is_repeated(deck):
    assert repeated(entry.word for entry in deck.entries) == []
    assert repeated(entry.meaning.lower() for entry in deck.entries) == []


def test_words_are_real_inoffensive_and_of_4_to_12_letters(deck):
    english, words = load_lexicon("en"), [entry.word for entry in deck.entries]
    assert [word for word in words if not re.fullmatch("[a-z]{4,12}", word)] == []
    assert [word for word in words if not english.is_word(word)] == []
    assert [word for word in words if english.is_offensive(word)] == []


def test_every_word_can_be_scrambled(deck):
    rng = Random(1)
    assert [entry.word for entry in deck.entries if not deck.scramble(entry.word, rng)] == []


def test_meanings_are_short_and_hold_no_stem_of_their_word(deck):
    assert [entry.word for entry in deck.entries if not 0 < len(entry.meaning) <= 75] == []
    assert [
        entry.word
        for entry in deck.entries
        if entry.word in entry.meaning.lower()
        or any(shares_a_stem(entry.word, other) for other in re.findall("[a-z]+", entry.meaning.lower()))
    ] == []


def test_no_meaning_is_shown_with_a_blank(deck):
    # Masking is slow, and needs at least the word's first letters.
    likely = [each for each in deck.entries if each.word[:3] in re.sub("[^a-z]", "", each.meaning.lower())]
    assert [each.word for each in likely if mask_answer(each.meaning, each.word) != each.meaning] == []
