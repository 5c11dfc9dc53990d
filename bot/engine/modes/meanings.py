"""Unscramble the word; `?` gives its meaning."""

from bot.engine.mode import Mode


class _Meanings(Mode):
    name = "meanings"
    summary = "unscramble the word, with ? for its meaning"
    prompt = 'Unscramble the following letters to form a word. Type "?" for the meaning:'
    default_for = "meanings"


MODE = _Meanings()
