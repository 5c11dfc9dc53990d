import io
import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageOps

from bot.documents.glyphs import Ink
from bot.documents.labels import advance_of, lay_out_label

_SHARPNESS = 3  # image pixels for each unit of the canvas
_SMOOTHING = 4  # Pillow's shapes have hard edges, so they are drawn this much larger and reduced


class Canvas:
    """A picture of lines and text in any script, measured in a phone's pixels from the top left."""

    def __init__(self, width: int, height: int, background: str) -> None:
        self._picture = Image.new("RGB", (width * _SHARPNESS, height * _SHARPNESS), background)

    def line(self, points: Sequence[tuple[float, float]], colour: str, thickness: int) -> None:
        """Draw a line through the points. Its ends are round, so a single point is a dot."""
        xs, ys = zip(*points, strict=True)
        left, top = (math.floor(min(each) - thickness / 2) for each in (xs, ys))
        right, bottom = (math.ceil(max(each) + thickness / 2) for each in (xs, ys))
        scale = _SHARPNESS * _SMOOTHING
        mask = Image.new("L", ((right - left) * scale, (bottom - top) * scale))
        pen, path = ImageDraw.Draw(mask), [((x - left) * scale, (y - top) * scale) for x, y in points]
        pen.line(path, 255, thickness * scale)
        for point in path:
            pen.circle(point, thickness * scale / 2 - 0.5, 255)
        self._picture.paste(colour, (left * _SHARPNESS, top * _SHARPNESS), mask.reduce(_SMOOTHING))

    def text(
        self, text: str, x: float, baseline: float, *, size: float, colour: str, room: float, align: float = 0
    ) -> float:
        """Write one line, shortened to fit the room, and return its width.

        ``align`` is 0 to start at x, 0.5 to centre on it and 1 to end there. Text that no font can
        draw is left out, and has no width.
        """
        x, baseline, size, room = (length * _SHARPNESS for length in (x, baseline, size, room))
        pieces = lay_out_label(text, size, room)
        advances = [advance_of(piece, size) for piece in pieces]
        x -= align * sum(advances)
        for piece, advance in zip(pieces, advances, strict=True):
            if isinstance(piece, Ink):
                self._picture.paste(
                    colour, (round(x) + piece.left, round(baseline) - piece.ascent), piece.mask
                )
            else:
                emoji = ImageOps.contain(piece, (round(1.1 * size),) * 2)
                corner = (
                    round(x + (advance - emoji.width) / 2),
                    round(baseline - 0.36 * size - emoji.height / 2),
                )
                self._picture.paste(emoji, corner, emoji)
            x += advance
        return sum(advances) / _SHARPNESS

    def png(self) -> bytes:
        """Encode what has been drawn."""
        output = io.BytesIO()
        self._picture.save(output, "PNG")
        return output.getvalue()
