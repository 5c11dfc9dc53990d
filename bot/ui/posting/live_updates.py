"""Edits of a game's cards, and feedback on typed moves. Both give way to posts, and may be merged or dropped."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

import discord

from bot.language import listed, speaking
from bot.services.container import Services
from bot.services.session import Session
from bot.services.timing.deadlines import TryLater
from bot.ui import actions
from bot.ui.cards.buttons import board_button
from bot.ui.languages import Languages
from bot.ui.posting.game_messages import NEVER, TIMER_SLACK, GameMessages
from bot.ui.posting.sender import Sender, Undeliverable
from bot.ui.text import bold, fit

_WRONG, _NEAR = "❌", "🤏"
_SECONDS_BETWEEN_NOTES = 4
_MOST_NOTES = 6
# Notes wait for an unsent scene, but not for long: with the database down, it is never marked as sent.
_SECONDS_BEHIND_SCENE = 2
# Hundreds of games may be waiting for room, and would otherwise all wake for each request that leaves the limit.
_SHORTEST_WAIT_FOR_ROOM = 0.5
# A bot that is always busy has no room for edits, and those of finished games would pile up.
_SECONDS_AFTER_RELEASE = 60


@dataclass(slots=True)
class _Notes:
    """Feedback on typed moves that will go out as one message, unless another scene comes first."""

    scene: int
    begun_at: float
    names: dict[str, dict[str, None]] = field(default_factory=dict)  # whom each text is for
    points_to_board: bool = False
    hurry: bool = False


class LiveUpdates:
    """Makes each game's edits and sends its notes, one at a time, as far as the rate limit has room."""

    def __init__(
        self, services: Services, sender: Sender, messages: GameMessages, languages: Languages
    ) -> None:
        self._languages = languages
        self._services = services
        self._sender = sender
        self._messages = messages
        self._notes: WeakKeyDictionary[Session, _Notes] = WeakKeyDictionary()
        self._notes_sent_at: WeakKeyDictionary[Session, float] = WeakKeyDictionary()
        self._sending: set[Session] = set()
        services.on_open.append(self._follow_stored_games)

    async def _follow_stored_games(self) -> None:
        """Take up their cards before the first change after a restart, which moves the clock that they show."""
        for session in self._services.sessions:
            self._messages.follow(session)

    def session_changed(self, session: Session) -> None:
        self._messages.follow(session)
        self._schedule(session)

    async def mark_near(self, message: discord.Message) -> bool:
        """React to a near miss. False if no reaction was made."""
        return _may_react(message) and await self._sender.react(message, _NEAR)

    async def mark_wrong(self, session: Session, message: discord.Message, name: str, wording: str) -> None:
        """React to a wrong guess, or else name its player in a note."""
        scene = session.game.scene
        marked = (
            not self._waiting_notes(session)
            and _may_react(message)
            and await self._sender.react(message, _WRONG)
        )
        if not marked and scene == session.game.scene:
            self.note(session, name, f"{_WRONG} {wording}", hurry=False)

    def note(
        self, session: Session, name: str, text: str, *, board: bool = False, hurry: bool = True
    ) -> None:
        """Tell a player something in the channel. With no `hurry`, it waits a few seconds after the last note."""
        notes = self._waiting_notes(session) or _Notes(session.game.scene, self._services.now())
        self._notes[session] = notes
        if text in notes.names or len(notes.names) < _MOST_NOTES:
            notes.names.setdefault(text, {})[name] = None
        notes.points_to_board |= board
        notes.hurry |= hurry
        self._schedule(session)

    def _waiting_notes(self, session: Session) -> _Notes | None:
        notes = self._notes.get(session)
        # Feedback on a word that is over would only confuse.
        return notes if notes and notes.scene == session.game.scene else None

    def _notes_due_at(self, session: Session, now: float) -> float:
        notes = self._waiting_notes(session)
        if notes is None:
            return NEVER
        sent_at = self._notes_sent_at.get(session, NEVER)
        # A time in the future is also what a clock that has been set back leaves.
        due = now if notes.hurry or sent_at > now else sent_at + _SECONDS_BETWEEN_NOTES
        return max(due, notes.begun_at + _SECONDS_BEHIND_SCENE) if session.saved.unsent else due

    def _schedule(self, session: Session) -> None:
        """Start the game's next update if it is due and there is room, or else come back when it may be."""
        services, now = self._services, self._services.now()
        due = min(self._messages.edit_due_at(session), self._notes_due_at(session, now))
        if due == NEVER or session in self._sending:
            return
        if services.sessions.get(session.id) is None and now > session.saved.at + _SECONDS_AFTER_RELEASE:
            return
        if due <= now + TIMER_SLACK:
            room_at = self._sender.room_for_update_at(session.origin.channel_id)
            if room_at <= now:
                self._sending.add(session)
                services.tasks.start(self._send_next(session))
                return
            due = max(room_at, now + _SHORTEST_WAIT_FOR_ROOM)
        services.deadlines.set_no_later((self, session.id), due, partial(self._schedule, session))

    async def _send_next(self, session: Session) -> None:
        now = self._services.now()
        try:
            # Others may have taken the room since this was started.
            if self._sender.room_for_update_at(session.origin.channel_id) <= now:
                if self._messages.edit_due_at(session) <= now + TIMER_SLACK:
                    await self._messages.edit_next(session)
                elif self._notes_due_at(session, now) <= now + TIMER_SLACK:
                    await self._send_notes(session)
        finally:
            self._sending.discard(session)
        self._schedule(session)

    async def _send_notes(self, session: Session) -> None:
        notes = self._notes.pop(session)
        self._notes_sent_at[session] = self._services.now()
        with speaking(self._languages.of_game(session.origin)):
            lines = [
                f"{listed([bold(name) for name in names])}: {text}" for text, names in notes.names.items()
            ]
            board = [board_button(session, session.game.round)] if notes.points_to_board else []
        with suppress(TryLater, Undeliverable):
            await self._sender.send(session.origin.channel_id, fit(lines, 2000), view=actions.view(board))


def _may_react(message: discord.Message) -> bool:
    if message.guild is None or message.guild.me is None:
        return False
    try:
        permissions = message.channel.permissions_for(message.guild.me)
    except discord.ClientException:
        return False
    return permissions.add_reactions and permissions.read_message_history
