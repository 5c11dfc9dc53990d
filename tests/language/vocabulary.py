"""Tells whether a text is wholly in one language, by the words that its catalogue uses."""

import re
from functools import cache

from bot.engine.modes import all_modes
from bot.language.update import forms, read
from bot.services.words.builtin_lists import builtin_names
from tests.standin.model import embed_texts, parts

_WORD = re.compile(r"[a-zß-öø-ÿœ]{2,}|[\u3040-\u30ff\u4e00-\u9fff]")
# A catalogue's own commands and values must not make "start" or "words" one of its words.
_NOT_PROSE = re.compile(
    r"\{\w+\}|https://\S+|<t:\d+:\w>|`[^`\n]*`|/(?:scramble|wordlist|match|daily|privacy) [a-z]+|/[a-z]+"
)
_NAMES = {*all_modes(), *builtin_names(), "scramble"}
_SHOWN = ("content", "label", "placeholder", "description")


def _words(text):
    return set(_WORD.findall(_NOT_PROSE.sub(" ", text.lower())))


@cache
def _vocabulary(language):
    """A sentence that was copied rather than translated adds nothing."""
    return _NAMES | {
        word
        for message in read(language)
        for text in forms(message.string)
        if message.id and not (text in forms(message.id) and len(_words(text)) > 2)
        for word in _words(text)
    }


def foreign_words(text, language):
    """Only Latin and Japanese letters count, so tests give their lists and people Cyrillic names."""
    return _words(text) - _vocabulary(language)


def texts_in(content, embeds, components):
    """Of a message or a form, in Discord's JSON: labels, placeholders and descriptions of pictures too."""
    every = [
        each
        for part in parts(components)
        for each in (part, *part.get("items", ()), *part.get("options", ()))
    ]
    shown = (each.get(key) for each in every for key in _SHOWN)
    return list(filter(None, [content, *embed_texts(embeds), *shown]))
