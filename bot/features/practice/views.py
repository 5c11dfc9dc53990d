"""What practice looks like: a student's progress, and their last screen."""

import discord

from bot.engine.phrases import count
from bot.engine.state import Finish
from bot.features.practice.memory import Progress
from bot.services.session import Session
from bot.ui import actions
from bot.ui.scene import Scene
from bot.ui.scenes import GOLD
from bot.ui.text import timestamp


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


def missed_button(game_id: int) -> actions.Button:
    return actions.button("Practise the words I missed", "missed", game_id)


def ending(session: Session) -> Scene:
    game = session.game
    complete = game.finish in (Finish.COMPLETED, Finish.EXHAUSTED)
    played = game.round.number - (not complete)
    solved = sum(score.solved for score in game.scores.values())
    embed = discord.Embed(
        title="Practice done" if complete else "Practice stopped",
        description=f"You solved {solved} of {count(played, 'word')}." if played else None,
        colour=GOLD,
    )
    more = actions.button("Practise more", "practice_more", session.id, style=discord.ButtonStyle.primary)
    return Scene([embed], actions.view([more, actions.button("My progress", "practice_progress")]))
