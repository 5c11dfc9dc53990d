"""Unscramble the word; `?` gives its meaning."""

from bot.engine.mode import Mode


class _Meanings(Mode):
    name = "meanings"
    summary = "unscramble; ? gives the meaning"
    prompt = "Unscramble the following letters to form a word:"
    default_for = "meanings"

    def instruction(self, *, offer_help: bool) -> str:
        return f'{self.prompt[:-1]}. Type "?" for the meaning:' if offer_help else self.prompt


MODE = _Meanings()
