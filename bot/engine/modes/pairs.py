"""Solve the file's own `scrambled:answer` pairs."""

from bot.engine.letters import tiles_of
from bot.engine.mode import Mode
from bot.engine.state import Round


class _Pairs(Mode):
    name = "pairs"
    summary = "solve the list's own scrambles"
    prompt = "Scrambled word is:"
    default_for = "pairs"
    banner = "Scrambled"
    wrong = "Wrong answer. Try again!"
    again = "Another game? (Y/N)"
    bye = "Bye!"
    uses_given_scramble = True

    def shape(self, round_: Round, tiles: tuple[str, ...]) -> str:
        """The file's own scramble keeps its own spacing."""
        given = round_.entry.scramble
        return given if given and tiles_of(given) == tiles else round_.word


MODE = _Pairs()
