"""Finds installed fonts for a piece of text, without matplotlib's index of every font on the host."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import platformdirs
import regex
from PIL import Image, ImageDraw, ImageFont, features


@contextlib.contextmanager
def _bundled_fonts_only() -> Iterator[None]:
    """Make matplotlib's first import index only its own fonts, and keep that index in our own folder."""
    home = Path(os.environ.get("MPLCONFIGDIR") or platformdirs.user_cache_dir())
    settings = {"MPL_IGNORE_SYSTEM_FONTS": "1", "MPLCONFIGDIR": str(home / "scramble-bot" / "matplotlib")}
    if "matplotlib" in sys.modules:
        settings = {}  # it has chosen its folder, and other programs read the index there
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            del os.environ[name]
        os.environ.update(before)


with _bundled_fonts_only():
    from matplotlib import font_manager, get_data_path
    from matplotlib.ft2font import FT2Font

_BUNDLED_FAMILY = "DejaVu Sans"
_NEEDS_NO_GLYPH = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_EMOJI_FONTS = ("NotoColorEmoji.ttf", "Apple Color Emoji.ttc", "seguiemj.ttf")
# Bitmap emoji fonts open only at their own sizes: Noto's, then Apple's.
_EMOJI_SIZES = (109, 96)


def families_for(text: str) -> list[str] | None:
    """Font families that between them have every glyph of the text, or None if this host has none."""
    needed = set(_NEEDS_NO_GLYPH.sub("", text))
    bundled = _open(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
    missing = needed - _covered(bundled, needed)
    families = []
    for path in _installed() if missing else ():
        font = _open(path)
        if font and font.scalable and (found := _covered(font, missing)):
            # Ahead of DejaVu, so that a word it only partly covers is still joined up in one font.
            families.append(_register(path))
            missing -= found
            if not missing:
                break
    return None if missing else [*families, _BUNDLED_FAMILY]


@lru_cache(maxsize=128)
def emoji_picture(emoji: str) -> Image.Image | None:
    """One emoji in colour, which matplotlib cannot draw, or None if no installed font has it."""
    needed = set(_NEEDS_NO_GLYPH.sub("", emoji))
    if len(needed) > 1 and not features.check("raqm"):
        return None  # without raqm, a flag or a family is drawn as its separate parts
    for path in _installed():
        if path.name in _EMOJI_FONTS and _covered(_open(path), needed) == needed:
            for size in _EMOJI_SIZES:
                with contextlib.suppress(OSError):
                    font = ImageFont.truetype(path, size)
                    picture = Image.new("RGBA", (4 * size, 2 * size))
                    ImageDraw.Draw(picture).text((0, 0), emoji, font=font, embedded_color=True)
                    if box := picture.getbbox():
                        return picture.crop(box)
    return None


def _covered(font: FT2Font | None, characters: set[str]) -> set[str]:
    return {character for character in characters if font and font.get_char_index(ord(character))}


@lru_cache(maxsize=128)  # each open font holds a file open
def _open(path: Path) -> FT2Font | None:
    try:
        return FT2Font(str(path))
    except (OSError, RuntimeError):
        return None


@cache
def _register(path: Path) -> str:
    family = f"fallback {len(font_manager.fontManager.ttflist)}"
    entry = font_manager.FontEntry(fname=str(path), name=family, weight=400, size="scalable")
    font_manager.fontManager.ttflist.append(entry)
    return family


@cache
def _installed() -> list[Path]:
    """Font files, the plainest first. Reading the folders is far quicker than asking macOS for a list."""
    if os.environ.get("MPL_IGNORE_SYSTEM_FONTS"):
        return []
    if sys.platform == "win32":
        folders = [font_manager.win32FontDirectory(), *font_manager.MSUserFontDirectories]
    else:
        folders = [*font_manager.X11FontDirectories, *font_manager.OSXFontDirectories]
    paths = map(Path, font_manager.findSystemFonts([*folders]))
    # These draw a labelled box for any character at all.
    usable = (path for path in paths if not re.search(r"last.?resort|blank|sample", path.name, re.IGNORECASE))
    return sorted(usable, key=_plainness)


def _plainness(path: Path) -> tuple[bool, bool, bool, str]:
    name = path.stem.lower()
    styled = re.search("bold|italic|oblique|light|thin|black|medium|condensed|mono", name)
    likely = re.search("cjk|arabic|hebrew|devanagari|thai|bengali|tamil", name)
    return bool(styled), "sans" not in name, not likely, name
