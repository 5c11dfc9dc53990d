"""What the cards of an endless game have of their own."""

from bot.engine.endless import votes
from bot.engine.scoring import worth
from bot.engine.state import Game, Round
from bot.language import say, say_count
from bot.ui.cards import results
from bot.ui.text import dotted

_WORDS_BETWEEN_LEADERS = 10


def status(round_: Round) -> list[str]:
    voted = votes(round_)
    return [
        say_count("Worth {n} point", "Worth {n} points", worth(round_)),
        say_count("{n} vote to skip", "{n} votes to skip", voted) if voted else "",
    ]


def after_word(game: Game, round_: Round) -> list[str]:
    """The winner's total. The leaders change slowly, so they are shown only now and then."""
    lines = []
    for winner in round_.solvers[:1]:
        score = game.scores[winner]
        later = 0 if round_ is game.round else game.round.play_of(winner).points
        streak = score.streak_at(round_.number)
        points = score.points - later
        # Translators: A player's total of points.
        total = say("{points} in all", points=points) if points > round_.plays[winner].points else ""
        figures = dotted(total, f"🔥 {results.in_a_row(streak)}" if streak > 1 else "")
        lines.append(figures and f"-# {figures}")
    if round_.number % _WORDS_BETWEEN_LEADERS == 0:
        lines += results.top_three(game, round_)
    return lines
