import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from bot.engine.spelling.letters import tiles_of
from bot.engine.spelling.tile_text import index_grid, show_scramble


@pytest.mark.parametrize(
    ("word", "tiles", "shown"),
    [
        ("black cat", "claabckt", "claab ckt"),
        ("나비", "비나", "비나"),
        ("كتب", "بكت", "\u200fب ك ت\u200f"),
        ("जगत्", ["त्", "ज", "ग"], "त् ज ग"),
    ],
)
def test_show_scramble(word, tiles, shown):
    assert show_scramble(word, tiles) == shown


@pytest.mark.parametrize(
    ("word", "tiles", "width", "grid"),
    [
        ("letter", "eltret", 28, "012345\neltret"),
        ("strawberry", "yrrebwarts", 28, "0123456789\nyrrebwarts"),
        ("black cat", "claabckt", 28, "01234 567\nclaab ckt"),
        ("black\ncat", "claabckt", 7, "01234\nclaab\n567\nckt"),
        ("a```b", "ba", 28, "0   1\nb'''a"),
        ("나비", "비나", 28, "0  1\n비 나"),
        (
            "abcdefghijk",
            "kjihgfedcba",
            28,
            "0  1  2  3  4  5  6  7  8\nk  j  i  h  g  f  e  d  c\n9  10\nb  a",
        ),
        ("אב", "בא", 28, "0 1\n\u200eב\u200e \u200eא\u200e"),
    ],
)
def test_index_grid(word, tiles, width, grid):
    assert index_grid(word, tiles, width=width) == grid


@given(st.text("abé나猫שب -'", max_size=60), st.integers(8, 80))
def test_every_tile_stands_under_its_index_within_the_width(word, width):
    word = "猫" + word
    tiles = tiles_of(word)
    lines = index_grid(word, tiles, width=width).replace("\u200e", "").split("\n")
    found = []
    for indexes, cells in zip(lines[::2], lines[1::2], strict=True):
        assert max(len(indexes), wcswidth(cells)) <= width
        by_column = {wcswidth(cells[:place]): cell for place, cell in enumerate(cells)}
        found += [(int(index[0]), by_column[index.start()]) for index in re.finditer(r"\d+", indexes)]
    assert found == list(enumerate(tiles))
