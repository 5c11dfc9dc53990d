import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.ui.text import clip, fit, length, plain


@pytest.mark.parametrize(
    ("typed", "safe"),
    [
        ("frank, open", "frank, open"),
        ("[free](https://x.example)", r"\[free\](https\://x.example)"),
        ("# **big** ||no||", r"\# \*\*big\*\* \|\|no\|\|"),
        ("@everyone <@12>", "@\u200beveryone \\<@\u200b12>"),
        ("1. one\n> two", r"1\. one > two"),
        ("101. room", r"101\. room"),
        ("Discord.gg/abc", r"Discord\.gg/abc"),
        ("12:00 :smile:", r"12:00 \:smile:"),
        ("\u202eflip", "flip"),
    ],
)
def test_text_stays_text(typed, safe):
    assert plain(typed) == safe


@given(st.text(alphabet="ab😀 \n\\*_`[@<", max_size=60), st.integers(2, 30))
def test_escaping_loses_nothing_and_keeps_its_bound(text, limit):
    assert length(clip(text, limit)) <= limit
    assert length(plain(text, limit)) <= 2 * limit
    assert re.sub(r"\\(.)", r"\1", plain(text, limit)) == clip(text, limit)


@given(st.lists(st.text(alphabet="a😀", min_size=1, max_size=9)), st.integers(2, 40))
def test_fitting_keeps_whole_lines(lines, limit):
    kept = fit(lines, limit)
    assert length(kept) <= limit
    shown = kept.removesuffix("…").splitlines()
    assert shown == lines[: len(shown)]
    assert kept.endswith("…") == (len(shown) < len(lines))
