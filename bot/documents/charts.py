"""Charts as PNG bytes, laid out for a phone. Draw them off the event loop.

Rows keep their order. A label that no installed font can draw is shown as its row's number, counted
from 1, so the message that carries a chart should list the same rows as text.
"""

import io
import math
from collections.abc import Sequence

import msgspec
from PIL import Image, ImageDraw, ImageOps

from bot.documents.glyphs import Ink
from bot.documents.labels import advance_of, lay_out_label
from bot.language import ENGLISH, decimal, say, speaking

_SHARPNESS = 3  # image pixels for each unit of the canvas
_SMOOTHING = 4  # Pillow's shapes have hard edges, so they are drawn this much larger and reduced

_WIDTH = 360
_LEFT, _RIGHT = 12, 348
_ROWS_LEFT = 36
_TITLE_HEIGHT = 38
_HEADING_HEIGHT = 24
_ROW_HEIGHT = 30
_TREND_HEIGHT = 140
_FOOT = 6
# Weeks that are closer together than this get no dot or percentage, except the newest.
_ROOMY_STEP = 10

# A background of its own makes the chart look the same on Discord's dark and light themes.
_BACKGROUND = "#23252b"
_TRACK = "#3b3e47"
_INK = "#f4f5f7"
_SOFT_INK = "#c0c4cc"
_BLUE = "#7f9cf5"
_GOLD = "#ffc83d"


class _Canvas:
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


class Bar(msgspec.Struct, frozen=True):
    """One row or point of a chart. Its value is printed beside its note."""

    label: str
    value: float
    note: str


def standings_chart(title: str, bars: Sequence[Bar], language: str = ENGLISH) -> bytes:
    """Draw classes by score. Those with the top score get gold and a star; the rest all look alike."""
    best = max((bar.value for bar in bars), default=0)
    with speaking(language):
        # Translators: The title of a chart of how the classes in a match stand.
        canvas = _titled_canvas(title, say("Standings"), len(bars) * _ROW_HEIGHT)
        for index, bar in enumerate(bars):
            fraction = bar.value / best if best > 0 else 0
            top = _TITLE_HEIGHT + index * _ROW_HEIGHT
            score = decimal(bar.value, 1 if round(bar.value, 1) % 1 else 0)
            leads = math.isclose(fraction, 1)
            _draw_row(canvas, top, index + 1, bar, score, fraction, mark="★" if leads else "•", leads=leads)
    return canvas.png()


def report_chart(title: str, hardest: Sequence[Bar], weeks: Sequence[Bar]) -> bytes:
    """Draw the hardest words, then the trend from the oldest week to the newest. Values are percentages."""
    words_height = _HEADING_HEIGHT + len(hardest) * _ROW_HEIGHT
    trend_height = _HEADING_HEIGHT + _TREND_HEIGHT if weeks else 0
    canvas = _titled_canvas(title, "Report", words_height + trend_height)
    _draw_heading(canvas, _TITLE_HEIGHT, "Hardest words: how often solved" if hardest else "No words to show")
    for index, bar in enumerate(hardest):
        top = _TITLE_HEIGHT + _HEADING_HEIGHT + index * _ROW_HEIGHT
        _draw_row(canvas, top, index + 1, bar, f"{bar.value:.0f}%", bar.value / 100, mark=str(index + 1))
    if weeks:
        top = _TITLE_HEIGHT + words_height + _FOOT
        _draw_heading(canvas, top, "Solved, week by week")
        _draw_trend(canvas, top + _HEADING_HEIGHT, weeks)
    return canvas.png()


def _titled_canvas(title: str, plain_title: str, body_height: int) -> _Canvas:
    canvas = _Canvas(_WIDTH, _TITLE_HEIGHT + body_height + _FOOT, _BACKGROUND)
    for text in (title, plain_title):
        if canvas.text(text, _LEFT, 26, size=16, colour=_INK, room=_RIGHT - _LEFT):
            break
    return canvas


def _draw_heading(canvas: _Canvas, top: float, text: str) -> None:
    canvas.text(text, _LEFT, top + 13, size=12, colour=_GOLD, room=_RIGHT - _LEFT)


def _draw_row(
    canvas: _Canvas,
    top: float,
    number: int,
    bar: Bar,
    value: str,
    fraction: float,
    *,
    mark: str,
    leads: bool = False,
) -> None:
    baseline, middle = top + 13, top + 21
    ink = _GOLD if leads else _INK
    canvas.text(mark, _ROWS_LEFT - 9, baseline, size=12, colour=ink if leads else _SOFT_INK, room=24, align=1)
    right = _RIGHT - canvas.text(value, _RIGHT, baseline, size=12, colour=ink, room=70, align=1)
    right = min(right, _RIGHT - 34) - 8
    right -= canvas.text(bar.note, right, baseline, size=11, colour=_SOFT_INK, room=120, align=1) + 8
    # Translators: Stands for a row's name in a chart, if no font can draw that.
    for label in (bar.label, say("No. {number}", number=number), str(number)):
        if canvas.text(label, _ROWS_LEFT, baseline, size=13, colour=ink, room=right - _ROWS_LEFT):
            break
    start, end = _ROWS_LEFT + 3, _RIGHT - 3
    canvas.line([(start, middle), (end, middle)], _TRACK, 6)
    if fraction > 0:
        tip = start + min(fraction, 1) * (end - start)
        canvas.line([(start, middle), (tip, middle)], _GOLD if leads else _BLUE, 6)


def _draw_trend(canvas: _Canvas, top: float, weeks: Sequence[Bar]) -> None:
    axis, first, last = 50, 72, _RIGHT - 22
    zero, height = top + _TREND_HEIGHT - 28, _TREND_HEIGHT - 42
    for percent in (0, 50, 100):
        y = zero - height * percent / 100
        canvas.line([(axis, y), (_RIGHT, y)], _TRACK, 1)
        canvas.text(f"{percent}%", axis - 5, y + 4, size=11, colour=_SOFT_INK, room=axis, align=1)
    step = (last - first) / max(len(weeks) - 1, 1)
    points = [
        (last - (len(weeks) - 1 - index) * step, zero - height * min(max(week.value, 0), 100) / 100)
        for index, week in enumerate(weeks)
    ]
    canvas.line(points, _BLUE, 2)
    for point in points if step > _ROOMY_STEP else points[-1:]:
        canvas.line([point], _BLUE, 6)
    # Labels count back from the newest week, as many as fit.
    for index in range(len(weeks) - 1, -1, -math.ceil(62 / step)):
        x, y = points[index]
        for label in (weeks[index].label, str(index + 1)):
            if canvas.text(label, x, zero + 17, size=11, colour=_SOFT_INK, room=58, align=0.5):
                break
        if step > _ROOMY_STEP or index == len(weeks) - 1:
            canvas.text(f"{weeks[index].value:.0f}%", x, y - 8, size=11, colour=_INK, room=58, align=0.5)
