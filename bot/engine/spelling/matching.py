"""Whether a guess is right, has the right letters, or is at least a try at the word."""

import unicodedata
from collections import Counter

import regex

from bot.engine.spelling.folding import LETTER, fold, plain_form
from bot.engine.spelling.letters import tile_keys

# After a lone first letter these signs are part of a name, not punctuation: `C++` and `C#` are not `C`.
_SIGNED_LETTER = regex.compile(r"[^\p{L}\p{N}]*+[A-Za-z]([+#]++)(?!.*=)")
_APOSTROPHE_OR_HYPHEN = regex.compile(r"['’‘ʼ´`‐‑-]")
_PUNCTUATED_WORD = regex.compile(rf"\w+{_APOSTROPHE_OR_HYPHEN.pattern}\w+")
# Each of these is one word as it stands, and another with an apostrophe or a hyphen.
_TWO_WORDS = regex.compile(
    "its|were|well|ill|hell|shell|id|wed|shed|cant|wont|lets|whore|coop|re(?:sign|cover|creation|form|sent|sort)"
    "|la|ma|ta|deux|dune|lune|quelles?|davantage|lago|luna|loro|cera"
)
# A minus sign, a decimal point, a fraction's bar, a percentage, an ion's charge, or a sum's sign.
_SIGN = regex.compile(
    r"(?<![\w-]|\d )-(?=\.?\d)|(?<=\d|^)[.:](?=\d)|(?<=\d),(?!\d{3}\b)(?=\d)|(?<=\b0),(?=\d)"
    r"|(?<=\d ?)(?:/(?= ?\d)|%)"
    r"|(?<=\w)\+(?!\w)|(?<=\d|\b(?:[efhi]|cl|br|oh|cn))-(?!\w| \d)|(?<=\d ?)[+×](?= ?\d)|(?<=\w ?)[<>≤≥](?= ?\w)"
)
_SIGN_IN_EQUATION = regex.compile(rf"{_SIGN.pattern}|[-+/]")
# The `'s` of one owner, the `s'` of several, and the case of the German for somebody.
_INFLECTION = regex.compile(r"(?<=\w)(?:'s\b|s'(?!\w))|(?<=\bj(?:m?d|emande))[mns]\b")
_THOUSANDS = regex.compile(r"(?<=\b[1-9]\d{0,2}(?:\.\d{3})*)\.(?=\d{3}\b)")
_SAME_SIGN = str.maketrans("−–⁻٫÷´’‘ʼ", "---./''''", "*_|")
_LETTER = regex.compile(LETTER, regex.V1)
_ALIKE_FRACTION = 0.7  # of their letters, above which two texts are tries at the same word


def match_key(text: str, *, strict: bool = False) -> str:
    """Reduce text to what is compared. A guess is right when its key equals the answer's and is not empty."""
    key = fold(text, strict=strict)
    text = plain_form(text).replace("⁺", "+")
    if ("+" in text or "#" in text) and (signed := _SIGNED_LETTER.match(text)):
        return key[0] + signed[1] + key[1:]
    return key


def telling_marks(text: str, language: str) -> tuple[str, ...]:
    """List the punctuation without which the text is another word or value, each with what it follows."""
    if text.isalpha():
        return ()
    text = unicodedata.normalize("NFKC", plain_form(text).translate(_SAME_SIGN)).lower().replace("⁄", "/")
    if language not in ("en", "und"):
        text = _THOUSANDS.sub("", text)
    words = (key for key in map(fold, _PUNCTUATED_WORD.findall(text)) if _TWO_WORDS.fullmatch(key))
    found = (_SIGN_IN_EQUATION if "=" in text else _SIGN).finditer(text)
    return (*words, *(fold(text[: each.start()]) + each[0].strip(".,:") for each in found))


def inflections(text: str) -> set[str]:
    """The endings in the text that say whose a thing is, or what case an object takes."""
    return set(_INFLECTION.findall(plain_form(text).translate(_SAME_SIGN).lower()))


def exact_spelling(text: str) -> str:
    """Reduce text to a key that keeps its accents, and shows where it has an apostrophe or a hyphen."""
    parts = (match_key(part, strict=True) for part in _APOSTROPHE_OR_HYPHEN.split(text))
    return "'".join(filter(None, parts))


def same_letters(a: str, b: str, *, strict: bool = False) -> bool:
    """Whether both have the same tiles, each as many times. False when there are none."""
    keys = sorted(tile_keys(a, strict=strict))
    return bool(keys) and keys == sorted(tile_keys(b, strict=strict))


def resembles(a: str, b: str) -> bool:
    """Whether they have most of their tiles in common, in any order."""
    ours, theirs = Counter(tile_keys(a)), Counter(tile_keys(b))
    return (ours & theirs).total() > _ALIKE_FRACTION * max(ours.total(), theirs.total())


def has_more_letters(message: str, limit: int) -> bool:
    """Whether a message is seen, from its start, to have more letters than `limit`."""
    if len(message) <= limit:
        return False
    # The start of an ordinary long message is enough to tell; one that is mostly padding is read in full.
    return len(_LETTER.findall(plain_form(message[: 2 * limit]))) > limit
