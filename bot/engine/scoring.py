"""Points for a word. `SUMMARY` is what players are told, so it stands beside the figures."""

from bot.engine.state import Play, Round, Rules

_RIGHT = 100
_HELP_OR_MISS = 10
_SWAP_OVER_PAR = 5
_LEAST = 50
_SPEED = 9  # less than one wrong try, so that accuracy always comes first
_UNTIMED_SECONDS = 30

# In an endless game.
OTHER_WORD = 10
MOST_LETTERS_SHOWN = (_RIGHT - _LEAST) // _HELP_OR_MISS  # so that each one costs something

SUMMARY = (
    f"A right answer is {_RIGHT} points, and never less than {_LEAST}.\n"
    f"−{_HELP_OR_MISS} for each wrong try, hint or private ?\n"
    f"−{_SWAP_OVER_PAR} for each swap over par\n"
    f"Up to +{_SPEED} for speed, if the bonus is on\n"
    "Half of all that, once the answer has been typed in the channel"
)
ENDLESS_SUMMARY = (
    f"−{_HELP_OR_MISS} for each letter that has been shown\n"
    f"+{OTHER_WORD} for the first to find another word from the letters"
)


def worth(round_: Round) -> int:
    """What a right answer earns with no mistake, no help of its own and no bonus."""
    return _RIGHT - _HELP_OR_MISS * round_.shown


def points_for(rules: Rules, round_: Round, play: Play, now: float) -> int:
    over_par = 0 if round_.par is None else max(0, play.swaps - round_.par)
    # Nobody pays for a meaning that the whole channel can read.
    asked = play.asked and not round_.meaning_posted
    cost = (
        _HELP_OR_MISS * (play.wrong + play.hints + asked + round_.helped_before) + _SWAP_OVER_PAR * over_par
    )
    points = max(_LEAST, worth(round_) - cost)
    if rules.speed_bonus:
        taken = 0.0 if round_.opened_at is None else max(0.0, now - round_.opened_at)
        points += round(_SPEED * max(0.0, 1 - taken / (rules.seconds or _UNTIMED_SECONDS)))
    return play.bonus + (points // 2 if round_.given_away else points)
