from typing import Literal

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.errors import UserError
from bot.features.leaderboard import ranking
from bot.features.leaderboard.seasons import EVER, THIS_WEEK
from bot.features.leaderboard.views import WHAT_COUNTS, board_page, own_stats
from bot.language import Phrase, current_language, speaking
from bot.translatable import translatable
from bot.ui import actions, choices, replies
from bot.ui.access import channel_name, place_of, require_server, require_teacher
from bot.ui.replies import handled
from bot.ui.text import bold
from bot.wiring import FeatureCog

# Translators: {period} is "This week", "All time" or a season's name. {what_counts} is whole sentences.
_NO_SCORES = translatable(
    "No student has a score yet ({period}). "
    "Play together with /scramble start, or pick another period. {what_counts}"
)
_NO_SCORES_HERE = translatable(
    "No student has a score in this channel yet ({period}). "
    "Play together with /scramble start, or pick another period. {what_counts}"
)


class Leaderboard(FeatureCog):
    """`/leaderboard`, `/stats` and `/season`."""

    async def cog_load(self) -> None:
        self._seasons = self.features.seasons
        self.bot.actions.add(leaderboard_page=self._turn_page, season_start=self._start_season)

    @app_commands.command(description=translatable("The best students or classes"))
    @app_commands.guild_only()
    @app_commands.describe(
        who=translatable("Rank students (the default) or classes"),
        where=translatable("Students of the whole server (the default) or of this channel"),
        period=translatable("This week, this season (the default) or all time"),
        season=translatable("An earlier season, by name"),
    )
    @handled
    async def leaderboard(
        self,
        interaction: discord.Interaction,
        who: Literal["students", "classes"] = "students",
        where: Literal["server", "channel"] = "server",
        period: Literal["week", "season", "all time"] = "season",
        season: str | None = None,
    ) -> None:
        guild_id = require_server(interaction)
        if season is None:
            span = {"week": THIS_WEEK, "all time": EVER}.get(period, self.services.guilds[guild_id].season)
        elif period == "season":
            span = await self._seasons.find(guild_id, season)
        else:
            raise UserError(Phrase("Give either a period or a season, not both."))
        classes = who == "classes"
        channel_id = place_of(interaction)[1] if where == "channel" and not classes else 0
        with speaking(self.bot.languages.public(guild_id)):
            embed, view = await self._draw(interaction, int(classes), channel_id, span)
        await replies.reply(interaction, embed=embed, view=view, public=True)

    @leaderboard.autocomplete("season")
    @choices.autocompletion
    async def _season_names(self, interaction: discord.Interaction, typed: str) -> choices.Offers:
        names = await self._seasons.names(place_of(interaction)[0])
        return choices.matching(map(str, names.values()), typed)

    async def _turn_page(self, interaction: discord.Interaction, asker_id: int, *board: int) -> None:
        stays_public = interaction.user.id == asker_id and not replies.is_from_private_message(interaction)
        with speaking(
            self.bot.languages.public(place_of(interaction)[0]) if stays_public else current_language()
        ):
            embed, view = await self._draw(interaction, *board)
        if interaction.user.id == asker_id:
            await replies.edit(interaction, embed=embed, view=view)
        else:
            await replies.reply(interaction, embed=embed, view=view)

    async def _draw(
        self, interaction: discord.Interaction, of_classes: int, channel_id: int, span: int, number: int = 1
    ) -> tuple[discord.Embed, discord.ui.View | None]:
        """Takes the numbers that a page's buttons carry. A `channel_id` of 0 is the whole server."""
        guild_id, classes = require_server(interaction), bool(of_classes)
        period, when = await self._seasons.period(guild_id, span)
        lines = await self.services.database.read(
            ranking.leaderboard, guild_id, period, channel_id or None, classes=classes
        )
        if not lines:
            message = _NO_SCORES_HERE if channel_id else _NO_SCORES
            raise UserError(Phrase(message, period=when, what_counts=WHAT_COUNTS))
        if classes:
            lines = [replace(line, name=channel_name(interaction, line.id)) for line in lines]
        channel = channel_name(interaction, channel_id) if channel_id else None
        embed, page = board_page(lines, number, classes=classes, channel=channel, when=str(when))
        numbers = interaction.user.id, of_classes, channel_id, span
        return embed, actions.view(page.buttons("leaderboard_page", *numbers))

    @app_commands.command(description=translatable("Your own points, rank and accuracy, in private"))
    @app_commands.guild_only()
    @handled
    async def stats(self, interaction: discord.Interaction) -> None:
        guild_id = require_server(interaction)
        spans = (THIS_WEEK, self.services.guilds[guild_id].season, EVER)
        periods = dict([await self._seasons.period(guild_id, span) for span in spans])
        read = self.services.database.read
        lines = [await read(ranking.own_line, guild_id, interaction.user.id, each) for each in periods]
        if not any(lines):
            raise UserError(
                Phrase(
                    "You have no points on this server yet. Answer a word in a class game. {what_counts}",
                    what_counts=WHAT_COUNTS,
                )
            )
        await replies.reply(interaction, embed=own_stats(map(str, periods.values()), lines))

    @app_commands.command(description="Teachers: start a new term's leaderboard, and keep the old one")
    @app_commands.guild_only()
    @app_commands.describe(name="What to call the new season, such as: Spring term")
    @handled
    async def season(self, interaction: discord.Interaction, name: str | None = None) -> None:
        guild_id = require_teacher(self.services, interaction)
        current = self.services.guilds[guild_id].season
        _, old = await self._seasons.period(guild_id, current)
        embed = discord.Embed(
            description=f"Start this season now? Its leaderboard begins at 0. {bold(str(old))} is kept, "
            "and so are this week's and all-time points."
        )
        # A button carries only numbers, so the name waits in the one part of the message that has no markdown.
        embed.set_author(name=await self._seasons.name_for_next(guild_id, name))
        start = actions.button("Start season", "season_start", current, style=discord.ButtonStyle.primary)
        await replies.reply(interaction, embed=embed, view=actions.view([start]))

    async def _start_season(self, interaction: discord.Interaction, after: int) -> None:
        guild_id = require_teacher(self.services, interaction)
        asked = interaction.message.embeds if interaction.message else []
        name = (asked[0].author.name if asked else None) or ""
        await self._seasons.start(guild_id, after, name)
        _, old = await self._seasons.period(guild_id, after)
        _, new = await self._seasons.period(guild_id, after + 1)
        await replies.update(
            interaction,
            f"{bold(str(new))} has started. To see {bold(str(old))}, give `/leaderboard` its **season**.",
        )
