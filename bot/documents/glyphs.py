"""Turns text into pixels.

HarfBuzz does this rather than Pillow, whose wheels join letters and marks only where the host has FriBiDi.
Windows and macOS do not, and would show Arabic, Hebrew and Hindi in pieces or back to front.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import uharfbuzz
from PIL import Image

from bot.documents.fonts import Font, colour_font_for, shape

# HarfBuzz places glyphs in whole units, so each is this fraction of a pixel.
_UNIT = 1 / 64
_EMOJI_SIZE = 96


@dataclass(frozen=True, slots=True)
class Ink:
    """Drawn text, cropped. All is in pixels, measured from the start of its baseline."""

    mask: Image.Image
    left: int
    ascent: int
    advance: float


def draw_text(text: str, font: Font, size: float, *, right_to_left: bool = False) -> Ink:
    """Draw text that is all in one script and direction. The mask of a space is empty."""
    opened, pen = _sized(font, size), uharfbuzz.RasterDraw()
    shaped = shape(text, opened, right_to_left=right_to_left)
    for glyph in _placed(shaped, pen):
        pen.draw_glyph(opened, glyph)
    drawn = pen.render()
    mask = _picture(drawn, "L", "L")
    left, top, _, _ = box = mask.getbbox() or (0, 0, 0, 0)
    return Ink(
        mask.crop(box),
        left=drawn.extents.x_origin + left,
        ascent=drawn.extents.y_origin + mask.height - top,
        advance=sum(place.x_advance for place in shaped.glyph_positions) * _UNIT,
    )


def draw_emoji(emoji: str) -> Image.Image | None:
    """Draw one emoji in colour, cropped, at whatever size its font has. None if no font has it."""
    font = colour_font_for(emoji)
    if font is None:
        return None
    opened = _sized(font, _EMOJI_SIZE)
    shaped = shape(emoji, opened)
    # Apple's and some of Noto's are stored as pictures, and the rest as outlines.
    if png := opened.get_glyph_color_png(shaped.glyph_infos[0].codepoint).data:
        picture = Image.open(io.BytesIO(png)).convert("RGBA")
    else:
        pen = uharfbuzz.RasterPaint()
        pen.extents = uharfbuzz.RasterExtents(0, -_EMOJI_SIZE // 2, 4 * _EMOJI_SIZE, 2 * _EMOJI_SIZE)
        for glyph in _placed(shaped, pen):
            pen.paint_glyph(opened, glyph)
        picture = _picture(pen.render(), "RGBA", "BGRa")
    box = picture.getbbox()
    return picture.crop(box) if box else None


def _sized(font: Font, size: float) -> uharfbuzz.Font:
    opened = font.open()
    opened.scale = (round(size / _UNIT),) * 2
    return opened


def _placed(shaped: uharfbuzz.Buffer, pen: uharfbuzz.RasterDraw | uharfbuzz.RasterPaint) -> Iterator[int]:
    """Each glyph, once the pen has been moved to its place."""
    x = 0
    for glyph, place in zip(shaped.glyph_infos, shaped.glyph_positions, strict=True):
        pen.transform = (_UNIT, 0, 0, _UNIT, (x + place.x_offset) * _UNIT, place.y_offset * _UNIT)
        yield glyph.codepoint
        x += place.x_advance


def _picture(drawn: uharfbuzz.RasterImage, mode: str, layout: str) -> Image.Image:
    size = (drawn.extents.width, drawn.extents.height)
    return Image.frombytes(mode, size, drawn.buffer, "raw", layout, drawn.extents.stride, -1)
