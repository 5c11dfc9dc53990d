import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engine.spelling.letters import can_scramble, gaps_of, lay_out, tiles_of
from bot.engine.spelling.matching import match_key


@pytest.mark.parametrize(
    ("word", "tiles"),
    [
        ("Black Cat", "b l a c k c a t"),
        ("o’clock", "o c l o c k"),
        ("Hawaiʻi", "h a w a i i"),
        ("R2-D2!", "r 2 d 2"),
        ("e\u0301le\u0300ve", "é l è v e"),
        ("Fuß", "f u ß"),
        ("İnek", "i n e k"),
        ("IŞIK", "ı ş ı k"),
        ("Iglú", "i g l ú"),
        ("Οδός", "ο δ ό σ"),
        ("काम", "का म"),
        (unicodedata.normalize("NFD", "나비"), "나 비"),
        ("ｹﾞｰﾑ", "ゲ ー ム"),
        ("ﬁsh", "f i s h"),
        ("كـتب", "ك ت ب"),
        ("a\u200bb\u3164🎃", "a b"),
    ],
)
def test_tiles(word, tiles):
    assert tiles_of(word) == tuple(tiles.split())


def test_tiles_are_set_into_the_shape_of_the_word():
    assert lay_out("black cat", "claabckt") == "claab ckt"
    assert lay_out("¿well-known?", "nwonkllew") == "¿nwon-kllew?"


def test_the_wrong_number_of_tiles_is_an_error():
    with pytest.raises(ValueError):
        lay_out("cat", "ca")


@given(st.text(st.characters(max_codepoint=0x5FF) | st.sampled_from("काम्나コﾞー كَتـ\u200d🎃ﬁ™"), max_size=12))
def test_tiles_in_their_own_order_are_the_answer(word):
    assert len(gaps_of(word)) == len(tiles_of(word)) + 1
    assert match_key(lay_out(word, tiles_of(word))) == match_key(word)


@pytest.mark.parametrize("word", ["", "I", "aaa", "A-a", "eé", "sß", "ココ", "こコ", "?!", "C++", "का"])
def test_words_that_cannot_be_scrambled(word):
    assert not can_scramble(word)


@pytest.mark.parametrize("word", ["ab", "aab", "a b", "コゴ", "ий", "12"])
def test_words_that_can_be_scrambled(word):
    assert can_scramble(word)
