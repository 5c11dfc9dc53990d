"""Private. What a student reads, in their language. docs/architecture.md says how to add one.

A sentence is looked up in the catalogue of the language that is being spoken, and its values are filled in.
"""

import gettext
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

ENGLISH = "en"
# By the first part of Discord's code for each.
LANGUAGES = {
    ENGLISH: "English",
    "es": "Español",
    "pt": "Português do Brasil",
    "fr": "Français",
    "de": "Deutsch",
    "ja": "日本語",
}
CATALOGUES = Path(__file__).with_name("catalogues")

_language = ContextVar("language", default=ENGLISH)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()
    with (CATALOGUES / f"{language}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Set the language of all that is said inside the block.

    Tasks and timers inherit it, so whatever posts in public must set the server's language itself.
    """
    before = _language.set(language)
    try:
        yield
    finally:
        _language.reset(before)


def switch_to(language: str) -> None:
    """Change the language for the rest of the `speaking` block that this is called in."""
    _language.set(language)


def current_language() -> str:
    return _language.get()


def say(message: str, /, **values: object) -> str:
    """Translate a whole sentence or label, and fill in each `{name}`. Whole numbers get their thousands marked."""
    # The empty message is the key of a catalogue's own header.
    return message and _fill(_catalogue(_language.get()).gettext(message), values)


def say_as(context: str, message: str, /, **values: object) -> str:
    """Translate English that has two senses, such as `Answer` the button and the heading, by its context."""
    return _fill(_catalogue(_language.get()).pgettext(context, message), values)


def say_count(one: str, many: str, n: int, /, **values: object) -> str:
    """Translate a sentence in the form that suits the number, which stands in for `{n}`."""
    return _fill(_catalogue(_language.get()).ngettext(one, many, n), {"n": n, **values})


class Phrase:
    """A sentence that is translated only when it is made a `str`, since an error is raised far from its reader."""

    def __init__(self, message: str, /, **values: object) -> None:
        self._message = message
        self._values = values

    def __str__(self) -> str:
        return say(self._message, **self._values)


class _CountedPhrase(Phrase):
    def __init__(self, one: str, many: str, n: int, values: Mapping[str, object]) -> None:
        super().__init__(one, **values)
        self._many = many
        self._n = n

    def __str__(self) -> str:
        return say_count(self._message, self._many, self._n, **self._values)


def counted(one: str, many: str, n: int, /, **values: object) -> Phrase:
    """Make a `Phrase` that has a plural, as `say_count` has."""
    return _CountedPhrase(one, many, n, values)


def decimal(number: float, places: int = 0) -> str:
    """Write a number with the language's marks for thousands and decimals."""
    text = f"{number:,.{places}f}"
    if len(text) < 4 and not places:
        return text
    marks = {",": say_as("between thousands", ","), ".": say_as("before decimals", ".")}
    return "".join(marks.get(each, each) for each in text)


def ordinal(n: int) -> str:
    """Write a place in a ranking, such as 2nd."""
    if n == 1:
        return say("1st")  # French has 1er, but 21e.
    last = 0 if n % 100 in (11, 12, 13) else n % 10
    if last == 1:
        return say("{n}st", n=n)
    if last == 2:
        return say("{n}nd", n=n)
    return say("{n}rd", n=n) if last == 3 else say("{n}th", n=n)


def listed(names: Sequence[str], most: int = 5) -> str:
    """Join names as a sentence does, such as `A, B and 3 more`."""
    comma = say_as("between names", ", ")
    if (more := len(names) - most) > 0:
        return say_count("{names} and {n} more", "{names} and {n} more", more, names=comma.join(names[:most]))
    if len(names) < 2:
        return "".join(names)
    return say("{names} and {last}", names=comma.join(names[:-1]), last=names[-1])


def _fill(text: str, values: Mapping[str, object]) -> str:
    if not values:
        return text
    return text.format_map(
        {name: decimal(each) if type(each) is int else each for name, each in values.items()}
    )
