"""How points work, as players are told."""

from bot.engine import scoring
from bot.language import say


def how_points_work(*, endless: bool) -> str:
    lines = [
        say(
            "A right answer is {points} points, and never less than {least}.",
            points=scoring.RIGHT,
            least=scoring.LEAST,
        ),
        # Translators: "?" asks for the word's meaning.
        say("−{points} for each wrong try, hint or private ?", points=scoring.HELP_OR_MISS),
        # Translators: Par is the fewest swaps of two letters that solve a word.
        say("−{points} for each swap over par", points=scoring.SWAP_OVER_PAR),
        say("Up to +{points} for speed, if the bonus is on", points=scoring.SPEED),
        say("Half of all that, once the answer has been typed in the channel"),
    ]
    if endless:
        lines += [
            say("−{points} for each letter that has been shown", points=scoring.HELP_OR_MISS),
            say("+{points} for the first to find another word from the letters", points=scoring.OTHER_WORD),
        ]
    return "\n".join(lines)
