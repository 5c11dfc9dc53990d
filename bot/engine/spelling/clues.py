"""Meanings, sentences and hints that help without giving the answer away."""

from collections.abc import Iterable, Iterator

import regex

from bot.engine.spelling.folding import fold, plain_form
from bot.engine.spelling.letters import spell_out, tile_key, tiles_of

_BLANK = "____"
_ROOM_FOR_PATTERNS = 140  # in letters
_LETTERS_A_PATTERN = 20  # what one costs besides its own

# Scripts with no spaces between words, or that write particles and articles onto the word.
_RUN_TOGETHER = (
    r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
    r"\p{Arabic}\p{Hebrew}"
)
_LETTER = rf"[^ {_RUN_TOGETHER}]"
_START, _END = f"(?<!{_LETTER})", f"(?!{_LETTER})"
_ENDING = r"(?:s|es|ed|en|ing|ings|er|ers|est|y|ly|ish|ist|ists|ful|less|ness)"
# A word's last letters, and the endings that take their place: bake and baking, carry and carried.
_CHANGING_ENDS = {
    "e": r"(?:ed|er|ers|est|ing|y|able|ion|ions)",
    "y": r"i(?:es|ed|er|est|ly|ful|ness)",
    "f": "ves",
    "fe": "ves",
}
_MAY_CHANGE = regex.compile(rf"(?:{'|'.join(_CHANGING_ENDS)}|\p{{Hiragana}})$")
_ARTICLE = regex.compile(r"(?i)^(?:(?:to|an?|the|de[rn]?|die|das|het|el|l[aeo]s?|il|un[ae]?)\s+|l['’])")
_INFLECTED = regex.compile(r"(\p{Latin}{4,}?)(?:ing|ed|(?<!s)s|ly)")
_JAPANESE_STEM = regex.compile(r"(.*\p{Han}\p{Hiragana}*)[うくぐすつぬぶむるい]")
_JAPANESE_ENDING = "[いえかがきぎくけげさしせたちってなにねばびべまみめらりれわん]"
_GRAPHEME = regex.compile(r"\X")


def mask_answer(text: str, *words: str) -> str:
    """The text with a blank for the answer, in any form that would give it away. Endings stay: `____ed`."""
    folded = _FoldedText(text)
    spans = []
    for form, has_pattern in _present(folded, (form for word in words for form in sorted(_forms(word)))):
        if has_pattern:
            spans += folded.spans(_as_a_word(form)) + folded.spans(_inside(form))
        else:
            spans += folded.spans_of_letters(fold(form))
    return folded.blank(spans)


def gap_sentence(sentence: str, *words: str) -> str | None:
    """The sentence with a blank for each of the word's spellings, or None if it holds none."""
    folded = _FoldedText(sentence)
    if not any(
        has_pattern and folded.spans(_as_a_word(word)) for word, has_pattern in _present(folded, words)
    ):
        return None
    return mask_answer(sentence, *words)


def _present(text: "_FoldedText", forms: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """The forms that may be in the text. Patterns are slow to compile, so only the first few get one."""
    room = _ROOM_FOR_PATTERNS
    for form in dict.fromkeys(forms):
        parts = _FoldedText(form).folded.split()
        if all((_MAY_CHANGE.sub("", part) or part) in text.letters for part in parts):
            room -= _LETTERS_A_PATTERN + sum(map(len, parts))
            yield form, room >= 0


def letter_hint(word: str, shown: int) -> str:
    """The first letters and a blank for each of the others, of which there is always one."""
    tiles = tiles_of(word)
    shown = min(shown, len(tiles) - 1)
    return spell_out(word, [tile if place < shown else "_" for place, tile in enumerate(tiles)])


class _FoldedText:
    """A text as answers are compared, with a space for all else, and where each character came from."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._sources: list[tuple[int, int]] = []
        keys = [" "]
        for grapheme in _GRAPHEME.finditer(text):
            key = tile_key(grapheme[0]) or (" " if plain_form(grapheme[0]) and keys[-1] != " " else "")
            if key:
                keys.append(key)
                self._sources += [grapheme.span()] * len(key)
        self.folded = "".join(keys[1:])
        self.letters = self.folded.replace(" ", "")

    def spans(self, pattern: str | None) -> list[tuple[int, int]]:
        matches = regex.finditer(pattern, self.folded) if pattern else ()
        return [(self._sources[match.start()][0], self._sources[match.end() - 1][1]) for match in matches]

    def spans_of_letters(self, letters: str) -> list[tuple[int, int]]:
        """Find where these letters stand in a row, even across spaces or inside another word."""
        sources = [source for source, key in zip(self._sources, self.folded, strict=True) if key != " "]
        spans, start = [], self.letters.find(letters) if letters else -1
        while start >= 0:
            spans.append((sources[start][0], sources[start + len(letters) - 1][1]))
            start = self.letters.find(letters, start + len(letters))
        return spans

    def blank(self, spans: Iterable[tuple[int, int]]) -> str:
        pieces, done = [], 0
        for start, end in sorted(spans):
            if start >= done:
                pieces += [self._text[done:start], _BLANK]
            done = max(done, end)
        return "".join(pieces) + self._text[done:]


def _forms(word: str) -> set[str]:
    """The answer, and what is left of it without an article (`la casa`) or an ending (`haunted`)."""
    bare = _ARTICLE.sub("", word)
    forms = {word, bare} if len(fold(bare)) > 2 else {word}
    if inflected := _INFLECTED.fullmatch(fold(bare)):
        forms.add(inflected[1])
    return forms


def _as_a_word(word: str) -> str | None:
    """A pattern for the answer standing by itself, with or without endings."""
    parts = _FoldedText(word).folded.split()
    if not parts:
        return None
    if regex.search(f"[{_RUN_TOGETHER}]", key := "".join(parts)):
        stem = _JAPANESE_STEM.fullmatch(key)
        return _spaced_any_way(key) + (f"|{stem[1]}(?={_JAPANESE_ENDING})" if stem else "")
    # Endings are rare in the middle of a long phrase, and allowing them there could make the search explode.
    opening, middle, last = parts[:-1][:2], parts[2:-1], parts[-1]
    pieces = [f"(?:{'|'.join(map(''.join, _stems_and_endings(part)))})" for part in opening]
    pieces += map(_spaced_any_way, middle)
    pieces.append(f"(?:{'|'.join(f'{stem}(?={ending}{_END})' for stem, ending in _stems_and_endings(last))})")
    return _START + " ?".join(pieces)


def _stems_and_endings(key: str) -> list[tuple[str, str]]:
    # `e-mail` is `email`, but shorter words turn up across a space by chance.
    whole = _spaced_any_way(key) if len(key) > 4 else regex.escape(key)
    if len(key) < 3:
        return [(whole, "(?:es|ing)?")]
    changed = [
        (regex.escape(key.removesuffix(end)), ending)
        for end, ending in _CHANGING_ENDS.items()
        if key.endswith(end) and len(key) - len(end) >= 2
    ]
    # The last letter may double: run, running.
    return [(whole, f"(?:{regex.escape(key[-1])}?{_ENDING})?"), *changed]


def _inside(word: str) -> str | None:
    """A pattern for the answer within a longer word. A short one is there by chance: `art` in `start`."""
    key = regex.escape(fold(word))
    if len(key) < 4:
        return None
    # `unkind` gives `kind` away, but `train` does not give `rain` away.
    return key if len(key) > 4 else f"(?<!{_START}{_LETTER}){key}"


def _spaced_any_way(key: str) -> str:
    return " ?".join(map(regex.escape, key))
