"""Keeps each student to one private board in a game."""

from collections import OrderedDict
from contextlib import suppress
from typing import NamedTuple

import aiohttp
import discord

from bot.services.container import Services
from bot.ui import replies
from bot.ui.scene import Scene

_TOKEN_SECONDS = 14 * 60  # Discord honours an interaction's token for 15 minutes


class _Sent(NamedTuple):
    token: str
    message_id: int
    at: float


class Boards:
    """A board's own buttons change it in place. Any other move gets a new board, and the old one is deleted.

    Editing the old one instead would show nothing to a student who has dismissed it, and Discord does not
    say who has.
    """

    def __init__(self, services: Services) -> None:
        self._services = services
        self._sent: OrderedDict[tuple[int, int], _Sent] = OrderedDict()  # by game and student, oldest first

    async def show(
        self, interaction: discord.Interaction, game_id: int, scene: Scene, *, final: bool = False
    ) -> None:
        """A `final` board has no buttons, and stays when the next one comes."""
        key, now = (game_id, interaction.user.id), self._services.now()
        message_id = await replies.show(interaction, scene)
        if message_id is None:
            old = self._sent.get(key)
            if final and old and interaction.message and old.message_id == interaction.message.id:
                del self._sent[key]
            return
        old = self._sent.pop(key, None)
        if message_id and not final:
            self._sent[key] = _Sent(interaction.token, message_id, now)
            self._services.deadlines.set_no_later(self, now + _TOKEN_SECONDS, self._forget_old)
        if old and now - old.at < _TOKEN_SECONDS:
            webhook = discord.Webhook.partial(
                interaction.application_id, old.token, client=interaction.client
            )
            with suppress(discord.HTTPException, aiohttp.ClientError, OSError):
                await webhook.delete_message(old.message_id)

    def _forget_old(self) -> None:
        now = self._services.now()
        while self._sent and now - next(iter(self._sent.values())).at >= _TOKEN_SECONDS:
            self._sent.popitem(last=False)
        if self._sent:
            self._services.deadlines.set(self, now + _TOKEN_SECONDS, self._forget_old)
