"""Swap letters by index, in as few steps as you can."""

from bot.engine.mode import Mode
from bot.engine.state import Round, Rules
from bot.translatable import translatable, translatable_count


class _Swap(Mode):
    name = "swap"
    summary = translatable("swap letters in few steps")
    prompt = translatable("Swap two letters at a time to spell the word.")
    default_for = "words"
    wrong = translatable("Wrong answer! Please try to solve again!")
    praise = translatable_count(
        "Congratulations! You solved the secret in {n} step.",
        "Congratulations! You solved the secret in {n} steps.",
    )
    no_guesses = translatable("This challenge is swaps only. Swap two letters instead.")
    challenge = translatable("Challenge: swaps only")
    uses_given_scramble = True
    has_swaps = True

    def guess_limit(self, rules: Rules, round_: Round) -> None:
        return None

    def refuses_guesses(self, rules: Rules) -> bool:
        return rules.challenge


MODE = _Swap()
