import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engine.spelling.clues import gap_sentence, letter_hint, mask_answer


@pytest.mark.parametrize(
    ("word", "text", "masked"),
    [
        ("ghost", "GHOST, ghosts, a ghost's ghostwriter", "____, ____s, a ____'s ____writer"),
        ("haunt", "It is haunted.", "It is ____ed."),
        ("haunted", "where a ghost haunts", "where a ghost ____s"),
        ("bake", "baking and baked", "____ing and ____d"),
        ("carry", "She carried it", "She ____ied it"),
        ("run", "running to brunch", "____ning to brunch"),
        ("art", "The heart of art: artists start", "The heart of ____: ____ists start"),
        ("kind", "not unkind", "not un____"),
        ("rain", "rain on a train", "____ on a train"),
        ("are", "a red car", "a red car"),
        ("élève", "Un ELEVE, des e\u0301le\u0300ves", "Un ____, des ____s"),
        ("Fuß", "zu Fuss", "zu ____"),
        ("ice cream", "Ice-cream or icecream", "____ or ____"),
        ("email", "an e-mail", "an ____"),
        ("give up", "He is giving up.", "He is ____."),
        ("la casa", "mi casa", "mi ____"),
        ("ghost", "gho\u200bst", "____"),
        ("猫", "黑猫很可爱", "黑____很可爱"),
        ("ねこ", "ネコがいる", "____がいる"),
        ("食べる", "パンを食べます", "パンを____ます"),
        ("cat", "これはcatです", "これは____です"),
        ("학교", "학교에 가요", "____에 가요"),
        ("كتاب", "هذا الكِتَاب", "هذا ال____"),
        ("कम", "काम कम है", "काम ____ है"),
        ("a.b(", "axb a.b(", "axb ____("),
        ("R+D", "in R+D labs", "in ____ labs"),
        ("?", "why?", "why?"),
        ("opulence", "great wealth", "great wealth"),
    ],
)
def test_masking(word, text, masked):
    assert mask_answer(text, word) == masked


@given(st.text(max_size=10), st.text("abé猫ßж -", min_size=1, max_size=8), st.text(max_size=10))
def test_the_answer_standing_alone_is_always_masked(before, word, after):
    word = f"q{word}z"
    masked = mask_answer(f"{before}. {word} .{after}", word)
    assert word not in masked
    assert "____" in masked


def test_a_repetitive_phrase_does_not_make_the_search_explode():
    assert mask_answer("s" * 300, "sss " * 19 + "x") == "s" * 300


def test_gap_sentence():
    assert gap_sentence("Ghosts haunt; a ghost waits.", "ghost") == "____s haunt; a ____ waits."
    assert gap_sentence("We start today.", "art") is None
    assert gap_sentence("He went home.", "go") is None


@pytest.mark.parametrize(
    ("word", "shown", "hint"),
    [
        ("Zombie", 0, "_ _ _ _ _ _"),
        ("Zombie", 1, "z _ _ _ _ _"),
        ("Zombie", 99, "z o m b i _"),
        ("big cat", 4, "b i g   c _ _"),
        ("x-ray", 1, "x - _ _ _"),
        ("काम", 1, "का _"),
        ("שלום", 1, "\u200fש _ _ _\u200f"),
    ],
)
def test_letter_hint(word, shown, hint):
    assert letter_hint(word, shown) == hint
