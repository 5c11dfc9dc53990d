"""A reading that is written in the word's own cell: `学生（がくせい）`, `学校 xuéxiào`."""

import regex

_TONE_MARKS = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
_PINYIN = rf"(?i:(?=.*(?:[{_TONE_MARKS}]|[a-z][1-5]))[a-zü{_TONE_MARKS}][a-zü{_TONE_MARKS}1-5'’ -]*)"
_IS_PINYIN = regex.compile(_PINYIN)
PINYIN_AFTER = regex.compile(rf"(?<=\p{{Han}}) ({_PINYIN})$")
_CHARACTER = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}ー]+")
_KANA_AT_END = regex.compile(r"\p{Hiragana}*$")
# What a list says goes with a word: `勉強（する）`, `変（な）`, `（お）金`.
_GRAMMAR = frozenset({"する", "をする", "します", "な", "の", "に", "を", "が", "と", "で", "へ", "お", "ご"})


def is_reading(note: str, word: str) -> bool:
    if not _CHARACTER.search(word):
        return False
    if not _KANA.fullmatch(note):
        return _IS_PINYIN.fullmatch(note) is not None
    # A reading is no shorter than its word, and ends in the same kana.
    ending = _KANA_AT_END.search(word)
    return note not in _GRAMMAR and len(note) >= len(word) and note.endswith(ending[0] if ending else "")
