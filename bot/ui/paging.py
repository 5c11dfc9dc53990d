"""A long list, a page at a time."""

from math import ceil

from bot.language import say, say_as
from bot.ui.actions import Button, button
from bot.ui.text import dotted


class Page:
    """One page, counted from 1. A page past the end, as after the list has shrunk, is the last."""

    def __init__(self, size: int, a_page: int, number: int) -> None:
        self._last = max(1, ceil(size / a_page))
        self.number = max(1, min(number, self._last))
        self.shown = slice((self.number - 1) * a_page, self.number * a_page)

    def footer(self, note: str = "") -> str | None:
        """Say which page this is, if there are several, and add the note."""
        place = say("Page {page} of {pages}", page=self.number, pages=self._last) if self._last > 1 else ""
        return dotted(place, note) or None

    def buttons(self, action: str, *numbers: int) -> list[Button]:
        """Make Previous and Next, if there is another page. The handler gets `numbers`, then the page wanted."""
        # Translators: A button that turns to the page before.
        back = say_as("page", "Previous"), self.number - 1
        # Translators: A button that turns to the page after.
        onward = say_as("page", "Next"), self.number + 1
        turns = (back, onward) if self._last > 1 else ()
        return [
            button(label, action, *numbers, to, disabled=not 1 <= to <= self._last) for label, to in turns
        ]
