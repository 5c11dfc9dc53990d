"""A meaning as a question, which must not show its own word."""

import re
from functools import lru_cache

from bot.engine.meanings.senses import has_content
from bot.engine.spelling.clues import mask_answer

_MASKED_WORD = re.compile(r"[a-z]*_{4}[a-z]*", re.I)


@lru_cache(maxsize=8192)
def meaning_as_clue(meaning: str, spellings: tuple[str, ...]) -> str | None:
    """None if nothing is left once the word is masked, as for `el hotel`, `a hotel`."""
    masked = mask_answer(meaning, *spellings)
    return masked if masked == meaning or has_content(_MASKED_WORD.sub(" ", masked)) else None
