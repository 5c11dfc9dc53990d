"""Solve the file's own `scrambled:answer` pairs."""

from bot.engine.mode import Mode
from bot.engine.spelling.letters import tiles_of
from bot.engine.state import Round
from bot.translatable import translatable


class _Pairs(Mode):
    name = "pairs"
    summary = translatable("solve the list's own scrambles")
    prompt = translatable("Scrambled word is:")
    default_for = "pairs"
    # Translators: The heading of a game of scrambled words.
    banner = translatable("Scrambled")
    wrong = translatable("Wrong answer. Try again!")
    # Translators: Y and N are typed for yes and no. S, O, J, はい and いいえ work too.
    again = translatable("Another game? (Y/N)")
    bye = translatable("Bye!")
    uses_given_scramble = True

    def shape(self, round_: Round, tiles: tuple[str, ...]) -> str:
        """Set the file's own scramble in its own spacing, and any other order in the word's."""
        given = round_.entry.scramble
        return given if given and tiles_of(given) == tiles else round_.word


MODE = _Pairs()
