"""Whether a guess is right, has the right letters, or is a guess at all."""

from collections import Counter
from functools import lru_cache

import regex

from bot.engine.folding import LETTER, ascii_letters, fold, plain_form
from bot.engine.letters import tile_keys

# After a lone first letter these signs are part of a name, not punctuation: `C++` and `C#` are not `C`.
_SIGNED_LETTER = regex.compile(r"[^\p{L}\p{N}]*+[A-Za-z]([+#]+)")
_LETTER = regex.compile(LETTER, regex.V1)
_MOST_LETTERS_IN_A_TILE = 4  # An Indic conjunct, or a Hangul syllable in pieces.


def match_key(text: str, *, strict: bool = False) -> str:
    """A guess is right when its key equals the answer's and is not empty. If strict, accents count."""
    key = fold(text, strict=strict)
    text = plain_form(text)
    if ("+" in text or "#" in text) and (signed := _SIGNED_LETTER.match(text)):
        return key[0] + signed[1] + key[1:]
    return key


def same_letters(a: str, b: str, *, strict: bool = False) -> bool:
    """Whether both have the same tiles, each as many times. False when there are none."""
    keys = sorted(tile_keys(a, strict=strict))
    return bool(keys) and keys == sorted(tile_keys(b, strict=strict))


def resembles(message: str, answer: str) -> bool:
    """Whether a chat message is a guess: right, or within a letter in length and half from the puzzle."""
    key, puzzle = _puzzle(answer)
    # Most chat ends here, before an emoji or a curly quote sends it the slow way.
    if len(ascii_letters(message)) > max(len(key), len(puzzle) + 1):
        return False
    if has_more_letters(message, _MOST_LETTERS_IN_A_TILE * (len(key) + 1)):
        return False
    keys = tile_keys(message)
    if not keys:
        return False
    if abs(len(keys) - len(puzzle)) <= 1 and 2 * (Counter(keys) & Counter(puzzle)).total() >= len(keys):
        return True
    return match_key(message) == key


@lru_cache(maxsize=16384)
def _puzzle(answer: str) -> tuple[str, tuple[str, ...]]:
    return match_key(answer), tile_keys(answer)


def has_more_letters(message: str, limit: int) -> bool:
    if len(message) <= limit:
        return False
    # The start of an ordinary long message is enough to tell; one that is mostly padding is read in full.
    return len(_LETTER.findall(plain_form(message[: 2 * limit]))) > limit
