from collections.abc import Callable
from functools import partial

import discord
from discord import app_commands

from bot.errors import UserError
from bot.features.homework import views
from bot.features.homework.assignment import Assignment, Finished
from bot.features.homework.post_views import HomeworkPosts
from bot.language import say_count
from bot.services.words.lists import WordList, name_key
from bot.services.words.narrowing import passed_over_note
from bot.ui import actions, choices, form_fields, replies
from bot.ui.access import place_of, require_game_channel, require_teacher
from bot.ui.cards.styles import KindStyle
from bot.ui.due_dates import zone_note
from bot.ui.home import Form, home_button
from bot.ui.replies import handled
from bot.ui.text import bold, timestamp
from bot.wiring import FeatureCog
from bot.wording.english import count

_WORDS = form_fields.Number(
    "words", "How many words", "Everyone gets the same ones.", "15", required=True, least=1, most=200
)
_DUE = form_fields.Text("due", "Due", "Such as friday 5pm, 3d or 15 jan", required=True)


class HomeworkCog(FeatureCog):
    """`/homework` for teachers, and the buttons with which students do it."""

    group = app_commands.Group(
        name="homework", description="Teachers: set and follow homework", guild_only=True
    )

    async def cog_load(self) -> None:
        self._homework = self.features.homework
        self._posts = HomeworkPosts(
            self.services, self._homework, self.bot, self.bot.sender, self.bot.languages
        )
        self.bot.scenes.kinds["homework"] = KindStyle(partial(views.ending, self.bot.scenes), "homework_stop")
        self.bot.actions.add(
            homework_start=self._start,
            homework_stop=self._stop,
            homework_page=self._page,
            homework_post=self._post_again,
            homework_picked=self._picked,
            homework_cancel=self._cancel_pressed,
        )
        fields = form_fields.LIST, form_fields.UNITS, form_fields.GAME, _WORDS, _DUE
        check = partial(require_game_channel, self.services)
        self._form = Form("homework", "Set homework", fields, self._submitted, check)
        self.bot.home.add_form((2, 1), self._form)
        self.bot.home.add_button((2, 2), "See homework", "home_homework", self._choose)

    @group.command(name="set", description="Teachers: set homework for this channel's class")
    @app_commands.describe(
        list_name="The word list",
        words="How many words; everyone gets the same ones",
        due="Such as friday 5pm, 3d or 15 jan",
        mode="Which game (default: the one that suits the list)",
        units=choices.UNITS_HELP,
        reverse=choices.REVERSE_HELP,
    )
    @app_commands.rename(list_name="list")
    @app_commands.choices(mode=choices.MODES)
    @handled
    async def assign(
        self,
        interaction: discord.Interaction,
        list_name: choices.ListName,
        words: app_commands.Range[int, 1, 200],
        due: str,
        mode: str | None = None,
        units: choices.UnitsOfList | None = None,
        reverse: bool = False,
    ) -> None:
        guild_id = require_teacher(self.services, interaction)
        require_game_channel(self.services, interaction)
        found = await self.services.lists.get(guild_id, list_name)
        found = await self.services.lists.narrowed(found, units, reverse)
        await self.bot.due_dates.read(interaction, due, partial(self._create, found, words, mode))

    async def _submitted(self, interaction: discord.Interaction) -> None:
        require_game_channel(self.services, interaction)
        words = await form_fields.chosen_words(self.services, interaction)
        create = partial(self._create, words, _WORDS.read(interaction), form_fields.GAME.read(interaction))
        await self.bot.due_dates.read(
            interaction, _DUE.text(interaction), create, self._form.answers(interaction)
        )

    async def _create(
        self, words: WordList, size: int, mode: str | None, interaction: discord.Interaction, due: float
    ) -> None:
        guild_id = require_teacher(self.services, interaction)
        homework = await self._homework.create(*place_of(interaction), words, size, mode, due)
        await self._posts.post_new(homework)
        lines = [f"Homework set, due {timestamp(due)}."]
        if homework.words < size:
            lines.append(
                f"It has {count(homework.words, 'word')}: {bold(words.title)} has no more that can be played."
            )
        if words.passed_over:
            lines.append(passed_over_note(words.passed_over))
        lines.append(f"-# {zone_note(self.services.guilds[guild_id].time_zone)}")
        progress = actions.button("See how it is going", "homework_page", homework.id, 1)
        await replies.update(interaction, "\n".join(lines), view=actions.view([progress, home_button()]))

    @group.command(description="Teachers: see who has done how much, and how well")
    @app_commands.describe(homework="Which homework (default: this channel's newest)")
    @handled
    async def status(self, interaction: discord.Interaction, homework: str | None = None) -> None:
        found = (await self._named(interaction, homework))[0]
        await self.bot.teachers.look_up(interaction, found.channel_id)
        await self._show(interaction, found, 1)

    @group.command(description="Teachers: call off homework; the work done so far is kept")
    @app_commands.describe(homework="Which homework, if this channel has several")
    @handled
    async def cancel(self, interaction: discord.Interaction, homework: str | None = None) -> None:
        found = [each for each in await self._named(interaction, homework) if each.is_open]
        if not found:
            raise UserError("There is no open homework to cancel. /homework status shows how it went.")
        if len(found) > 1:
            raise UserError(
                "This channel has several pieces of homework open. Pick one in the homework option."
            )
        await self._cancel(interaction, found[0])

    async def _cancel_pressed(self, interaction: discord.Interaction, homework_id: int, is_sure: int) -> None:
        homework = await self._homework.get(require_teacher(self.services, interaction), homework_id)
        if not homework.is_open:
            await self._show(interaction, homework, 1)
        elif is_sure:
            await self._cancel(interaction, homework)
        else:
            yes = actions.button(
                "Call it off", "homework_cancel", homework_id, 1, style=discord.ButtonStyle.danger
            )
            question = f"Call off the homework on {bold(homework.title)}? The work done so far is kept."
            back = actions.button("Back", "homework_page", homework_id, 1)
            await replies.update(interaction, question, view=actions.view([yes, back]))

    async def _cancel(self, interaction: discord.Interaction, homework: Assignment) -> None:
        await self._homework.cancel(homework.id)
        await replies.update(
            interaction, f"Cancelled the homework on {bold(homework.title)}. The work done so far is kept."
        )

    @status.autocomplete("homework")
    @cancel.autocomplete("homework")
    @choices.autocompletion
    async def _pieces(self, interaction: discord.Interaction, typed: str) -> choices.Offers:
        return choices.labelled(self._labels(await self._named(interaction, None)), typed)

    def _labels(self, pieces: list[Assignment]) -> dict[str, str]:
        return {str(each.id): views.label(each, self.services.guilds[each.guild_id].zone) for each in pieces}

    async def _named(self, interaction: discord.Interaction, choice: str | None) -> list[Assignment]:
        """Find this channel's homework, for a teacher. `choice` is a picked id, its label or a list's name."""
        require_teacher(self.services, interaction)
        found = await self._homework.in_channel(*place_of(interaction))
        if not found:
            raise UserError(
                'This channel has no homework. Press "Set homework" in /scramble help, or use /homework set.'
            )
        if choice:
            key = name_key(choices.value_of(choice, self._labels(found)))
            found = [each for each in found if key in (str(each.id), name_key(each.list_name))]
        if not found:
            raise UserError("This channel has no such homework. Pick one as you type.")
        return found

    async def _choose(self, interaction: discord.Interaction) -> None:
        pieces = await self._named(interaction, None)
        if len(pieces) == 1:
            await self._show(interaction, pieces[0], 1)
            return
        options = [
            discord.SelectOption(label=each.name, value=each.value)
            for each in choices.labelled(self._labels(pieces))
        ]
        menu = actions.menu("Homework", "homework_picked", options=options)
        await replies.reply(interaction, "Which homework? Open ones come first.", view=actions.view([menu]))

    async def _picked(self, interaction: discord.Interaction) -> None:
        await self._page(interaction, int(actions.chosen(interaction)[0]), 1)

    async def _page(self, interaction: discord.Interaction, homework_id: int, page: int) -> None:
        guild_id = require_teacher(self.services, interaction)
        await self._show(interaction, await self._homework.get(guild_id, homework_id), page)

    async def _show(self, interaction: discord.Interaction, homework: Assignment, page: int) -> None:
        kept_since = self.services.guilds[homework.guild_id].kept_since(self.services.now())
        scene = views.overview(homework, await self._homework.class_work(homework), page, kept_since)
        await replies.update(interaction, embeds=scene.embeds, view=scene.view)

    async def _start(self, interaction: discord.Interaction, homework_id: int) -> None:
        player = self.player(interaction)
        begun = await self._homework.games.begin(place_of(interaction)[0], homework_id, player)
        if isinstance(begun, Finished):
            finished = say_count(
                "You have finished this homework, with {solved} of {n} word right. `/practice` keeps them fresh.",
                "You have finished this homework, with {solved} of {n} words right. `/practice` keeps them fresh.",
                begun.words,
                solved=begun.solved,
            )
            await replies.reply(interaction, f"✅ {finished}")
        else:
            await self.move_handler.show_board(interaction, begun)

    async def _stop(self, interaction: discord.Interaction, game_id: int, _: int) -> None:
        session = self.move_handler.named(game_id)
        self.services.sessions.put_aside(session)
        await replies.show(interaction, views.place_kept(session.origin.parent_id or 0))

    async def _post_again(self, interaction: discord.Interaction, homework_id: int) -> None:
        guild_id = require_teacher(self.services, interaction)
        await self._posts.post_again(guild_id, homework_id, nonce=f"{interaction.id:x}")
        await self._page(interaction, homework_id, 1)

    @FeatureCog.listener("on_raw_message_delete")
    async def _message_deleted(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._posts.note_deleted([event.message_id])

    @FeatureCog.listener("on_raw_bulk_message_delete")
    async def _messages_deleted(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._posts.note_deleted(event.message_ids)

    @FeatureCog.listener("on_shard_ready")
    async def _shard_ready(self, shard_id: int) -> None:
        await self._review(lambda each: self.services.shards.of(each.guild_id) == shard_id)

    @FeatureCog.listener("on_channel_gone")
    async def _channel_gone(self, channel_id: int) -> None:
        await self._review(lambda each: each.channel_id == channel_id)

    @FeatureCog.listener("on_guild_remove")
    async def _removed(self, guild: discord.Guild) -> None:
        await self._review(lambda each: each.guild_id == guild.id)

    async def _review(self, is_affected: Callable[[Assignment], bool]) -> None:
        async def review() -> None:
            self._posts.review(filter(is_affected, await self._homework.open_in()))

        await self.services.deadlines.run(review, review)
