from typing import Any

import discord
from discord import app_commands

from bot.engine.typed import storable
from bot.errors import UserError
from bot.features.matches import views
from bot.features.matches.lobby import Lobby
from bot.features.matches.match import Match
from bot.features.matches.runner import MatchRunner
from bot.language import say, speaking
from bot.services.narrowing import passed_over_note
from bot.ui import choices, replies
from bot.ui.access import place_of, require_game_channel, require_teacher
from bot.ui.cards.card import scene_of
from bot.ui.cards.styles import KindStyle
from bot.ui.cog import Cog
from bot.ui.replies import handled
from bot.ui.text import bold, some_of

_WHICH = "The match's name"


class Matches(Cog):
    """`/match`: class channels compete on the same words."""

    group = app_commands.Group(name="match", description="Teachers: class against class", guild_only=True)

    async def cog_load(self) -> None:
        self._lobby = Lobby(self.services)
        result_sender = views.ResultSender(
            self.services, self.bot.sender, self.bot.scenes, self.bot.languages
        )
        self.bot.scenes.kinds["match"] = KindStyle(views.class_ending)
        self._runner = MatchRunner(self.services, self._lobby, result_sender.tell)
        self.bot.actions.add(match_join=self._join_pressed)

    @group.command(description="Teachers: set up a match between class channels")
    @app_commands.describe(
        name="What to call it",
        list_name="A saved or built-in word list",
        mode="Which game (default: the one that suits the list)",
        rounds="How many words (default 10)",
        seconds="Time for each word (default 30)",
        due="For classes that meet at different times, such as friday 5pm (default: all play live)",
        units=choices.UNITS_HELP,
        reverse=choices.REVERSE_HELP,
    )
    @app_commands.rename(list_name="list")
    @app_commands.choices(mode=choices.MODES)
    @handled
    async def create(
        self,
        interaction: discord.Interaction,
        name: str,
        list_name: choices.ListName,
        mode: str | None = None,
        rounds: app_commands.Range[int, 1, 100] = 10,
        seconds: app_commands.Range[int, 5, 600] = 30,
        due: str | None = None,
        units: choices.UnitsOfList | None = None,
        reverse: bool = False,
    ) -> None:
        guild_id = require_teacher(self.services, interaction)
        words = await self.services.lists.get(guild_id, list_name)
        words = await self.services.lists.narrowed(words, units, reverse)

        async def create(interaction: discord.Interaction, closes: float | None) -> None:
            require_teacher(self.services, interaction)
            match = await self._lobby.create(guild_id, name, words, mode, rounds, seconds, closes)
            self._runner.watch(match.id)
            when = (
                "once, when all are ready" if match.is_live else "in each channel, in that class's own lesson"
            )
            await replies.update(
                interaction,
                f"Created {bold(match.name)} on {bold(words.name)}: {views.about(match)}\n"
                f"1. Run `/match join` in each class's channel.\n2. Run `/match start` {when}.\n"
                f"{views.secrecy_note(words)}\n{passed_over_note(words.passed_over)}".rstrip(),
            )

        await (self.bot.due_dates.read(interaction, due, create) if due else create(interaction, None))

    @group.command(description="Teachers: enter this channel's class, and post its lobby")
    @app_commands.describe(name=_WHICH)
    @handled
    async def join(self, interaction: discord.Interaction, name: str) -> None:
        match = await self._named(interaction, name)
        require_game_channel(self.services, interaction, files=True)
        class_name = storable(getattr(interaction.channel, "name", "")) or "class"
        joined = await self._lobby.add_class(match.id, place_of(interaction)[1], class_name)
        await replies.reply(interaction, public=True, **self._lobby_post(match, joined))

    @group.command(description="Teachers: start a live match, or this class's turn at one with a deadline")
    @app_commands.describe(name=_WHICH)
    @handled
    async def start(self, interaction: discord.Interaction, name: str) -> None:
        match = await self._named(interaction, name)
        if not match.is_live:
            require_game_channel(self.services, interaction)
        left_out = await self._runner.start(match.id, place_of(interaction)[1])
        note = f" Left out, as they are in another match: {some_of([bold(each) for each in left_out])}."
        await replies.reply(interaction, f"{bold(match.name)} has started.{note if left_out else ''}")
        for session in self.services.sessions.in_server(match.guild_id):
            if session.origin.parent_id == match.id:
                await self.bot.refusals.note_host(session, interaction)

    @group.command(description="Teachers: see how the classes stand")
    @app_commands.describe(name=_WHICH)
    @handled
    async def standings(self, interaction: discord.Interaction, name: str) -> None:
        match = await self._named(interaction, name)
        if match.status == "cancelled":
            raise UserError(
                "That match was cancelled, so it has no standings. /report shows what was played."
            )
        table = await self._runner.standings(match)
        chart = None if match.is_open else await views.draw_chart(match, table)
        await replies.show(interaction, scene_of(views.standings_card(match, table, chart)))

    @group.command(description="Teachers: end a match now, and post its standings as they are")
    @app_commands.describe(name=_WHICH)
    @handled
    async def close(self, interaction: discord.Interaction, name: str) -> None:
        match = await self._named(interaction, name)
        await self._runner.close(match.id, cancel=False)
        await replies.reply(
            interaction, f"{bold(match.name)} is closed. Each class gets the final standings."
        )

    @group.command(description="Teachers: call a match off, with no standings")
    @app_commands.describe(name=_WHICH)
    @handled
    async def cancel(self, interaction: discord.Interaction, name: str) -> None:
        match = await self._named(interaction, name)
        await self._runner.close(match.id, cancel=True)
        await replies.reply(interaction, f"{bold(match.name)} is cancelled.")

    async def _join_pressed(self, interaction: discord.Interaction, match_id: int) -> None:
        match, joined = await self._lobby.join(match_id, place_of(interaction)[1], self.player(interaction))
        await replies.edit(interaction, **self._lobby_post(match, joined))
        await replies.reply(interaction, say("You're in. The words will appear here."))

    def _lobby_post(self, match: Match, joined: int) -> dict[str, Any]:
        with speaking(self.bot.languages.public(match.guild_id)):
            return views.lobby(match, joined)

    async def _named(self, interaction: discord.Interaction, name: str) -> Match:
        return await self._lobby.named(require_teacher(self.services, interaction), name)

    @join.autocomplete("name")
    @start.autocomplete("name")
    @standings.autocomplete("name")
    @close.autocomplete("name")
    @cancel.autocomplete("name")
    @choices.quiet
    async def _matches(self, interaction: discord.Interaction, typed: str) -> choices.Offers:
        only_open = getattr(interaction.command, "name", "") != "standings"
        return choices.matching(await self._lobby.names(place_of(interaction)[0], only_open=only_open), typed)
