"""Keeps homework's post in its channel, since its Start button is the students' only way in."""

import asyncio
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

import discord
from cachetools import TTLCache

from bot.errors import UserError
from bot.features.homework import views
from bot.features.homework.assignment import Assignment
from bot.features.homework.service import Homework
from bot.language import speaking
from bot.services.container import Services
from bot.ui.languages import Languages
from bot.ui.posting.sender import Gone, Sender, TryLater, Undeliverable, advice_after, with_retries
from bot.ui.scene import Scene

# Whoever deletes a post again and again means it, so it then stays away for a while.
_MOST_RETURNS = 3
_REST_SECONDS = 24 * 60 * 60
# Another bot can delete a post before Discord has told us its id.
_DELETED_SECONDS = 60
_MOST_REMEMBERED = 10_000


class HomeworkPosts:
    """Sends homework's post and its reminder, and the post again if it is deleted."""

    def __init__(
        self,
        services: Services,
        homework: Homework,
        client: discord.Client,
        sender: Sender,
        languages: Languages,
    ) -> None:
        self._deadlines = services.deadlines
        self._homework = homework
        self._client = client
        self._sender = sender
        self._languages = languages
        self._watched: dict[int, int] = {}  # open homework's id, by its post's
        self._returns = TTLCache[int, int](_MOST_REMEMBERED, _REST_SECONDS - 1, services.now)
        self._deleted = TTLCache[int, bool](_MOST_REMEMBERED, _DELETED_SECONDS, services.now)
        self._locks = WeakValueDictionary[int, asyncio.Lock]()
        homework.post_reminder, homework.on_ended, homework.is_gone = self._remind, self._ended, self._is_gone

    async def post_new(self, homework: Assignment) -> None:
        """Send the post of homework that a teacher has just set, or else withdraw it and say why."""
        try:
            await self._post_if_missing(homework.guild_id, homework.id, f"{homework.id:x}")
        except (TryLater, Undeliverable) as failure:
            await self._homework.withdraw(homework.id)
            raise UserError(
                f"I could not post here, so no homework was set. {advice_after(failure)}"
            ) from None

    async def post_again(self, guild_id: int, homework_id: int, nonce: str) -> None:
        """Send a missing post at a teacher's wish, or else say why not."""
        try:
            await self._post_if_missing(guild_id, homework_id, nonce)
        except (TryLater, Undeliverable) as failure:
            raise UserError(f"I could not post here. {advice_after(failure)}") from None

    async def _post_if_missing(self, guild_id: int, homework_id: int, nonce: str) -> None:
        async with self._lock(homework_id):
            homework = await self._homework.get(guild_id, homework_id)
            if homework.is_open and not homework.message_id:
                await with_retries(partial(self._post, homework, nonce))

    def _lock(self, homework_id: int) -> asyncio.Lock:
        """Give the lock that keeps a post which is on its way from being taken for missing."""
        return self._locks.setdefault(homework_id, asyncio.Lock())

    async def _post(self, homework: Assignment, nonce: str) -> None:
        """Send the post, and watch it. Raises `TryLater` or `Undeliverable`."""
        posted = await self._sender.send(
            homework.channel_id, **self._scene(homework).for_sending(), nonce=nonce
        )
        await self._homework.posted(homework.id, posted.id)
        self._watched[posted.id] = homework.id
        if posted.id in self._deleted:
            self._check_in(0, homework.id)

    async def note_deleted(self, message_ids: Collection[int]) -> None:
        """Bring back any posts among these deleted messages."""
        self._deleted.update(dict.fromkeys(message_ids, True))
        for homework_id in [self._watched.pop(each) for each in message_ids if each in self._watched]:
            await self._deadlines.run((self, homework_id), partial(self._check, homework_id))

    def review(self, pieces: Iterable[Assignment]) -> None:
        """Watch this homework, and look for its posts and channels, which may have gone with no event."""
        for homework in pieces:
            if homework.message_id:
                self._watched[homework.message_id] = homework.id
            self._check_in(0, homework.id)

    def _check_in(self, seconds: float, homework_id: int) -> None:
        when = self._deadlines.now() + seconds
        self._deadlines.set_date((self, homework_id), when, partial(self._check, homework_id))

    async def _check(self, homework_id: int) -> None:
        """Call the homework off if its channel is gone, and post it again if only its post is."""
        async with self._lock(homework_id):
            homework = await self._homework.find(homework_id)
            if homework is None or not homework.is_open or homework.due <= self._deadlines.now():
                return
            if await self._is_gone(homework):
                await self._homework.cancel(homework_id)
            elif not await self._redraw(homework):
                await self._bring_back(homework)

    async def _bring_back(self, homework: Assignment) -> None:
        returns = self._returns.get(homework.id, 0)
        if returns < _MOST_RETURNS:
            with suppress(Undeliverable):
                await self._post(homework, nonce=f"{homework.id ^ (homework.message_id or 0):x}-{returns}")
                self._returns[homework.id] = returns + 1
                return
        await self._homework.posted(homework.id, None)
        self._check_in(_REST_SECONDS, homework.id)

    async def _redraw(self, homework: Assignment) -> bool:
        """Edit the post, and return whether it is still there. That needs no right to read the history."""
        if not homework.message_id:
            return False
        try:
            await self._sender.edit(
                homework.channel_id, homework.message_id, **self._scene(homework).for_editing()
            )
        except Undeliverable as failure:
            return not isinstance(failure, Gone)
        return True

    async def _is_gone(self, homework: Assignment) -> bool:
        """Find out if the channel is deleted, or the bot is out of its server. Raises `TryLater` while in doubt."""
        try:
            await self._sender.require_channel(homework.channel_id)
        except Gone:
            return True
        except Undeliverable as failure:
            if not self._client.is_ready():
                raise TryLater from failure
        return self._client.is_ready() and self._client.get_guild(homework.guild_id) is None

    async def _remind(self, homework: Assignment) -> None:
        with speaking(self._languages.public(homework.guild_id)):
            text, view = views.reminder(homework), views.start_view(homework.id)
        with suppress(Undeliverable):
            await self._sender.send(homework.channel_id, text, view=view, nonce=f"{homework.id:x}-due")

    async def _ended(self, homework: Assignment) -> None:
        self._watched.pop(homework.message_id or 0, None)
        await self._deadlines.run((self, "ended", homework.id), partial(self._redraw, homework))

    def _scene(self, homework: Assignment) -> Scene:
        with speaking(self._languages.public(homework.guild_id)):
            return views.post(homework)
