"""`/practice`, and the button that practises the words missed in a game."""

import discord
from discord import app_commands

from bot.engine.phrases import count
from bot.engine.state import Finish
from bot.services.memory import Progress
from bot.services.practice import Practice as PracticeService
from bot.services.session import Session
from bot.ui import actions, choices, replies
from bot.ui.access import place_of
from bot.ui.client import ScrambleBot
from bot.ui.cog import Cog
from bot.ui.replies import handled
from bot.ui.scenes import GOLD, Scene
from bot.ui.text import timestamp


class Practice(Cog):
    async def cog_load(self) -> None:
        self._practice = PracticeService(self.services)
        self.bot.scenes.endings["practice"] = _ending
        self.bot.actions.add(missed=self._missed, practice_more=self._more, practice_progress=self._progress)

    @app_commands.command(description="Practise in private: the words that are due, then new ones")
    @app_commands.describe(list_name="Only this list's words (default: all that are due)")
    @app_commands.rename(list_name="list")
    @handled
    async def practice(self, interaction: discord.Interaction, list_name: str | None = None) -> None:
        await self._begin(interaction, list_name)

    @practice.autocomplete("list_name")
    async def _lists(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await choices.list_names(self.services, interaction, typed)

    async def _begin(self, interaction: discord.Interaction, list_name: str | None) -> None:
        player = self.table.player(interaction)
        session, progress = await self._practice.begin(*place_of(interaction), player, list_name)
        if session is None:
            lines = ["Nothing is due, and this list has no new word for you just now.", _summary(progress)]
            way_out = "For more, pick another list with `/practice list`."
            await replies.update(interaction, "\n".join([*lines, *_next_review(progress), way_out]))
        else:
            embeds, view = self.bot.scenes.board(session, player.id)
            await replies.update(interaction, _summary(progress), embeds=embeds, view=view)

    async def _more(self, interaction: discord.Interaction, game_id: int) -> None:
        await self._begin(interaction, await self._practice.list_of(*place_of(interaction), game_id))

    async def _missed(self, interaction: discord.Interaction, game_id: int) -> None:
        player = self.table.player(interaction)
        if session := await self._practice.begin_missed(*place_of(interaction), player, game_id):
            await self.table.show_board(interaction, session)
        else:
            await replies.reply(
                interaction, "You missed no words in that game. `/practice` has more for you."
            )

    async def _progress(self, interaction: discord.Interaction) -> None:
        progress = await self._practice.progress(place_of(interaction)[0], interaction.user.id)
        key = "-# A word is learned once you are likely to remember it a week later."
        await replies.reply(interaction, "\n".join([_summary(progress), *_next_review(progress), key]))


def _summary(progress: Progress) -> str:
    streak = f"🔥 {progress.streak}-day streak" if progress.streak else "Play a word to start a streak."
    return (
        f"**{progress.due:,}** due · **{progress.learning:,}** learning · **{progress.learned:,}** learned\n"
        f"{streak}"
    )


def _next_review(progress: Progress) -> list[str]:
    if progress.due or progress.next_due is None:
        return []
    return [f"Your next word is due {timestamp(progress.next_due, 'R')}."]


def _ending(session: Session) -> Scene:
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
    return [embed], actions.view([more, actions.button("My progress", "practice_progress")])


async def setup(bot: ScrambleBot) -> None:
    await bot.add_cog(Practice(bot))
