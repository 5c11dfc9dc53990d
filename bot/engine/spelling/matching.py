"""Whether a guess is right, has the right letters, or is at least a try at the word."""

from collections import Counter

import regex

from bot.engine.spelling.folding import LETTER, fold, plain_form
from bot.engine.spelling.letters import tile_keys

# After a lone first letter these signs are part of a name, not punctuation: `C++` and `C#` are not `C`.
_SIGNED_LETTER = regex.compile(r"[^\p{L}\p{N}]*+[A-Za-z]([+#]+)")
_LETTER = regex.compile(LETTER, regex.V1)
_ALIKE_FRACTION = 0.7  # of their letters, above which two texts are tries at the same word


def match_key(text: str, *, strict: bool = False) -> str:
    """Reduce text to what is compared. A guess is right when its key equals the answer's and is not empty."""
    key = fold(text, strict=strict)
    text = plain_form(text)
    if ("+" in text or "#" in text) and (signed := _SIGNED_LETTER.match(text)):
        return key[0] + signed[1] + key[1:]
    return key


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
