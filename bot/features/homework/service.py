"""The life of a piece of homework, from when it is set until it closes or is called off."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

import msgspec
from sqlalchemy import Connection

from bot.engine.modes import all_modes, default_mode
from bot.errors import UserError
from bot.features.homework import closing, queries
from bot.features.homework.assignment import Assignment, Work
from bot.features.homework.play import HomeworkGames
from bot.language import Phrase
from bot.services.container import Services
from bot.services.damage import RemovedMode, require_mode, skipping_if_damaged
from bot.services.heavy import in_thread
from bot.services.session import new_id
from bot.services.tasks import without_discord
from bot.services.words.decks import DamagedDeck
from bot.services.words.lists import WordList, name_key
from bot.services.words.selection import select_words, shuffled
from bot.storage.database import ExtraWrite
from bot.storage.decks import drop_unused_decks
from bot.storage.tables import CANCELLED, CLOSED, OPEN

_MOST_OPEN = 10
_REMINDER_SECONDS = 24 * 60 * 60


class Homework:
    """Sets homework, reminds the class of it, and closes it."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._database = services.database
        self.games = HomeworkGames(services)
        # Posts the reminder, or raises `TryLater`.
        self.post_reminder: Callable[[Assignment], Awaitable[object]] = without_discord
        self.on_ended: Callable[[Assignment], Awaitable[object]] = without_discord
        # Tells whether its channel is out of every student's reach for good, or raises `TryLater`.
        self.is_gone: Callable[[Assignment], Awaitable[bool]] = without_discord
        services.on_open.append(self._load)

    async def _load(self) -> None:
        for homework in await self.open_in():
            if self._services.shards.owns(homework.guild_id):
                self._set_timers(homework)
        # A crash may have come between closing homework and ending its games.
        with skipping_if_damaged("a game of closed homework"):
            await self.games.end_all_except(await self._database.read(queries.open_ids))

    async def create(
        self, guild_id: int, channel_id: int, words: WordList, size: int, mode: str | None, due: float
    ) -> Assignment:
        """Choose the words, and store the homework. Call `posted` or `withdraw` next."""
        now, homework_id = self._services.now(), new_id()
        # Classes that are set the same homework on one day get the same words, so that their marks compare.
        seed = guild_id + datetime.fromtimestamp(now, self._services.guilds[guild_id].zone).toordinal()
        mode = mode or default_mode(words.deck)
        candidates = shuffled(all_modes()[mode].words(words.deck), seed)
        chosen = await in_thread(size, select_words, candidates, size, words.deck, [mode])
        if chosen is None:
            raise all_modes()[mode].why_unplayable(words.deck)
        new = Assignment(
            homework_id,
            guild_id,
            channel_id,
            words.name,
            len(chosen.entries),
            mode,
            chosen.id,
            due,
            created_at=now,
            remind_at=due - min(_REMINDER_SECONDS, (due - now) / 2),
            part=words.part,
            season=self._services.guilds[guild_id].season,
        )

        def store(connection: Connection) -> None:
            others = queries.in_channel(connection, guild_id, channel_id)
            if sum(row.status == OPEN for row in others) >= _MOST_OPEN:
                raise UserError(
                    f"This channel has {_MOST_OPEN} pieces of homework open. End one with /homework cancel."
                )
            chosen.store(connection)
            queries.add(connection, msgspec.structs.asdict(new))

        await self._database.write(store)
        self._set_timers(new)
        return new

    async def posted(self, homework_id: int, message_id: int | None) -> None:
        """Note the homework's post, or with None that it has none."""
        await self._database.write(queries.change_if_open, homework_id, message_id=message_id)

    async def withdraw(self, homework_id: int) -> None:
        """Erase new homework that could not be posted."""
        await self._database.write(queries.drop, homework_id)

    async def cancel(self, homework_id: int) -> None:
        await self._end(homework_id, CANCELLED)

    async def open_in(self, guild_id: int | None = None) -> list[Assignment]:
        """Find a server's open homework, the soonest due first, or that of every server."""
        return await self._database.read(queries.open_in, guild_id or None)

    async def in_channel(self, guild_id: int, channel_id: int) -> list[Assignment]:
        return await self._database.read(queries.in_channel, guild_id, channel_id)

    async def open_on(self, guild_id: int, list_name: str) -> list[Assignment]:
        """Find the server's open homework on a list, the soonest due first."""
        found = await self.open_in(guild_id)
        return [each for each in found if name_key(each.list_name) == name_key(list_name)]

    async def find(self, homework_id: int) -> Assignment | None:
        return await self._database.read(queries.get, homework_id)

    async def get(self, guild_id: int, homework_id: int) -> Assignment:
        homework = await self.find(homework_id)
        if homework is None or homework.guild_id != guild_id:
            raise UserError(
                Phrase("That homework is no longer here. /practice has words for you at any time.")
            )
        return homework

    async def class_work(self, homework: Assignment) -> list[Work]:
        """Read each student's work. Those who have done least come first."""
        work = await self._database.read(
            queries.students, homework.id, homework.guild_id, homework.channel_id
        )
        return sorted(work, key=lambda each: (each.done, each.moved_on, each.name.casefold()))

    def _set_timers(self, homework: Assignment) -> None:
        self._services.deadlines.set_date(
            (self, homework.id), homework.due, partial(self._close, homework.id)
        )
        if homework.remind_at is not None:
            self._services.deadlines.set_date(
                (self, "remind", homework.id), homework.remind_at, partial(self._remind, homework.id)
            )

    async def _remind(self, homework_id: int) -> None:
        homework = await self.find(homework_id)
        if homework is None or homework.remind_at is None or homework.due <= self._services.now():
            return
        # Sent before it is marked as sent, so that no crash can lose it; its nonce drops the repeat.
        await self.post_reminder(homework)
        mark_sent = partial(self._database.write, queries.change_if_open, homework_id, remind_at=None)
        await self._services.deadlines.run((self, "remind", homework_id), mark_sent)

    async def _close(self, homework_id: int) -> None:
        """End homework at its due time. Unfinished words are missed only if the students could reach them."""
        homework, record_misses = await self.find(homework_id), None
        if homework is None or not homework.is_open:
            await self._end(homework_id, CLOSED)
            return
        if await self.is_gone(homework):
            await self.cancel(homework_id)
            return
        # The games end first, so that no word is solved after it has been marked as missed.
        await self.games.end_all(homework)
        if await self._was_within_reach(homework):
            with suppress(DamagedDeck, RemovedMode):
                record_misses = await self._misses_of(homework)
        await self._end(homework_id, CLOSED, record_misses)

    async def _was_within_reach(self, homework: Assignment) -> bool:
        """Tell whether a student who left homework until late could still have done it.

        A reminder that never went out shows that the bot was away from its time until the due time.
        """
        if not homework.message_id or homework.remind_at is not None:
            return False
        holds = self._services.holds
        return not await holds.has_held_since(homework.channel_id, homework.list_name, homework.created_at)

    async def _misses_of(self, homework: Assignment) -> ExtraWrite:
        require_mode(homework.mode)
        deck = await self._services.decks.load(homework.deck_id or "")
        return partial(
            closing.record_misses,
            guilds=self._services.guilds,
            homework=homework,
            entries=deck.entries[: homework.words],
            options=deck.options,
        )

    async def _end(self, homework_id: int, status: str, record_misses: ExtraWrite | None = None) -> None:
        """Store how open homework has ended, and end its games and its post. A second call stores nothing."""

        def store(connection: Connection) -> None:
            before = queries.get(connection, homework_id)
            if before and before.status == OPEN:
                if record_misses:
                    record_misses(connection)
                queries.change_if_open(connection, homework_id, status=status, deck_id=None, remind_at=None)
                drop_unused_decks(connection, [before.deck_id or ""])

        await self._database.write(store)
        if homework := await self.find(homework_id):
            await self.games.end_all(homework)
            self._services.deadlines.cancel((self, homework_id))
            await self.on_ended(homework)
