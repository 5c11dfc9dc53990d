import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engine.spelling.matching import match_key, resembles, same_letters
from bot.engine.typed import MessageKind, classify
from tests.engine.table import Table

ALWAYS_SAME = [
    ("Zombie", "||**zombie**|| 🎃"),
    ("IŞIK", "ışık"),
    ("İnek", "inek"),
    ("fuss", "Fuß"),
    ("oclock", "o’clock"),
    ("oclock", "oʼclock"),
    ("black cat", " black-\u200bcat™ "),
    ("élève", "e\u0301le\u0300ve"),
    ("coeur", "CŒUR"),
    ("ＣＡＴ２", "cat2"),
    ("ｃ＋＋", "C++"),
    ("ΟΔΌΣ", "οδός"),
    ("げーむ", "ｹﾞｰﾑ"),
    ("か゛", "ガ"),
    ("나비", unicodedata.normalize("NFD", "나비")),
    ("كتب", "كـــتب"),
]
FORGIVEN = [
    ("eleve", "élève"),
    ("ano", "año"),
    ("facon", "façon"),
    ("ol", "Øl"),
    ("lodz", "Łódź"),
    ("duong", "Đường"),
    ("ΟΔΟΣ", "οδός"),
    ("еж", "Ёж"),
    ("كتب", "كَتَبَ"),
    ("أم", "أُمّ"),
    ("שלום", "שָׁלוֹם"),
]
NEVER_SAME = [
    ("कम", "काम"),
    ("कल", "कुल"),
    ("コ", "ゴ"),
    ("ビル", "ビール"),
    ("и", "й"),
    ("і", "ї"),
    ("سال", "سأل"),
    ("ไม", "ไม่"),
    ("가", "각"),
    ("C", "C++"),
    ("C major", "C# major"),
    ("h2o", "ho"),
    ("zombie", "zombies"),
]


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(("guess", "answer"), ALWAYS_SAME)
def test_differences_that_never_matter(guess, answer, strict):
    assert match_key(guess, strict=strict) == match_key(answer, strict=strict) != ""


@pytest.mark.parametrize(("guess", "answer"), FORGIVEN)
def test_accents_count_only_when_strict(guess, answer):
    assert match_key(guess) == match_key(answer)
    assert match_key(guess, strict=True) != match_key(answer, strict=True)


@pytest.mark.parametrize(("guess", "answer"), NEVER_SAME)
def test_differences_that_always_matter(guess, answer):
    assert match_key(guess) != match_key(answer)


@pytest.mark.parametrize("text", ["", " ?! ", "🎃", "\u200b\u0301", "++"])
def test_text_without_letters_has_no_key(text):
    assert match_key(text) == ""


@given(st.text(max_size=20), st.booleans())
def test_composition_never_matters(text, strict):
    assert match_key(unicodedata.normalize("NFD", text), strict=strict) == match_key(text, strict=strict)


@given(st.text(st.characters(max_codepoint=127), max_size=20))
def test_the_ascii_short_cut_agrees_with_the_long_way(text):
    assert match_key(text) == match_key(text + "\u200b")


def test_same_letters():
    assert same_letters("Listen", "si-lent")
    assert same_letters("élève", "evele")
    assert not same_letters("élève", "evele", strict=True)
    assert not same_letters("aab", "abb")
    assert not same_letters("काम", "माक")
    assert not same_letters("?", "!")


@pytest.mark.parametrize("message", ["zombei", "zombi", "zombies", "||MEIZOB||"])
def test_tries_at_a_word(message):
    assert resembles(message, "zombie")


@pytest.mark.parametrize(
    "message", ["lol", "", "???", "zomxyy", "thanks", "oooooo", "zombie " * 99, "да " * 99]
)
def test_texts_that_are_no_try_at_it(message):
    assert not resembles(message, "zombie")


@pytest.mark.parametrize(("guess", "answer"), [*ALWAYS_SAME, *FORGIVEN, ("grossmass", "Großmaß")])
def test_a_right_answer_is_a_guess_however_it_is_padded(guess, answer):
    table = Table(answer, "garden")
    if table.game.round.entry.word != answer:  # it cannot be scrambled
        assert table.deck.sieve(table.deck.entries[0]).passes(guess)
        return
    for message in (guess, "\u3164" * 80 + guess + "!" * 80):
        assert classify(table.game, table.deck, message) is MessageKind.MOVE
