"""Unscramble the word; `?` gives its meaning."""

from bot.engine.mode import Mode
from bot.translatable import translatable


class _Meanings(Mode):
    name = "meanings"
    summary = translatable("unscramble; ? gives the meaning")
    prompt = translatable("Unscramble the following letters to form a word:")
    prompt_with_help = translatable(
        'Unscramble the following letters to form a word. Type "?" for the meaning:'
    )
    default_for = "meanings"


MODE = _Meanings()
