"""What the cards of an endless game have of their own."""

import discord

from bot.engine.endless import votes
from bot.engine.scoring import worth
from bot.engine.state import Game, Round
from bot.language import say, say_count
from bot.services.session import Session
from bot.ui.actions import button
from bot.ui.cards import results
from bot.ui.cards.card import GREY, Card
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
    if game.place_of(round_.number) % _WORDS_BETWEEN_LEADERS == 0:
        lines += results.top_three(game, round_)
    return lines


def waiting(session: Session, game: Game, *, past: bool) -> Card:
    again = button(
        say("Try again"), "continue", session.id, game.round.number, 1, style=discord.ButtonStyle.primary
    )
    text = say("The other words are in use too. When the match or the other game has ended, try again.")
    return Card(GREY, [text, None if past else [again]])
