"""Guesses a code page by how much the letters that come out look like one language."""

import re
import unicodedata
from collections import Counter
from functools import cache

from bot.importers.model import spread

# For each language: its usual letters beyond ASCII, then its rarer ones.
_WESTERN = (
    ("éèàêçïœû", "âîôùë"),
    ("äöüß", "é"),
    ("áéíóúñ", "ü"),
    ("ãçáéíóêõú", "âôà"),
    ("àèéìòù", ""),
    ("àèéíóòç", "úïü"),
    ("åäö", "é"),
    ("æøå", "é"),
    ("ëé", "ïèö"),
    ("áðíóúæö", "þéý"),
)
_CENTRAL = (
    ("ąęłóśżćź", "ń"),
    ("áčéěířšůýž", "ďňťúó"),
    ("áčéíšýžľťú", "äďĺňóô"),
    ("áéíóöőüúű", ""),
    ("čćšžđ", ""),
    ("ăâîşţ", ""),
)
_CYRILLIC = (("оеаинтсрвлкмдпуяыьгзбчі", "йхжшюцщэфёъїєґўјљњћђџ"),)
_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": _CENTRAL,
    "cp1251": _CYRILLIC,
    "cp1254": (("çğıöşüİ", "âîû"),),
    "cp1253": (("αοιετσνηυρπκμλςάέίόήύ", "ωώγδθχφβξζψϊϋΐ"),),
    "cp1257": (("ąčėįšųūž", "ę"), ("āēīšūžņļ", "čģķ"), ("äõöü", "šž")),
    "cp1255": (("יוהלארתבמשנעםדחק", "כפסגןטצזךףץ"),),
    "cp1256": (("اليمونرتبةعدسفهكقأح", "جشطصىخإضزثذغئءظآؤپچژگک"),),
    "cp1258": (("ăâđêôơưáàéíóúèù\u0300\u0301\u0303\u0309\u0323", ""),),
    "cp874": (("านรอกเงมยลวดทสตะปบคหแพขจไชโใัีิุูื่้็ำ", "ผถศซฟณษธภญฉฝฮึ์ๆ"),),
    "mac_roman": _WESTERN,
    "cp850": _WESTERN,
    "iso8859_2": _CENTRAL,
    "koi8_r": _CYRILLIC,
    "cp866": _CYRILLIC,
}
# The byte ranges in which each of these keeps its kana, its Hangul and its everyday characters.
_EVERYDAY = {
    "cp949": ((b"\xb0\xa1", b"\xc8\xfe"),),
    "gb18030": ((b"\xb0\xa1", b"\xd7\xf9"), (b"\xa8\xa1", b"\xa8\xba")),
    "cp932": ((b"\x82\x9f", b"\x83\x96"), (b"\x88\x9f", b"\x98\x72")),
    "euc_jp": ((b"\xa4\xa1", b"\xa5\xf6"), (b"\xb0\xa1", b"\xcf\xd3")),
    "cp950": ((b"\xa4\x40", b"\xc6\x7e"),),
}
# Taken off the score, so that the likelier code page wins a tie.
_RARITY = {"cp1252": 0.0, "cp1250": 0.03, "cp1251": 0.02, "cp1254": 0.03, "cp949": 0.03, "cp932": 0.03}
_RARITY |= {"gb18030": 0.04, "cp1253": 0.04, "cp1256": 0.04, "cp1255": 0.05, "cp1257": 0.06, "cp950": 0.06}
_RARITY |= {"mac_roman": 0.13, "cp850": 0.13}
_OTHER_RARITY = 0.08
_PUNCTUATION = frozenset("–—‘’“”„«»…•\xa0¿¡°€£·©®™½¼¾²×÷§،؛؟、。，：；！？（）「」・～ー\u3000")
_RUNS = re.compile(r"[A-Za-z]*[^\x00-\x7f][^\x00-\x40\x5b-\x60\x7b-\x7f]*")
_MISPLACED = re.compile(r"[ςםןךףץةى]\w|\w[•‚„«»¿¡°€£“”‘]\w[a-z]|\b[ьыъğ]|\b[бвгджзйклмнпстфхцчшщ]{3,}\b")
# Western languages have these letters only beside certain others; elsewhere they are Central European ones.
_NOT_WESTERN = re.compile(r"(?i)(?<![aeiou])ï|œ(?![uidst])|õ(?!e)|(?<![bdeflmoqrs])û|[^\W\d][³¹¾¼]\w")


def guess_code_page(lines: list[bytes], known: str) -> tuple[str, bool]:
    """The best code page for lines that are not UTF-8, and whether it is clearly the best.

    `known` is text from the file's UTF-8 lines, which is likely to be in the same language.
    """
    sample = b"\n".join(line[:200] for line in spread(lines, runs=8))
    texts = {codec: sample.decode(codec, "replace") for codec in (*_ALPHABETS, *_EVERYDAY)}
    scores = {codec: _score(codec, text) - _RARITY.get(codec, _OTHER_RARITY) for codec, text in texts.items()}
    for codec in _ALPHABETS:
        if known and known.encode(codec, "ignore").decode(codec) == known:
            scores[codec] += 0.1

    def lead(codec: str) -> float:
        return scores[codec] - max((scores[c] for c in scores if texts[c] != texts[codec]), default=0)

    best = max(scores, key=scores.__getitem__)
    if lead(best) < 0.05 and len(sample) > 500 and (detected := _detected(sample, list(texts))) in scores:
        scores[detected] += 0.025
        best = max(scores, key=scores.__getitem__)
    return best, scores[best] > 0.7 and lead(best) >= (0.02 if best == "cp1252" else 0.08)


def _detected(sample: bytes, codecs: list[str]) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=codecs).best()
    return match.encoding if match else ""


def _score(codec: str, text: str) -> float:
    """From 0 to 1: the mean likelihood of the characters beyond ASCII."""
    letters: Counter[str] = Counter()
    total = 0
    for run, times in Counter(_RUNS.findall(text)).items():
        beyond_ascii = [character for character in run if not character.isascii()]
        total += times * len(beyond_ascii)
        if _is_word_like(run, beyond_ascii, codec):
            for character in beyond_ascii:
                letters[character] += times
    if codec in _EVERYDAY:
        return sum(n * _wide_weight(codec, character) for character, n in letters.items()) / max(total, 1)
    return max(
        sum(n * _weight(character, usual, rare, codec) for character, n in letters.items()) / max(total, 1)
        for usual, rare in _ALPHABETS[codec]
    )


def _is_word_like(run: str, beyond_ascii: list[str], codec: str) -> bool:
    letters = [character for character in beyond_ascii if character.isalpha()]
    has_ascii = len(beyond_ascii) < len(run)
    if codec in _EVERYDAY:
        # One accented letter and the next byte make one wide character, stuck to Latin letters.
        return not (has_ascii and re.search(r"[A-Za-z][^\x00-\u2fff](?![^\x00-\u2fff])|^.[a-z]", run))
    if _MISPLACED.search(run) or (_ALPHABETS[codec] is _WESTERN and _NOT_WESTERN.search(run)):
        return False
    if not letters:
        return not unicodedata.category(run[0]).startswith("M")
    if re.search("lU|UUl", "".join("U" if c.isupper() else "l" if c.islower() else " " for c in run)):
        return False
    if unicodedata.name(letters[0], "").startswith("LATIN"):
        return has_ascii or len(letters) < 3
    return not (has_ascii and len(letters) < 3) and len(run) > 1


def _weight(character: str, usual: str, rare: str, codec: str) -> float:
    if character in _PUNCTUATION:
        return 0.9
    letter = character if character == "İ" else character.lower()
    capital = 0.85 if character.isupper() else 1
    if letter in usual:
        return capital
    if letter in rare:
        return 0.85 * capital
    # A list often holds two languages.
    return 0.65 * capital if any(letter in others + rarer for others, rarer in _ALPHABETS[codec]) else 0


@cache
def _wide_weight(codec: str, character: str) -> float:
    if character in _PUNCTUATION:
        return 0.95
    raw = character.encode(codec, "replace")
    if len(raw) != 2 or (codec in ("cp949", "gb18030") and raw[1] < 0xA1):
        return 0
    if not any(low <= raw <= high for low, high in _EVERYDAY[codec]):
        return 0.3
    return 1 if "\u3040" <= character <= "\u30ff" else 0.95
