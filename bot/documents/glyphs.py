"""Draws one grapheme in a bold font that has it. Pillow alone does this, so matplotlib stays unloaded."""

import importlib.util
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import regex
from PIL import Image, ImageDraw, ImageFont, features

_BUNDLED_SCRIPTS = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\x00-\xff\u2000-\u2bff]")
_NEEDS_NO_GLYPH = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_NOT_A_CHARACTER = "\U0010ffff"
# The plain face's `l` is a bar that passes for `I`. This face gives it a tail.
_BUNDLED_EXCEPTIONS = {"l": "DejaVuSansMono-Bold.ttf"}

# Pillow finds a file by its name in the font folders of Linux, macOS and Windows.
# A number picks one face out of a collection.
_Face = tuple[str, int]
_JAPANESE: tuple[_Face, ...] = (
    ("NotoSansCJK-Bold.ttc", 0),
    ("NotoSansCJK-Regular.ttc", 0),
    ("ヒラギノ角ゴシック W6.ttc", 0),
    (unicodedata.normalize("NFD", "ヒラギノ角ゴシック W6.ttc"), 0),
    ("YuGothB.ttc", 0),
)
_CHINESE: tuple[_Face, ...] = (
    ("NotoSansCJK-Bold.ttc", 2),
    ("NotoSansCJK-Regular.ttc", 2),
    ("STHeiti Medium.ttc", 1),
    ("msyhbd.ttc", 0),
    ("wqy-zenhei.ttc", 0),
    ("wqy-microhei.ttc", 0),
)
_OTHERS = (
    *("AppleSDGothicNeo.ttc", "Arial Bold.ttf", "Thonburi.ttc", "Kohinoor.ttc", "Arial Unicode.ttf"),
    *("malgunbd.ttf", "segoeuib.ttf", "LeelaUIb.ttf", "NirmalaB.ttf", "Nirmala.ttc", "ebrimabd.ttf"),
    *("NanumGothicBold.ttf", "DroidSansFallbackFull.ttf", "FreeSansBold.ttf", "FreeSerif.ttf"),
)


@dataclass(frozen=True, slots=True)
class Glyph:
    """A grapheme's ink, cropped, and how far its top stands above the baseline."""

    mask: Image.Image
    ascent: int


def draw_glyph(grapheme: str, size: int, *, chinese: bool = False) -> Glyph | None:
    """None if no font has the grapheme, or if its parts cannot be put together on this host.

    Chinese and Japanese write some of the same characters differently, and `chinese` chooses.
    """
    characters = _NEEDS_NO_GLYPH.sub("", grapheme)
    if not characters or (len(characters) > 1 and not features.check("raqm")):
        return None
    for name, index in _faces_for(characters[0], chinese):
        path = _locate(name, index)
        if path and _has_all(path, index, characters):
            # A font is opened for each glyph, so threads share none and no large file stays in memory.
            return _draw(grapheme, ImageFont.truetype(path, size, index))
    return None


def _faces_for(character: str, chinese: bool) -> Iterator[_Face]:
    bundled = (_bundled(_BUNDLED_EXCEPTIONS.get(character, "DejaVuSans-Bold.ttf")), 0)
    if _BUNDLED_SCRIPTS.match(character):
        yield bundled
    # Noto names a file after its script, which is also the first word of a letter's name.
    script = unicodedata.name(character, "").partition(" ")[0].title()
    for family in (f"NotoSans{script}", f"NotoSerif{script}", "NotoSans"):
        yield from ((f"{family}-{weight}.ttf", 0) for weight in ("Bold", "Regular"))
    yield from (_CHINESE + _JAPANESE if chinese else _JAPANESE + _CHINESE)
    yield from ((name, 0) for name in _OTHERS)
    yield bundled


@lru_cache
def _bundled(name: str) -> str:
    package = importlib.util.find_spec("matplotlib")
    assert package and package.origin
    return str(Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / name)


@lru_cache(maxsize=512)
def _locate(name: str, index: int) -> str | None:
    try:
        return str(ImageFont.truetype(name, index=index).path)
    except (OSError, UnicodeError):
        return None


def _has_all(path: str, index: int, characters: str) -> bool:
    """A font draws every character that it lacks as the same box, or as nothing."""
    font = ImageFont.truetype(path, 24, index, layout_engine=ImageFont.Layout.BASIC)
    lacking = _draw(_NOT_A_CHARACTER, font)
    return all(_draw(character, font) not in (None, lacking) for character in characters)


def _draw(text: str, font: ImageFont.FreeTypeFont) -> Glyph | None:
    left, top, right, bottom = map(int, font.getbbox(text, anchor="ls"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, anchor="ls")
    ink = mask.getbbox()
    return Glyph(mask.crop(ink), -top - ink[1]) if ink else None
