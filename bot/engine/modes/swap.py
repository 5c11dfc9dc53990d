"""Swap letters by index, in as few steps as you can."""

from bot.engine.mode import Mode
from bot.engine.phrases import count
from bot.engine.state import Play, Round, Rules


class _Swap(Mode):
    name = "swap"
    summary = "swap letters in few steps"
    prompt = "Swap two letters at a time to spell the word."
    default_for = "words"
    wrong = "Wrong answer! Please try to solve again!"
    challenge = "swaps only"
    uses_given_scramble = True
    has_board = True

    def guess_limit(self, rules: Rules, round_: Round) -> None:
        return None

    def refuses_guesses(self, rules: Rules) -> str | None:
        return "This challenge is swaps only. Swap two letters instead." if rules.challenge else None

    def praise(self, play: Play) -> str:
        return f"Congratulations! You solved the secret in {count(play.steps, 'step')}."


MODE = _Swap()
