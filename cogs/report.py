"""`/report`: what to teach again."""

from collections.abc import Callable, Sequence
from typing import Any

import discord
from discord import app_commands
from sqlalchemy import Connection

from bot.services.lists import name_key
from bot.services.report_filters import LAST, Filters, Period
from bot.services.report_job import short_date
from bot.services.reports import Reports
from bot.storage import reports as storage
from bot.storage.database import StorageUnavailable
from bot.ui import actions, choices, replies
from bot.ui.access import place_of, player_of, require_teacher
from bot.ui.client import ScrambleBot
from bot.ui.cog import Cog
from bot.ui.replies import handled
from bot.ui.report import CANNOT_ATTACH, UPLOAD_REFUSED, list_message, report_files, report_message
from bot.ui.text import clip

_Choices = list[app_commands.Choice[str]]
_REFUSALS_OF_FILES = (400, 403, 413)


class ReportCog(Cog):
    async def cog_load(self) -> None:
        self._reports = Reports(self.services)
        self.bot.actions.add(report_list=self._make_list)

    @app_commands.command(description="What to teach again: hardest words, wrong answers and more (teacher)")
    @app_commands.guild_only()
    @app_commands.describe(
        game="One game, or: last",
        match="One match",
        homework="One homework",
        channel="A class's channel (default: this one)",
        list_name="One word list, in every class",
        student="One student, with their own practice",
        period="Only this stretch of time (default: all time)",
    )
    @app_commands.rename(channel="class", list_name="list")
    @handled
    async def report(
        self,
        interaction: discord.Interaction,
        game: str | None = None,
        match: str | None = None,
        homework: str | None = None,
        channel: choices.ChannelOrThread | None = None,
        list_name: str | None = None,
        student: discord.User | None = None,
        period: Period = "all time",
    ) -> None:
        guild_id = require_teacher(self.services, interaction)
        filters = Filters(
            game,
            match,
            homework,
            channel.id if channel else None,
            list_name,
            student.id if student else None,
            period,
        )
        scope, about = await self._reports.scope(guild_id, place_of(interaction)[1], filters)
        await replies.defer(interaction)
        if scope.channel_id:
            about.insert(0, _channel_name(interaction, scope.channel_id, channel))
        title = " · ".join([student.display_name, *about] if student else about)
        granted = interaction.app_permissions
        room = interaction.filesize_limit if granted.attach_files or granted.administrator else 0
        report = await self._reports.build(scope, title, room)

        title = f"Report: {title}"
        view = None
        if words_id := await self._reports.keep(guild_id, report.summary.hardest):
            view = actions.view([actions.button("Make the hardest words a list", "report_list", words_id)])
        embed = report_message(title, report, None if room else CANNOT_ATTACH)
        files = report_files(report)
        try:
            await replies.reply(interaction, embed=embed, view=view, files=files or None)
        except discord.HTTPException as error:
            if not files or error.status not in _REFUSALS_OF_FILES:
                raise
            await replies.reply(interaction, embed=report_message(title, report, UPLOAD_REFUSED), view=view)

    async def _make_list(self, interaction: discord.Interaction, words_id: int) -> None:
        guild_id = require_teacher(self.services, interaction)
        await replies.reply(interaction, list_message(await self._reports.make_list(guild_id, words_id)))

    @report.autocomplete("game")
    async def _games(self, interaction: discord.Interaction, typed: str) -> _Choices:
        found = await self._offer(interaction, storage.recent_games)
        labels = {LAST: "last: the newest game"} if found else {}
        for game in found:
            at = self._reports.local_time(place_of(interaction)[0], game.at)
            where = _channel_name(interaction, game.channel_id)
            labels[str(game.id)] = f"{short_date(at)} {at:%H:%M} · {game.name} · {where}"
        return _matching(labels, typed)

    @report.autocomplete("match")
    async def _matches(self, interaction: discord.Interaction, typed: str) -> _Choices:
        found = await self._offer(interaction, storage.recent_matches)
        return _matching({str(e.id): f"{e.name} · {self._day(interaction, e.at)}" for e in found}, typed)

    @report.autocomplete("homework")
    async def _homework(self, interaction: discord.Interaction, typed: str) -> _Choices:
        labels = {}
        for each in await self._offer(interaction, storage.recent_homework):
            where = _channel_name(interaction, each.channel_id)
            labels[str(each.id)] = f"{each.name} · due {self._day(interaction, each.at)} · {where}"
        return _matching(labels, typed)

    @report.autocomplete("list_name")
    async def _lists(self, interaction: discord.Interaction, typed: str) -> _Choices:
        return choices.matching(await self._offer(interaction, storage.played_lists), typed)

    async def _offer(
        self, interaction: discord.Interaction, query: Callable[[Connection, int], Sequence[Any]]
    ) -> Sequence[Any]:
        if interaction.guild_id is None or not player_of(self.services, interaction).teacher:
            return []
        try:
            return await self.services.database.read(query, interaction.guild_id)
        except StorageUnavailable:
            return []

    def _day(self, interaction: discord.Interaction, at: float) -> str:
        return short_date(self._reports.local_time(place_of(interaction)[0], at))


def _channel_name(interaction: discord.Interaction, channel_id: int, picked: object = None) -> str:
    cached = interaction.guild.get_channel_or_thread(channel_id) if interaction.guild else None
    name = getattr(picked or cached, "name", None)
    return f"#{name}" if name else "a closed channel"


def _matching(labels: dict[str, str], typed: str) -> _Choices:
    key = name_key(typed)
    found = [(value, label) for value, label in labels.items() if key in name_key(label)]
    return [app_commands.Choice(name=clip(label, 100), value=value) for value, label in found[:25]]


async def setup(bot: ScrambleBot) -> None:
    await bot.add_cog(ReportCog(bot))
