"""When Discord refuses a game's message, the game ends. This says why, wherever the bot can still speak."""

from contextlib import suppress
from weakref import WeakKeyDictionary

import aiohttp
import discord

from bot.services.session import Session
from bot.ui.sender import ContentRefused, Gone, Sender, TryLater, Undeliverable


class Refusals:
    """Tells a game's host by a private reply to their last command, as the bot sends no unasked DMs."""

    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._hosts: WeakKeyDictionary[Session, discord.Webhook] = WeakKeyDictionary()
        self._reasons: WeakKeyDictionary[Session, str] = WeakKeyDictionary()

    async def note_host(self, session: Session, interaction: discord.Interaction) -> None:
        """Call this once the interaction has been answered. It can be followed up for 15 minutes."""
        self._hosts[session] = interaction.followup
        await self._tell_host(session)

    def note_move(self, session: Session, interaction: discord.Interaction) -> None:
        """A host's move gives another 15 minutes."""
        if interaction.user.id == session.game.host and session.origin.owner_id is None:
            self._hosts[session] = interaction.followup

    def reason_for(self, session: Session) -> str | None:
        """For whoever tries to play on, which is how a host finds out after those 15 minutes."""
        return self._reasons.get(session)

    async def tell(self, session: Session, refusal: Undeliverable) -> None:
        channel_id = session.origin.channel_id
        if isinstance(refusal, ContentRefused):
            cause = "Discord refused its next message. Start it again; if this repeats, try another list."
        elif isinstance(refusal, Gone):
            cause = "its channel is gone."
        else:
            cause = (
                "I may not post there. An admin can give me View Channel and Send Messages, "
                "or unlock the thread. Then start it again."
            )
        self._reasons[session] = f"The game has ended, as {cause}"
        await self._tell_host(session)
        if isinstance(refusal, ContentRefused):
            with suppress(TryLater, Undeliverable):
                await self._sender.send(channel_id, self._reasons[session], nonce=f"{session.id:x}-refused")

    async def _tell_host(self, session: Session) -> None:
        if (reason := self._reasons.get(session)) and (host := self._hosts.pop(session, None)):
            with suppress(discord.HTTPException, aiohttp.ClientError, OSError):
                await host.send(f"⚠️ <#{session.origin.channel_id}>: {reason}", ephemeral=True)
