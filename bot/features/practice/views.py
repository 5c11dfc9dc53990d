"""What practice looks like: a student's progress, their last screen, and their summary of a game."""

import discord

from bot.features.practice.memory import Progress
from bot.features.practice.summary import Summary
from bot.language import ordinal, say, say_count
from bot.services.session import Session
from bot.ui import actions
from bot.ui.cards.card import GOLD, Card
from bot.ui.cards.results import place_to_tell, reached_last_word, words_played
from bot.ui.text import bold, dotted, fit, plain, timestamp

_ROOM_FOR_WORDS = 3000


def summary(progress: Progress) -> str:
    figures = [
        # Translators: Words that it is time to review.
        say_count("**{n}** due", "**{n}** due", progress.due),
        # Translators: Words that the student is still learning.
        say_count("**{n}** learning", "**{n}** learning", progress.learning),
        # Translators: Words that the student has learned.
        say_count("**{n}** learned", "**{n}** learned", progress.learned),
    ]
    # Translators: Days in a row on which the student has played.
    days = say_count("{n}-day streak", "{n}-day streak", progress.streak)
    streak = f"🔥 {days}" if progress.streak else say("Play a word to start a streak.")
    return f"{' · '.join(figures)}\n{streak}"


def next_review(progress: Progress) -> list[str]:
    if progress.due or progress.next_due is None:
        return []
    # Translators: Discord fills in {when}, as "in 2 hours".
    return [say("Your next word is due {when}.", when=timestamp(progress.next_due, "R"))]


def ending(session: Session) -> Card:
    game = session.game
    played, solved = words_played(game), sum(score.solved for score in game.scores.values())
    title = say("Practice done") if reached_last_word(game) else say("Practice stopped")
    score = say_count(
        "You solved {solved} of {n} word.", "You solved {solved} of {n} words.", played, solved=solved
    )
    more = actions.button(
        # Translators: A button.
        say("Practise more"),
        "practice_more",
        session.id,
        style=discord.ButtonStyle.primary,
    )
    return Card(
        GOLD,
        [
            f"**{title}**",
            score if played else "",
            # Translators: A button.
            [more, actions.button(say("My progress"), "practice_progress")],
        ],
    )


def after_game_buttons(game_id: int, missed: bool) -> list[actions.Button]:
    # Translators: A button that shows how the game went for whoever presses it.
    summary_button = actions.button(say("My summary"), "summary", game_id, style=discord.ButtonStyle.primary)
    return [summary_button, *[_missed_button(game_id)] * missed]


def summary_card(game_id: int, summary: Summary) -> Card:
    place, streak = place_to_tell(summary.points, summary.all_points), summary.longest_streak
    solved = sum(bool(each.solved) for each in summary.words)
    figures = [
        say_count("{solved} of {n} word", "{solved} of {n} words", len(summary.words), solved=solved),
        say_count("{n} point", "{n} points", summary.points),
        ordinal(place) if place else "",
    ]
    lines = [
        f"✅ {plain(each.word, 80)} +{each.points}"
        if each.solved
        else f"▫️ {bold(each.word, 80)}" + (f": {plain(each.meaning, 80)}" if each.meaning else "")
        for each in summary.words
    ]
    # Translators: Words solved one after another.
    best = say_count("Best streak: {n} in a row", "Best streak: {n} in a row", streak)
    return Card(
        GOLD,
        [
            f"**{dotted(*figures)}**",
            f"🔥 {best}" if streak > 1 else "",
            fit(lines, _ROOM_FOR_WORDS),
            [_missed_button(game_id)] * summary.has_missed,
        ],
    )


def _missed_button(game_id: int) -> actions.Button:
    # Translators: A button.
    return actions.button(say("Practise the words I missed"), "missed", game_id)
