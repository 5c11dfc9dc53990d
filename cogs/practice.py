import discord
from discord import app_commands

from bot.features.practice.service import Practice as PracticeService
from bot.features.practice.views import ending, missed_button, next_review, summary
from bot.ui import choices, replies
from bot.ui.access import place_of
from bot.ui.cog import Cog
from bot.ui.replies import handled
from bot.ui.scenes import KindStyle


class Practice(Cog):
    """`/practice`, and the button that practises the words missed in a game."""

    async def cog_load(self) -> None:
        self._practice = PracticeService(self.services)
        self.bot.scenes.kinds["practice"] = KindStyle(ending)
        self.bot.scenes.follow_ups.append(missed_button)
        self.bot.actions.add(missed=self._missed, practice_more=self._more, practice_progress=self._progress)

    @app_commands.command(description="Practise in private: the words that are due, then new ones")
    @app_commands.describe(list_name="Only this list's words (default: all that are due)")
    @app_commands.rename(list_name="list")
    @handled
    async def practice(
        self, interaction: discord.Interaction, list_name: choices.ListName | None = None
    ) -> None:
        await self._begin(interaction, list_name)

    async def _begin(self, interaction: discord.Interaction, list_name: str | None) -> None:
        player = self.player(interaction)
        session, progress = await self._practice.begin(*place_of(interaction), player, list_name)
        if session is None:
            lines = ["Nothing is due, and this list has no new word for you just now.", summary(progress)]
            way_out = "For more, pick another list with `/practice list`."
            await replies.update(interaction, "\n".join([*lines, *next_review(progress), way_out]))
        else:
            scene = self.bot.scenes.board(session, player.id)
            await replies.update(interaction, summary(progress), embeds=scene.embeds, view=scene.view)

    async def _more(self, interaction: discord.Interaction, game_id: int) -> None:
        await self._begin(interaction, await self._practice.list_of(*place_of(interaction), game_id))

    async def _missed(self, interaction: discord.Interaction, game_id: int) -> None:
        player = self.player(interaction)
        if session := await self._practice.begin_missed(*place_of(interaction), player, game_id):
            await self.move_handler.show_board(interaction, session)
        else:
            await replies.reply(
                interaction, "You missed no words in that game. `/practice` has more for you."
            )

    async def _progress(self, interaction: discord.Interaction) -> None:
        progress = await self._practice.progress(place_of(interaction)[0], interaction.user.id)
        key = "-# A word is learned once you are likely to remember it a week later."
        await replies.reply(interaction, "\n".join([summary(progress), *next_review(progress), key]))
