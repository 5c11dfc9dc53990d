"""The number in a unit's name: `Unit 3: Food` is 3, and `1.2` and `1B` are parts of 1."""

import re
from collections.abc import Sequence

Number = tuple[int, ...]

_NUMBER = re.compile(r"(?<!\d)(\d{1,9}(?:[.-]\d{1,9})*)(?!\d)([a-z](?![^\W\d]))?")
_ROMAN = re.compile(r"\b(?=[ivx])(x{0,3})(ix|iv|v?i{0,3})\b")
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_HAN = re.compile(r"(?<=第)(?=[一二三四五六七八九十])(?:([二三四五六七八九]?)(十))?([一二三四五六七八九]?)")
_HAN_ONES = ("", *"一二三四五六七八九")
# Letters count on from here, so that `3A` is not `3.1`.
_FIRST_LETTER = 10**9


def read_number(text: str) -> Number | None:
    """Read lower-case text that is a unit's number and nothing else. None for any other."""
    found = _NUMBER.fullmatch(text)
    return _value(found) if found else None


def numbers_of(names: Sequence[str]) -> list[Number | None]:
    """Find the number in each lower-case name. One that all begin with (`Year 7, Unit 3`) is passed over."""
    found = [[_value(each) for each in _NUMBER.finditer(_HAN.sub(_han_digits, name))] for name in names]
    numbered = [each for each in found if each]
    if not numbered:
        romans = [_ROMAN.search(name) for name in names]
        if len(names) > 1 and all(romans):
            return [(10 * len(each[1]) + _ROMAN_ONES.index(each[2]),) for each in romans if each]
    place = 0
    while len(numbered) > 1 and all(
        len(each) > place + 1 and each[place] == numbered[0][place] for each in numbered
    ):
        place += 1
    return [each[place] if each else None for each in found]


def _value(found: re.Match[str]) -> Number:
    digits = tuple(map(int, re.split(r"[.-]", found[1])))
    return (*digits, _FIRST_LETTER + ord(found[2])) if found[2] else digits


def _han_digits(found: re.Match[str]) -> str:
    tens = (_HAN_ONES.index(found[1]) or 1) if found[2] else 0
    return str(10 * tens + _HAN_ONES.index(found[3]))
