"""Gives each class of a match one lobby in its channel, and keeps its count of students true."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from bot.errors import UserError
from bot.features.matches import views
from bot.features.matches.lobby import Entered, Lobby
from bot.features.matches.match import Class, Match
from bot.language import speaking
from bot.ui.languages import Languages
from bot.ui.posting.sender import Sender, TryLater, Undeliverable, advice_after, with_retries


class LobbyPosts:
    """Posts and edits the messages on which students join a match."""

    def __init__(self, lobby: Lobby, sender: Sender, languages: Languages) -> None:
        self._lobby = lobby
        self._sender = sender
        self._languages = languages
        # A second entry may come while the first is still being posted.
        self._locks = WeakValueDictionary[tuple[int, int], asyncio.Lock]()

    def parts(self, match: Match, joined: int) -> dict[str, Any]:
        """Draw a lobby in its server's language, as the arguments of a post or an edit."""
        with speaking(self._languages.public(match.guild_id)):
            return views.lobby(match, joined)

    async def enter(
        self, match: Match, channel_id: int, name: str, reply: Callable[..., Awaitable[int]] | None = None
    ) -> int | None:
        """Enter a class and post its lobby, by `reply` if given. If it has one already, return that one's id."""
        async with self._locks.setdefault((match.id, channel_id), asyncio.Lock()):
            entered = await self._lobby.add_class(match.id, channel_id, name)
            parts = self.parts(match, entered.joined)
            if entered.lobby_id and await self._is_still_there(channel_id, entered.lobby_id, parts):
                return entered.lobby_id
            lobby_id = await (reply(**parts) if reply else self._post(match, channel_id, entered, parts))
            await self._lobby.lobby_posted(match.id, channel_id, lobby_id)
            return None

    async def _post(self, match: Match, channel_id: int, entered: Entered, parts: dict[str, Any]) -> int:
        nonce = f"lobby-{match.id ^ (entered.lobby_id or channel_id):x}"
        try:
            return (await with_retries(partial(self._sender.send, channel_id, nonce=nonce, **parts))).id
        except (TryLater, Undeliverable) as failure:
            raise UserError(
                f"That class is in, but I could not post its lobby. {advice_after(failure)}"
            ) from None

    async def _is_still_there(self, channel_id: int, lobby_id: int, parts: dict[str, Any]) -> bool:
        """Find out by editing a lobby, which needs no right to read the history."""
        try:
            await with_retries(partial(self._sender.edit, channel_id, lobby_id, **parts))
        except Undeliverable:
            return False
        except TryLater as failure:
            raise UserError(
                f"That class is in already, but I could not look for its lobby. {advice_after(failure)}"
            ) from None
        return True

    async def redraw(self, match: Match, class_: Class, joined: int) -> None:
        """Show in a class's lobby how many have joined: now, or else when Discord is back."""
        if class_.lobby_id:
            edit = partial(self._sender.edit, class_.channel_id, class_.lobby_id, **self.parts(match, joined))
            await self._sender.keep_trying((self, class_.lobby_id), edit)
