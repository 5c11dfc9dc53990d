"""A game ends when its channel will not take its message. This says why, wherever the bot can still speak."""

from contextlib import suppress
from weakref import WeakKeyDictionary

import discord

from bot.language import Phrase, speaking
from bot.services.session import Session
from bot.ui.languages import Languages
from bot.ui.posting.sender import REQUEST_ERRORS, ContentRefused, Gone, Sender, TryLater, Undeliverable


class ClosedChannels:
    """Tells a game's host by a private reply to their last command, as the bot sends no unasked DMs."""

    def __init__(self, sender: Sender, languages: Languages) -> None:
        self._languages = languages
        self._sender = sender
        self._hosts: WeakKeyDictionary[Session, tuple[discord.Webhook, str]] = WeakKeyDictionary()
        self._reasons: WeakKeyDictionary[Session, Phrase] = WeakKeyDictionary()

    async def note_host(self, session: Session, interaction: discord.Interaction) -> None:
        """Keep the host's interaction, which must have been answered. It can be followed up for 15 minutes."""
        self._hosts[session] = interaction.followup, self._languages.private(interaction)
        await self._tell_host(session)

    def note_move(self, session: Session, interaction: discord.Interaction) -> None:
        """Keep the interaction of a move by the host, which gives another 15 minutes."""
        if interaction.user.id == session.game.host and session.origin.owner_id is None:
            self._hosts[session] = interaction.followup, self._languages.private(interaction)

    def reason_for(self, session: Session) -> Phrase | None:
        """Why a game was ended, if it was. Whoever tries to play on is told, as a host is after 15 minutes."""
        return self._reasons.get(session)

    async def tell(self, session: Session, failure: Undeliverable) -> None:
        """Say why a game has ended: to its host, and in the channel if only that message was unwelcome."""
        self._reasons[session] = _why_it_ended(failure)
        await self._tell_host(session)
        if isinstance(failure, ContentRefused):
            with suppress(TryLater, Undeliverable), speaking(self._languages.of_game(session.origin)):
                text = str(self._reasons[session])
                await self._sender.send(session.origin.channel_id, text, nonce=f"{session.id:x}-refused")

    async def _tell_host(self, session: Session) -> None:
        if (reason := self._reasons.get(session)) and (host := self._hosts.pop(session, None)):
            followup, language = host
            with suppress(*REQUEST_ERRORS), speaking(language):
                await followup.send(f"⚠️ <#{session.origin.channel_id}>: {reason}", ephemeral=True)


def _why_it_ended(failure: Undeliverable) -> Phrase:
    if isinstance(failure, ContentRefused):
        return Phrase(
            "The game has ended, as Discord refused its next message. "
            "Start it again; if this repeats, try another list."
        )
    if isinstance(failure, Gone):
        return Phrase("The game has ended, as its channel is gone.")
    # Translators: View Channel and Send Messages are Discord's permissions.
    return Phrase(
        "The game has ended, as I may not post there. An admin can give me View Channel and Send Messages, "
        "or unlock the thread. Then start it again."
    )
