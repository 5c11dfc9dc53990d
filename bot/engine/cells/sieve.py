"""A quick test, by letters alone, of whether a message could be a try at a cell."""

import regex
from msgspec import Struct

from bot.engine.spelling.folding import ascii_letters
from bot.engine.spelling.matching import has_more_letters

# A letter that no folding turns into an ASCII one, or removes.
_OTHER_SCRIPT = r"[\p{L}--[\p{Latin}\p{Common}\p{Default_Ignorable_Code_Point}\ufb50-\ufeff]]"
_IN_ANOTHER_SCRIPT = regex.compile(rf"{_OTHER_SCRIPT}{{3}}", regex.V1)


class Sieve(Struct, frozen=True, gc=False):
    """Stops most chat, but nothing that is right, near, or made of the puzzle's letters."""

    text: str  # the cell as it was written
    most_letters: int
    fewest_ascii_letters: int
    ascii_alphabet: bytes
    is_latin: bool

    def passes(self, message: str) -> bool:
        letters = ascii_letters(message)
        # A near miss may have one letter that the cell lacks, or lack one of its own.
        if len(letters) > self.most_letters or len(letters.translate(None, self.ascii_alphabet)) > 1:
            return False
        if message.isascii():
            return len(letters) >= self.fewest_ascii_letters - 1
        if self.is_latin and _IN_ANOTHER_SCRIPT.search(message):
            return False
        has_letters = any(map(str.isalnum, message)) or message == self.text
        return has_letters and not has_more_letters(message, self.most_letters)
