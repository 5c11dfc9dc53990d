"""Spellings that keyboards make: `Schluessel`, `xue2xiao4`, and Russian without its stress marks."""

import re
import unicodedata

from bot.engine.spelling.folding import fold, plain_form
from bot.engine.spelling.matching import match_key

# Only after vowels, and only the acute and grave: `й` and the Macedonian `ѓ` are letters of their own.
_STRESS = re.compile(r"(?<=[аеёиоуыэюяіїєАЕЁИОУЫЭЮЯІЇЄ])[\u0300\u0301]")
_AS_TWO_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_PINYIN_V = re.compile(r"[ǖǘǚǜ]|(?<=[ln])ü(?=[eēéěè]|$)")
_TONES = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_NEUTRAL_TONES = "05"
_NUMBERED_SYLLABLE = re.compile(r"([a-z]+)([0-5]?)")
_NUMBERED_PINYIN = re.compile(r"(?:[a-z]*[aeiouv](?:ng?)?r?[0-5])+[a-z]*")
_SYLLABLE_END = re.compile(r"[aeiou]+(?:ng?)?r?$")


def without_stress(text: str) -> str:
    """Take the stress marks off Cyrillic vowels."""
    return _STRESS.sub("", text) if "\u0301" in text or "\u0300" in text else text


def keyboard_keys(text: str) -> set[str]:
    """The non-strict match key of the text, and of each way of typing it without its marks."""
    if text.isascii():
        return {match_key(text)}
    text = plain_form(text)
    plain = without_stress(text).lower()
    return set(map(match_key, {text, plain, plain.translate(_AS_TWO_LETTERS), _PINYIN_V.sub("v", plain)}))


def has_tone_numbers(key: str) -> bool:
    """Whether a match key is pinyin with numbers for its tones, such as `xue2xiao4`."""
    return not key.isalpha() and _NUMBERED_PINYIN.fullmatch(key) is not None


def tones_agree(numbered_key: str, marked: str) -> bool | None:
    """Whether each tone number is the tone marked there. None unless these are the same word, with marks."""
    letters, tones = "", {}
    for character in unicodedata.normalize("NFD", marked):
        if character in _TONES:
            tones[len(letters) - 1] = _TONES[character]
        else:
            letters += fold(character)
    syllables = _NUMBERED_SYLLABLE.findall(numbered_key.replace("v", "u"))
    if not tones or "".join(syllable for syllable, _ in syllables) != letters:
        return None
    end = 0
    for syllable, number in syllables:
        end += len(syllable)
        # A syllable without a number claims no tone, so it is forgiven like a missing accent.
        if number and (ending := _SYLLABLE_END.search(syllable)):
            marks = [tones[place] for place in range(end - len(ending[0]), end) if place in tones]
            if number not in (marks[-1] if marks else _NEUTRAL_TONES):
                return False
    return True
