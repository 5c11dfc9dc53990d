"""`/leaderboard`, `/stats` and `/season`."""

from typing import Literal

import discord
from discord import app_commands
from msgspec import Struct
from msgspec.structs import astuple, replace

from bot.errors import UserError
from bot.services import standing
from bot.services.guilds import ALL_TIME, season_period
from bot.services.seasons import Seasons
from bot.storage.database import StorageUnavailable
from bot.ui import actions, choices, replies
from bot.ui.access import place_of, require_server, require_teacher
from bot.ui.client import ScrambleBot
from bot.ui.cog import Cog
from bot.ui.leaderboard import own_figures, pages
from bot.ui.replies import handled
from bot.ui.text import bold, plain

_THIS_WEEK, _EVER = -1, 0
_WHAT_COUNTS = "Games that you start alone or on your own file do not count."


class _Board(Struct, frozen=True):
    """What a leaderboard shows, as its buttons carry it."""

    classes: int
    channel_id: int  # 0 for the whole server
    span: int  # a season's number, `_THIS_WEEK` or `_EVER`
    page: int = 0


class Leaderboard(Cog):
    async def cog_load(self) -> None:
        self._seasons = Seasons(self.services)
        self.bot.actions.add(leaderboard_page=self._turn_page, season_start=self._start_season)

    @app_commands.command(description="The best students or classes")
    @app_commands.describe(
        who="Rank students (the default) or classes",
        where="Students of the whole server (the default) or of this channel",
        period="This week, this season (the default) or all time",
        season="An earlier season, by name",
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
            span = {"week": _THIS_WEEK, "all time": _EVER}.get(period, self.services.guilds[guild_id].season)
        elif period == "season":
            span = await self._seasons.find(guild_id, season)
        else:
            raise UserError("Give either a period or a season, not both.")
        classes = who == "classes"
        channel_id = place_of(interaction)[1] if where == "channel" and not classes else 0
        embed, view = await self._draw(interaction, _Board(int(classes), channel_id, span))
        await replies.reply(interaction, embed=embed, view=view, public=True)

    @leaderboard.autocomplete("season")
    async def _season_names(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        try:
            return choices.matching((await self._seasons.names(place_of(interaction)[0])).values(), typed)
        except StorageUnavailable:
            return []

    async def _turn_page(self, interaction: discord.Interaction, asker_id: int, *board: int) -> None:
        embed, view = await self._draw(interaction, _Board(*board))
        if interaction.user.id == asker_id:
            await replies.edit(interaction, embed=embed, view=view)
        else:
            await replies.reply(interaction, embed=embed, view=view)

    async def _draw(
        self, interaction: discord.Interaction, board: _Board
    ) -> tuple[discord.Embed, discord.ui.View | None]:
        guild_id, classes = require_server(interaction), bool(board.classes)
        period, when = await self._period(guild_id, board.span)
        lines = await self.services.database.read(
            standing.leaderboard, guild_id, period, channel_id=board.channel_id or None, classes=classes
        )
        if not lines:
            raise UserError(
                f"No student has a score {'in this channel ' if board.channel_id else ''}yet ({when}). "
                f"Play together with /scramble start, or pick another period. {_WHAT_COUNTS}"
            )
        if classes:
            lines = [replace(line, name=_channel_name(interaction, line.id)) for line in lines]
        texts = pages(lines, classes=classes)
        page = min(max(board.page, 0), len(texts) - 1)
        place = f" in {plain(_channel_name(interaction, board.channel_id), 50)}" if board.channel_id else ""
        embed = discord.Embed(
            title=f"{'Classes' if classes else 'Students'}{place} · {plain(when, 60)}",
            description=texts[page],
            colour=discord.Colour.gold(),
        )
        note = "Mean points for each student who played" if classes else "/stats shows your own rank"
        if len(texts) == 1:
            return embed.set_footer(text=note), None
        buttons = [
            actions.button(
                label,
                "leaderboard_page",
                interaction.user.id,
                *astuple(replace(board, page=to)),
                disabled=not 0 <= to < len(texts),
            )
            for label, to in (("Previous", page - 1), ("Next", page + 1))
        ]
        return embed.set_footer(text=f"Page {page + 1} of {len(texts)} · {note}"), actions.view(buttons)

    async def _period(self, guild_id: int, span: int) -> tuple[str, str]:
        """Its key among the totals, and its name."""
        if span == _THIS_WEEK:
            return self.services.guilds[guild_id].week_period(self.services.now()), "This week"
        if span == _EVER:
            return ALL_TIME, "All time"
        return season_period(span), (await self._seasons.names(guild_id)).get(span, "An erased season")

    @app_commands.command(description="Your own points, rank and accuracy, in private")
    @handled
    async def stats(self, interaction: discord.Interaction) -> None:
        guild_id = require_server(interaction)
        spans = (_THIS_WEEK, self.services.guilds[guild_id].season, _EVER)
        periods = dict([await self._period(guild_id, span) for span in spans])
        lines = await self.services.database.read(
            standing.own_lines, guild_id, interaction.user.id, list(periods)
        )
        if not any(lines):
            raise UserError(
                f"You have no points on this server yet. Answer a word in a class game. {_WHAT_COUNTS}"
            )
        embed = discord.Embed(title="Your stats", colour=discord.Colour.gold())
        for when, line in zip(periods.values(), lines, strict=True):
            embed.add_field(name=plain(when), value=own_figures(line), inline=False)
        await replies.reply(interaction, embed=embed.set_footer(text=_WHAT_COUNTS))

    @app_commands.command(description="Start a new term's leaderboard, and keep the old one (teachers)")
    @app_commands.describe(name="What to call the new season, such as: Spring term")
    @handled
    async def season(self, interaction: discord.Interaction, name: str | None = None) -> None:
        guild_id = require_teacher(self.services, interaction)
        current = self.services.guilds[guild_id].season
        _, old = await self._period(guild_id, current)
        embed = discord.Embed(
            description=f"Start this season now? Its leaderboard begins at 0. {bold(old)} is kept, "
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
        _, old = await self._period(guild_id, after)
        _, new = await self._period(guild_id, after + 1)
        await replies.update(
            interaction, f"{bold(new)} has started. To see {bold(old)}, give `/leaderboard` its **season**."
        )


def _channel_name(interaction: discord.Interaction, channel_id: int) -> str:
    channel = interaction.guild and interaction.guild.get_channel_or_thread(channel_id)
    return f"#{channel.name}" if channel else "a closed channel"


async def setup(bot: ScrambleBot) -> None:
    await bot.add_cog(Leaderboard(bot))
