"""Erasing that happens by itself, as time passes."""

from collections.abc import Callable
from functools import partial

from bot.features.privacy import erase_queries
from bot.features.privacy.eraser import Eraser
from bot.services.container import Services
from bot.services.guilds import all_settings

_DAY = 24 * 60 * 60
_KEPT_AFTER_REMOVAL = 30 * _DAY
_OFFLINE_RETRY_SECONDS = 60 * 60


class Retention:
    """Erases, in time, the data of a server that removed the bot, and history past a server's own limit."""

    def __init__(self, services: Services, eraser: Eraser) -> None:
        self._services = services
        self._eraser = eraser
        self.has_bot: Callable[[int], bool] = lambda _: True  # whether the bot is in a server

    async def review_shard(self, shard_id: int) -> None:
        """Catch up with the servers that removed the bot, or took it back, while it was offline."""
        for guild_id in await self._services.database.read(erase_queries.known_servers):
            if self._services.shards.of(guild_id) == shard_id:
                await self.review_server(guild_id)

    async def review_server(self, guild_id: int) -> None:
        """Start the countdown to erasing a server that the bot has left, or stop it if the bot is back."""
        guilds, deadlines = self._services.guilds, self._services.deadlines
        # It may come back, or go again, while this is being stored.
        while (present := self.has_bot(guild_id)) != (guilds[guild_id].removed_at is None):
            await guilds.change(guild_id, removed_at=None if present else self._services.now())
        if (removed_at := guilds[guild_id].removed_at) is None:
            deadlines.cancel((self, guild_id))
        else:
            deadlines.set_date(
                (self, guild_id), removed_at + _KEPT_AFTER_REMOVAL, partial(self._expire, guild_id)
            )

    async def sweep(self) -> None:
        """Apply each server's limit now, and once a day from now on."""
        now = self._services.now()
        self._services.deadlines.set(self, now + _DAY, self.sweep)
        for row in await self._services.database.read(all_settings):
            kept_since = self._services.guilds[row.guild_id].kept_since(now)
            if kept_since and self._services.shards.owns(row.guild_id):
                await self._eraser.erase_history(row.guild_id, kept_since)
        await self._eraser.drop_leftovers()

    async def _expire(self, guild_id: int) -> None:
        if not self._services.uptime.is_up(guild_id):
            # Without the gateway, there is no telling whether the bot has been invited back.
            when = self._services.now() + _OFFLINE_RETRY_SECONDS
            self._services.deadlines.set((self, guild_id), when, partial(self._expire, guild_id))
        elif not self.has_bot(guild_id):
            await self._eraser.erase_server(guild_id)
