import io
import unicodedata
from collections.abc import Sequence
from itertools import groupby

import regex

# Imported before matplotlib, because it sets the variables that matplotlib reads on import.
from bot.documents.fonts import emoji_picture, families_for

# isort: split
import numpy
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

_SHARPNESS = 3  # image pixels for each unit of the canvas
_MOST_LETTERS = 80
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\p{Extended_Pictographic}(?<![©®™])|.\ufe0f")
_EMOJI_WIDTH = 1.3  # in text heights
# Controls, lone surrogates, marks that force a direction, and accents piled up into the row above.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}]|(?<=\p{Mn}{4})\p{Mn}")

_Run = tuple[str, FontProperties] | Image.Image


class Canvas:
    """A picture of lines and text in any script, measured in a phone's pixels from the top left."""

    def __init__(self, width: float, height: float, background: str) -> None:
        # At 72 dots an inch, a point of type is one pixel.
        self._figure = Figure(figsize=(width / 72, height / 72), dpi=72 * _SHARPNESS, facecolor=background)
        self._agg = FigureCanvasAgg(self._figure)
        self._to_dots = Affine2D().translate(0, -height).scale(_SHARPNESS, -_SHARPNESS)

    def line(self, points: Sequence[tuple[float, float]], colour: str, thickness: float) -> None:
        """Its ends are round, so a single point is a dot."""
        xs, ys = zip(*points, strict=True)
        line = Line2D(xs, ys, color=colour, linewidth=thickness, solid_capstyle="round")
        if len(set(points)) == 1:
            line.set(marker="o", markersize=thickness, markeredgewidth=0)
        line.set_transform(self._to_dots)
        self._figure.add_artist(line)

    def text(
        self, text: str, x: float, baseline: float, *, size: float, colour: str, room: float, align: float = 0
    ) -> float:
        """Write one line, shortened to fit the room, and return its width.

        ``align`` is 0 to start at x, 0.5 to centre on it and 1 to end there. Text that no font can
        draw is left out, and has no width.
        """
        runs = self._fit(text, size, room)
        widths = [self._width(run, size) for run in runs]
        x -= align * sum(widths)
        for run, width in zip(runs, widths, strict=True):
            if isinstance(run, tuple):
                self._figure.text(
                    x,
                    baseline,
                    run[0],
                    fontproperties=run[1],
                    color=colour,
                    transform=self._to_dots,
                    parse_math=False,
                    usetex=False,
                )
            else:
                self._paste(run, x + width / 2, baseline - 0.36 * size, 1.1 * size)
            x += width
        return sum(widths)

    def png(self) -> bytes:
        output = io.BytesIO()
        self._agg.print_png(output)  # type: ignore[no-untyped-call]
        return output.getvalue()

    def _paste(self, picture: Image.Image, x: float, y: float, side: float) -> None:
        half_width, half_height = (side * length / max(picture.size) / 2 for length in picture.size)
        box = Bbox.from_extents(x - half_width, y + half_height, x + half_width, y - half_height)
        image = BboxImage(box.transformed(self._to_dots))
        image.set_data(numpy.asarray(picture))
        self._figure.add_artist(image)

    def _fit(self, text: str, size: float, room: float) -> list[_Run]:
        plain = _UNPRINTABLE.sub("", " ".join(unicodedata.normalize("NFC", text).split()))
        letters = regex.findall(r"\X", plain)
        kept = min(len(letters), _MOST_LETTERS)
        while kept:
            shown = letters if kept == len(letters) else [*letters[:kept], "…"]
            runs = _runs(shown, size)
            width = sum(self._width(run, size) for run in runs)
            if width <= room:
                return runs
            kept = max(0, min(kept - 1, int(kept * room / width)))
        return []

    def _width(self, run: _Run, size: float) -> float:
        if not isinstance(run, tuple):
            return _EMOJI_WIDTH * size
        renderer = self._agg.get_renderer()  # type: ignore[no-untyped-call]
        return float(renderer.get_text_width_height_descent(*run, ismath=False)[0]) / _SHARPNESS


def _runs(letters: list[str], size: float) -> list[_Run]:
    """Words and emoji from left to right. Skips an emoji with no font; empty if a letter has none."""
    directions = (unicodedata.bidirectional(letter[0]) for letter in letters)
    right_to_left = next((way for way in directions if way in ("L", "R", "AL")), "L") != "L"
    pieces: list[str | Image.Image] = []
    for letter in letters:
        if not _EMOJI.match(letter):
            pieces.append(letter)
        elif picture := emoji_picture(letter):
            pieces.append(picture)
        elif families_for(letter[0]):
            pieces.append(letter[0])
    runs: list[_Run] = []
    for is_text, group in groupby(pieces, key=lambda piece: isinstance(piece, str)):
        if is_text:
            words = "".join(map(str, group))
            if (families := families_for(words)) is None:
                return []
            runs.append((words, FontProperties(family=families, size=size)))
        else:
            runs += [piece for piece in group if not isinstance(piece, str)]
    return runs[::-1] if right_to_left else runs
