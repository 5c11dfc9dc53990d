"""Finds a font for a letter, for tiles and charts alike.

DejaVu comes with the bot, so Latin, Greek and Cyrillic look the same on every host. Other scripts take the host's
best font, and DejaVu if it has none: that covers plain Arabic, Hebrew, Armenian and Georgian.
"""

import os
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import platformdirs
import regex
import uharfbuzz

REGULAR, BOLD = 400, 700

_BUNDLED_SCRIPTS = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\x00-\xff\u2000-\u2bff]")
_HAN = regex.compile(r"\p{Han}")

# The best families of Linux, macOS and Windows. Any other installed font comes after them.
_JAPANESE = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic")
_CHINESE = ("Noto Sans CJK SC", "Heiti SC", "Microsoft YaHei", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei")
_OTHERS = (
    *("Apple SD Gothic Neo", "Arial", "Thonburi", "Kohinoor Devanagari", "Arial Unicode MS"),
    *("Malgun Gothic", "Segoe UI", "Leelawadee UI", "Nirmala UI", "Ebrima", "NanumGothic", "FreeSans"),
)
_EMOJI = ("Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji")
# These draw a labelled box, or nothing, for any character at all.
_PLACEHOLDERS = regex.compile(r"last.?resort|blank|sample", regex.IGNORECASE)
_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}


class Font(NamedTuple):
    """One face in a font file."""

    path: Path
    face: int = 0
    family: str = ""
    weight: float = REGULAR
    italic: bool = False

    def open(self) -> uharfbuzz.Font:
        """Map the file into memory. Each use opens its own, so threads share none and no big file stays."""
        font = uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(self.path), self.face))
        font.set_variations({"wght": self.weight})
        return font


_BUNDLED = Path(__file__).with_name("dejavu")
_DEJAVU = {REGULAR: Font(_BUNDLED / "DejaVuSans.ttf"), BOLD: Font(_BUNDLED / "DejaVuSans-Bold.ttf")}
# On a tile, the plain face's `l` is a bar that passes for `I`. This face gives it a tail.
_TAILED_L = Font(_BUNDLED / "DejaVuSansMono-Bold.ttf")


@lru_cache(maxsize=1024)
def font_for(letter: str, weight: int, chinese: bool = False) -> Font | None:
    """The best font that has every part of a letter, or None if this host has none.

    Chinese and Japanese write some of the same characters differently, and `chinese` chooses.
    """
    return next((font for font in _candidates(letter, weight, chinese) if _has(font, letter)), None)


def colour_font_for(emoji: str) -> Font | None:
    """An installed font that has the emoji in colour, if there is one."""
    return next((font for font in _installed() if font.family in _EMOJI and _has(font, emoji)), None)


def is_chinese(text: str) -> bool:
    """Whether text has a character that Japanese lacks, which is the only sign: a list names no language."""
    return any(not character.encode("shift_jis", "ignore") for character in _HAN.findall(text))


def script_of(letter: str) -> str:
    """The first word of a letter's Unicode name, such as "Thai". Noto names its families by the same word."""
    return unicodedata.name(letter[0], "").partition(" ")[0].title()


def shape(text: str, font: uharfbuzz.Font, *, right_to_left: bool = False) -> uharfbuzz.Buffer:
    """The font's glyphs for text in one script and direction: joined up, and placed from left to right."""
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    if right_to_left:
        buffer.direction = "rtl"
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    return buffer


def _has(font: Font, letter: str) -> bool:
    try:
        return all(glyph.codepoint for glyph in shape(letter, font.open()).glyph_infos)
    except uharfbuzz.HarfBuzzError:  # it has been uninstalled since it was listed
        return False


def _candidates(letter: str, weight: int, chinese: bool) -> Iterator[Font]:
    """Fonts in the order to try them. The host's are listed only when DejaVu will not do."""
    if (letter, weight) == ("l", BOLD):
        yield _TAILED_L
    if _BUNDLED_SCRIPTS.match(letter):
        yield _DEJAVU[weight]
    script = script_of(letter)
    east_asian = _CHINESE + _JAPANESE if chinese else _JAPANESE + _CHINESE
    best = (f"Noto Sans {script}", f"Noto Serif {script}", "Noto Sans", *east_asian, *_OTHERS)
    installed = sorted(
        (font for font in _installed() if font.family not in _EMOJI),
        key=lambda font: (font.italic, abs(font.weight - weight), "Sans" not in font.family),
    )
    yield from (font for family in best for font in installed if font.family == family)
    yield _DEJAVU[weight]
    yield from (font for font in installed if font.family not in best)


@cache
def _installed() -> list[Font]:
    """Every usable font in the host's font folders."""
    paths = (path for folder in _folders() for path in sorted(Path(folder).rglob("*.[oOtT][tT][fFcC]")))
    return [font for path in paths for font in _fonts_in(path) if not _PLACEHOLDERS.search(font.family)]


def _fonts_in(path: Path) -> Iterator[Font]:
    """The faces of a file. One of variable weight counts as a regular and a bold."""
    try:
        blob = uharfbuzz.Blob.from_file_path(path)
    except (uharfbuzz.HarfBuzzError, UnicodeError):
        return
    names, styles = uharfbuzz.OTNameIdPredefined, uharfbuzz.StyleTag
    for index in range(uharfbuzz.Face(blob).count):
        face = uharfbuzz.Face(blob, index)
        family = face.get_name(names.TYPOGRAPHIC_FAMILY) or face.get_name(names.FONT_FAMILY) or ""
        if family in _EMOJI or _OUTLINE_TABLES & set(face.table_tags):
            style = uharfbuzz.Font(face).get_style_value
            is_variable = any(axis.tag == "wght" for axis in face.axis_infos)
            for weight in (REGULAR, BOLD) if is_variable else (style(styles.WEIGHT),):
                yield Font(path, index, family, weight, bool(style(styles.ITALIC)))


def _folders() -> list[str]:
    own = platformdirs.user_fonts_dir()
    if sys.platform == "win32":
        return [os.path.expandvars(r"%WINDIR%\Fonts"), own]
    if sys.platform == "darwin":
        return ["/System/Library/Fonts", "/Library/Fonts", own]
    return [
        *platformdirs.site_data_dir("fonts", multipath=True).split(os.pathsep),
        own,
        os.path.expanduser("~/.fonts"),
    ]
