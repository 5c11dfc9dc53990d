"""Lays out one line of a chart's text, which may mix scripts, directions and emoji."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

import regex
from PIL import Image

from bot.documents.fonts import REGULAR, font_for, is_chinese, script_of
from bot.documents.glyphs import Ink, draw_emoji, draw_text

_MOST_LETTERS = 80
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\p{Extended_Pictographic}(?<![©®™])|.\ufe0f")
_EMOJI_WIDTH = 1.3  # in text heights
# Controls, lone surrogates, marks that force a direction, and accents piled up into the row above.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}]|(?<=\p{Mn}{4})\p{Mn}")
# Unicode's classes of direction, each as one character: left, right, digit, within a number, beside a number.
_DIRECTIONS = {"L": "L", "R": "R", "AL": "R", "EN": "0", "AN": "0", "ES": ",", "CS": ",", "ET": "%"}

Piece = Ink | Image.Image


def lay_out_label(text: str, size: float, room: float) -> list[Piece]:
    """Text and emoji from left to right, shortened to fit the room. Empty if a letter has no font."""
    plain = _UNPRINTABLE.sub("", " ".join(unicodedata.normalize("NFC", text).split()))
    letters = regex.findall(r"\X", plain)
    kept = min(len(letters), _MOST_LETTERS)
    while kept:
        pieces = _pieces(letters if kept == len(letters) else [*letters[:kept], "…"], size, is_chinese(plain))
        width = sum(advance_of(piece, size) for piece in pieces)
        if width <= room:
            return pieces if any(isinstance(each, Image.Image) or each.mask.width for each in pieces) else []
        kept = min(kept - 1, int(kept * room / width))
    return []


def advance_of(piece: Piece, size: float) -> float:
    """How far a piece moves the next one along."""
    return piece.advance if isinstance(piece, Ink) else _EMOJI_WIDTH * size


def _pieces(letters: Sequence[str], size: float, chinese: bool) -> list[Piece]:
    """Draw each emoji, and each run of one script, font and direction. An emoji with no font is left out."""
    drawn: list[tuple[int, Piece]] = []
    runs = groupby(
        zip(letters, _levels(letters), strict=True),
        key=lambda each: (each[1], bool(_EMOJI.match(each[0])), script_of(each[0])),
    )
    for (level, is_emoji, _), run in runs:
        run_letters = [letter for letter, _ in run]
        if is_emoji:
            drawn += [(level, piece) for emoji in run_letters if (piece := _emoji(emoji, size))]
            continue
        for font, part in groupby(run_letters, key=lambda letter: font_for(letter, REGULAR, chinese)):
            if font is None:
                return []
            drawn.append((level, draw_text("".join(part), font, size, right_to_left=level == 1)))
    for lowest in (2, 1):
        stretches = groupby(drawn, key=lambda each: each[0] >= lowest)
        drawn = [each for turns, stretch in stretches for each in list(stretch)[:: -1 if turns else 1]]
    return [piece for _, piece in drawn]


def _emoji(emoji: str, size: float) -> Piece | None:
    """An emoji in colour, or else in the text's own ink, as DejaVu has a few."""
    if picture := draw_emoji(emoji):
        return picture
    font = font_for(emoji[0], REGULAR)
    return draw_text(emoji[0], font, size) if font else None


def _levels(letters: Sequence[str]) -> list[int]:
    """Each letter's level of direction: 0 reads rightwards, 1 leftwards, and 2 rightwards inside 1.

    This is as much of Unicode's bidirectional algorithm (UAX #9) as a name needs.
    """
    ways = "".join(_way_of(letter) for letter in letters)
    base = next((way for way in ways if way in "LR"), "L")
    # Signs join their number, and a number after left-to-right text is part of that text.
    ways = regex.sub("%*0+(,0+)*%*", lambda number: "0" * len(number[0]), f"{base}{ways}{base}")
    ways = regex.sub("L[^R]*", lambda stretch: stretch[0].replace("0", "L"), ways)
    # Brackets go against the line only if what they hold does, and so does what comes before them.
    against = "L" if base == "R" else "R0"
    turned = rf"(?<=[{against}][^LR0]*)\((?=[^)]*[{against}])([{against} ,%]*)\)"
    ways = regex.sub(turned, rf"{against[0]}\1{against[0]}", ways)
    ways = regex.sub(r"\(([^()]*[LR0][^()]*)\)", rf"{base}\1{base}", ways)
    # Spaces and punctuation go with their neighbours if those agree, and otherwise with the line.
    ways = regex.sub("(?<=L)[^LR0]+(?=L)", lambda gap: "L" * len(gap[0]), ways)
    ways = regex.sub("(?<=[R0])[^LR0]+(?=[R0])", lambda gap: "R" * len(gap[0]), ways)
    levels = {"L": 2 if base == "R" else 0, "R": 1, "0": 2}
    return [levels.get(way, levels[base]) for way in ways[1:-1]]


def _way_of(letter: str) -> str:
    return letter if letter in ("(", ")") else _DIRECTIONS.get(unicodedata.bidirectional(letter[0]), " ")
