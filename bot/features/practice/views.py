"""What practice looks like: a student's progress, their last screen, and their summary of a game."""

from collections.abc import Sequence
from typing import Any

import discord

from bot.engine.phrases import count, ordinal
from bot.engine.state import Finish
from bot.features.practice.memory import Progress
from bot.features.practice.summary import Summary
from bot.services.session import Session
from bot.ui import actions
from bot.ui.cards.card import GOLD, Card
from bot.ui.cards.results import place_to_tell
from bot.ui.cards.scenes import words_played
from bot.ui.text import bold, fit, plain, timestamp

_ROOM_FOR_WORDS = 3000


def summary(progress: Progress) -> str:
    streak = f"🔥 {progress.streak}-day streak" if progress.streak else "Play a word to start a streak."
    return (
        f"**{progress.due:,}** due · **{progress.learning:,}** learning · **{progress.learned:,}** learned\n"
        f"{streak}"
    )


def next_review(progress: Progress) -> list[str]:
    if progress.due or progress.next_due is None:
        return []
    return [f"Your next word is due {timestamp(progress.next_due, 'R')}."]


def ending(session: Session) -> Card:
    game = session.game
    complete = game.finish in (Finish.COMPLETED, Finish.EXHAUSTED)
    played, solved = words_played(game), sum(score.solved for score in game.scores.values())
    more = actions.button("Practise more", "practice_more", session.id, style=discord.ButtonStyle.primary)
    return Card(
        GOLD,
        [
            "**Practice done**" if complete else "**Practice stopped**",
            f"You solved {solved} of {count(played, 'word')}." if played else "",
            [more, actions.button("My progress", "practice_progress")],
        ],
    )


def after_game_buttons(game_id: int, missed: bool) -> list[actions.Button]:
    summary_button = actions.button("My summary", "summary", game_id, style=discord.ButtonStyle.primary)
    return [summary_button, *[_missed_button(game_id)] * missed]


def summary_card(game_id: int, summary: Summary, shown: Sequence[Any]) -> Card:
    """`shown` are those of its words that are not secret. The figures count them all."""
    place, streak = place_to_tell(summary.points, summary.all_points), summary.longest_streak
    figures = [
        f"{sum(bool(each.solved) for each in summary.words)} of {count(len(summary.words), 'word')}",
        count(summary.points, "point"),
        ordinal(place) if place else "",
    ]
    lines = [
        f"✅ {plain(each.word, 80)} +{each.points}"
        if each.solved
        else f"▫️ {bold(each.word, 80)}" + (f": {plain(each.meaning, 80)}" if each.meaning else "")
        for each in shown
    ]
    hidden = len(summary.words) - len(shown)
    return Card(
        GOLD,
        [
            f"**{' · '.join(filter(None, figures))}**",
            f"🔥 Best streak: {streak} in a row" if streak > 1 else "",
            fit(lines, _ROOM_FOR_WORDS),
            f"-# {count(hidden, 'word')} kept secret for now" if hidden else "",
            [_missed_button(game_id)] * summary.has_missed,
        ],
    )


def _missed_button(game_id: int) -> actions.Button:
    return actions.button("Practise the words I missed", "missed", game_id)
